"""What a page's web address says."""

import re

_ADDRESS = re.compile(
    r"(?P<site>https?://(?:[^/?#@\s]*@)?(?P<host>[^/?#:\s]+)(?::\d+)?)"
    r"(?P<path>[^?#]*)(?:\?(?P<query>[^#]*))?(?P<fragment>#.*)?",
    re.IGNORECASE,
)
_TRACKING = ("utm_", "fbclid=", "gclid=")
_DAY = re.compile(r"/((?:19|20)\d\d)([/-])(0[1-9]|1[0-2])\2([0-2]\d|3[01])/")


def page_address(url: str) -> str:
    """`url` less what only tracks its reader. Empty for a home page, which is no one article."""
    if not (found := _ADDRESS.fullmatch(url.strip())):
        return ""
    query = "&".join(p for p in (found["query"] or "").split("&") if not p.startswith(_TRACKING))
    rest = found["path"] + (f"?{query}" if query else "") + (found["fragment"] or "")
    return found["site"].lower() + rest if rest.strip("/") else ""


def host_of(url: str) -> str:
    found = _ADDRESS.fullmatch(url.strip())
    return found["host"].lower().removeprefix("www.") if found else ""


def day_in(url: str) -> str:
    """The day in a path such as /2024/03/14/."""
    found = _DAY.search(url.partition("?")[0])
    return "-".join(found.group(1, 3, 4)) if found else ""
