"""How templates write dates, counts, addresses and highlights."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from urllib.parse import quote

from framekb.kb.saying.wording import natural_date
from framekb.kb.search.descriptions import KINDS
from framekb.ontology.annotation import Span
from framekb.ontology.vocabulary import PREFIXES
from framekb.web.pages.marking import paragraphs


def day(iso: str | None) -> str:
    """An ISO year, month or day in words. A time of day is left off."""
    return natural_date(iso[:10]) if iso else ""


def years(first: str | None, last: str) -> str:
    return "–".join(dict.fromkeys(own[:4] for own in (first, last) if own))


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def kind(entity_type: str) -> str:
    return KINDS[entity_type].capitalize()


def spaced(name: str) -> str:
    return name.replace("_", " ")


def entity_url(entity: str) -> str:
    return f"/entity/{quote(entity, safe='')}"


def article_url(article: str, sentence_start: int | None = None) -> str:
    at = "" if sentence_start is None else f"#at-{sentence_start}"
    return f"/article?id={quote(article, safe='')}{at}"


def web_address(address: str | None) -> str:
    """The address if it is safe as a link, which `javascript:` and its like are not."""
    return address if address and re.fullmatch(r"(?i)https?://[^\s/]\S*", address) else ""


def link_url(link: str) -> str:
    """Where an entity's link, such as `wd:Q42`, leads on the web, if anywhere."""
    prefix, _, local = link.partition(":")
    return PREFIXES[prefix] + quote(local) if prefix in ("wd", "geonames") else web_address(link)


def stretches(text: str, spans: Mapping[str, Span], start: int = 0) -> Iterator[tuple[str, str]]:
    """`text` in pieces, each with the names of the spans over it. Spans may overlap.

    This is done here since JavaScript counts an emoji as two characters, and the spans as one.
    """
    inside = {name: range(span[0] - start, span[1] - start) for name, span in spans.items()}
    cuts = {cut for own in inside.values() for cut in (own.start, own.stop) if 0 < cut < len(text)}
    for left, right in pairwise([0, *sorted(cuts), len(text)]):
        yield text[left:right], " ".join(name for name, own in inside.items() if left in own)


FILTERS: dict[str, Callable[..., object]] = {
    own.__name__: own
    for own in (
        day,
        years,
        counted,
        kind,
        spaced,
        link_url,
        entity_url,
        article_url,
        web_address,
        stretches,
        paragraphs,
    )
}
