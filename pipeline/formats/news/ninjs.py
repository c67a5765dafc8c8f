"""IPTC's News in JSON, versions 1 to 3."""

from collections.abc import Mapping

import msgspec

from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError
from framekb.pipeline.formats.news.paragraphs import of_either, of_html
from framekb.pipeline.formats.news.story import Story, article_of, is_global, wire_date
from framekb.pipeline.formats.source import Source

_OWN_KEYS = frozenset({"versioncreated", "firstcreated", "pubstatus", "bodies", "headlines"})
_BODIES = frozenset({"body_text", "body_html", "body_xhtml"})
_MEDIA = ("picture", "graphic", "video", "audio")


class _Part(msgspec.Struct):
    """A headline, a body or a description, from version 2 on."""

    value: str = ""
    role: str = ""
    contenttype: str = ""


class _Item(msgspec.Struct):
    """Its keys are in lower case: version 3 differs from 2 by its capitals."""

    uri: str = ""
    guid: str = ""
    type: str = ""
    version: str | int = ""
    versioncreated: str = ""
    firstcreated: str = ""
    contentcreated: str = ""
    pubstatus: str = ""
    embargoed: str = ""
    embargoeduntil: str = ""
    language: str = ""
    copyrightholder: str = ""
    source: object = ""
    provider: object = ""
    title: str = ""
    headline: str = ""
    headlines: list[_Part] = []
    body_xhtml: str = ""
    body_html: str = ""
    body_text: str = ""
    bodies: list[_Part] = []
    description_html: str = ""
    description_text: str = ""
    descriptions: list[_Part] = []


def is_ninjs(record: Mapping[str, object]) -> bool:
    keys = {str(key).lower() for key in record}
    has_marks = bool(keys & _OWN_KEYS or ("uri" in keys and keys & _BODIES))
    return has_marks and "text" not in keys and bool(keys & {"uri", "guid", "bodies", *_BODIES})


def ninjs_article(record: Mapping[str, object], source: Source, where: str) -> Article:
    """A withdrawn item gives an article with no text."""
    try:
        item = msgspec.convert(_lowered(record, depth=2), _Item)
    except msgspec.ValidationError as error:
        raise FramekbError(f"this is not valid ninjs: {error}") from error
    if item.type in _MEDIA:
        raise FramekbError(f"this ninjs item is of type {item.type!r}, and only text is read")
    names = (item.source, item.provider, item.copyrightholder)
    provider = next((name for name in names if name and isinstance(name, str)), "")
    given = item.uri or item.guid
    main = [part for part in item.headlines if "main" in part.role] or item.headlines
    story = Story(
        id=given if not given or is_global(given) else f"ninjs:{provider}:{given}",
        title=item.headline or (main[0].value if main else item.title),
        paragraphs=_paragraphs(item.body_html or item.body_xhtml, item.body_text, item.bodies)
        or _paragraphs(item.description_html, item.description_text, item.descriptions),
        date=wire_date(item.contentcreated or item.firstcreated, item.versioncreated),
        source=provider,
        lang=item.language,
        url=item.uri if item.uri.startswith("http") else "",
        number=str(item.version),
        revised=item.versioncreated,
        status=item.pubstatus,
        embargo=item.embargoed or item.embargoeduntil or None,
    )
    return article_of(story, source, where)


def _lowered(value: object, depth: int) -> object:
    if isinstance(value, list) and depth:
        return [_lowered(one, depth) if isinstance(one, Mapping) else one for one in value]
    if isinstance(value, Mapping) and depth:
        return {str(k).lower(): _lowered(v, depth - 1) for k, v in value.items() if v is not None}
    return value


def _paragraphs(markup: str, plain: str, parts: list[_Part]) -> list[str]:
    """Markup is preferred, since it tells captions and bylines from the text."""
    parts = [part for part in parts if part.value]
    marked = (part.value for part in parts if "html" in part.contenttype + part.role)
    if found := of_html(markup or next(marked, "")):
        return found
    unmarked = [part for part in parts if "xml" not in part.contenttype] or parts
    return of_either(plain or (unmarked[0].value if unmarked else ""))
