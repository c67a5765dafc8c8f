"""Keeping other sites' pages from using a visitor's browser against the desk."""

import re
from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, ip_address

from fastapi import HTTPException, Request

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d{1,5})?", re.ASCII)


class ElsewhereError(HTTPException):
    """The request was made by another site's page, or may have been."""


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def check_host(request: Request, names: Collection[str], *, has_login: bool) -> None:
    """Refuse a name that is not ours: its owner could point it here, and become our origin."""
    found = _HOST.fullmatch(request.headers.get("host", "").lower())
    host = (found[1] or found[2]) if found else ""
    if not (is_loopback(host) or host in names or (has_login and _address(host))):
        raise HTTPException(
            421, f"the desk is not known as {host!r}; start it with --users and --allow-host NAME"
        )
    client = _address(request.client.host) if request.client else None
    if client and not client.is_loopback and not has_login:
        raise HTTPException(403, "other machines need a login; start the desk with --users")


def check_origin(request: Request, *, costly: bool) -> None:
    """Another site may link to a page that is cheap to make, and do nothing else."""
    headers = request.headers
    own = re.compile(rf"https?://{re.escape(headers['host'])}(/|$)", re.IGNORECASE)
    if "origin" in headers and not own.match(headers["origin"]):
        allowed = False
    elif "sec-fetch-site" in headers:
        is_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        allowed = headers["sec-fetch-site"] in ("same-origin", "none") or (is_link and not costly)
    elif costly and "origin" not in headers and request.method != "POST":
        # Over plain HTTP, except on loopback, a browser does not say who asks. A page can hide
        # its Referer, but cannot forge ours, or hide that it is in a browser.
        is_browser = headers.get("user-agent", "").startswith("Mozilla/")
        allowed = not is_browser or bool(own.match(headers.get("referer", "")))
    else:
        allowed = True
    if not allowed:
        raise ElsewhereError(
            403, "this request may come from another site's page, so it is refused"
        )


def _address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None
