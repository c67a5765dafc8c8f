"""The dates that a web page declares for itself.

trafilatura's own search goes on to copyright years, pictures' names and any date in the text, and
a wrong date makes a false fact of every "on Monday".
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import msgspec

from framekb.pipeline.formats.news.addresses import day_in
from framekb.pipeline.formats.xml import Node

_PUBLISHED = (
    "article:published_time", "og:article:published_time", "og:published_time", "datepublished",
    "article:published", "article.published", "dc.date.issued", "dcterms.issued", "pubdate",
    "publishdate", "publish-date", "publish_date", "publication_date", "originalpublicationdate",
    "parsely-pub-date", "sailthru.date", "citation_publication_date", "dcterms.created",
)  # fmt: skip
_DATED = ("dc.date", "dcterms.date", "date")
_MODIFIED = ("article:modified_time", "datemodified", "og:updated_time", "dcterms.modified")
_OWN_TIMES = (
    "//article[.//h1]//time[@datetime][count(ancestor::article) = 1]"
    "[@pubdate or @itemprop='datePublished' or contains(@class, 'publish') or ancestor::header]"
    "[not(ancestor::aside or ancestor::li//a[.//h2 or .//h3])]"
    "[contains(@class, 'publish') or not(contains(@class, 'update') or @itemprop='dateModified')]"
    "/@datetime"
)


def page_dates(page: Node, url: str) -> tuple[str, str]:
    """When it was published and when last changed, each empty unless the page says."""
    metas: dict[str, list[str]] = {}
    for meta in page.iter("meta"):
        for key in ("property", "name", "itemprop"):
            metas.setdefault(meta.get(key, "").lower(), []).append(meta.get("content", ""))
    records = list(_articles_described(page))
    published: list[Sequence[object]] = [
        [record.get("datePublished") for record in records],
        *(metas.get(name, []) for name in _PUBLISHED),
        page.xpath(_OWN_TIMES),
        [day_in(url)],
        *(metas.get(name, []) for name in _DATED),
    ]
    modified: list[Sequence[object]] = [
        [record.get("dateModified") for record in records],
        *(metas.get(name, []) for name in _MODIFIED),
    ]
    return _first_agreed(published), _first_agreed(modified)


def _first_agreed(kinds: list[Sequence[object]]) -> str:
    """Where marks of one kind differ, some are those of other stories that the page lists."""
    for kind in kinds:
        given = [value.strip() for value in kind if isinstance(value, str) and value.strip()]
        if len({value[:10] for value in given}) == 1:
            return given[0]
    return ""


def _articles_described(page: Node) -> Iterator[dict[str, object]]:
    """The schema.org articles in its JSON-LD, but not those nested in lists of other stories."""
    for script in page.iterfind(".//script[@type='application/ld+json']"):
        with suppress(msgspec.DecodeError, RecursionError):
            data = msgspec.json.decode(" ".join((script.text or "").split()))
            data = data.get("@graph", data) if isinstance(data, dict) else data
            for record in data if isinstance(data, list) else [data]:
                kind = str(record.get("@type")) if isinstance(record, dict) else ""
                if any(word in kind for word in ("Article", "Posting", "WebPage")):
                    yield record
