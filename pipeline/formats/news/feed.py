"""RSS and Atom feeds, and WordPress exports."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from framekb.ontology.annotation import Article
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError
from framekb.pipeline.formats.charset import decoded
from framekb.pipeline.formats.news.addresses import host_of, page_address
from framekb.pipeline.formats.news.paragraphs import of_either, of_html, of_text
from framekb.pipeline.formats.news.story import Story, article_of, is_global, skipping
from framekb.pipeline.formats.prose import without_cut_sentence
from framekb.pipeline.formats.source import Source
from framekb.pipeline.formats.xml import chunks, require_small

Fields = dict[str, Any]
"""What feedparser gives for a feed or an entry."""

_UNPARSED = r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)"
_ROOT = re.compile(rf"{_UNPARSED}|(?P<tag><(?P<name>(?:\w+:)?(?:rss|feed|RDF))[\s>])", re.DOTALL)
_ENTRY = re.compile(rf"{_UNPARSED}|(?P<tag><(?:\w+:)?(?:item|entry)[\s>])", re.DOTALL)
_ENTRY_END = re.compile(rf"{_UNPARSED}|(?P<tag></(?:\w+:)?(?:item|entry)\s*>)", re.DOTALL)
# feedparser takes an enclosure's caption for the entry's own text.
_ENCLOSURES = re.compile(r"<(/?)(media|itunes):(?=title|description|summary|subtitle)")
# feedparser makes "AT&T;" of "AT&T".
_BARE_AMPERSAND = re.compile(rf"({_UNPARSED})|&(?!#?\w+;)", re.DOTALL)
_TOMBSTONE = re.compile(  # RFC 6721
    rf"({_UNPARSED})|<(?P<end>/)?(?:\w+:)?deleted-entry\b(?P<about>[^<>]*?)(?P<empty>/)?>",
    re.DOTALL,
)
_SHORTCODE = re.compile(
    r"\[(caption|embed)\b[^\]\[]*\][^\[]*\[/\1\]|\[/[a-z_]+\]|\[[a-z_]+ \w+=[^\]\[]*\]"
)
_NOT_POSTS = ("attachment", "revision", "nav_menu_item", "custom_css", "wp_", "acf-", "feedback")


def read_feed(source: Source) -> Iterator[Article]:
    number = 0
    for feed, entries in _parsed(source):
        links = Counter(entry.get("link", "") for entry in entries)
        for entry in entries:
            number += 1
            if _is_post(entry):
                where = f"{source.name}, entry {number}"
                with skipping(source, where):
                    yield article_of(_story(entry, feed, links, source), source, where)
    if not number:
        raise FramekbError(f"{source.name}: the feed has no entries")


def _parsed(source: Source) -> Iterator[tuple[Fields, list[Fields]]]:
    import feedparser

    for part in _parts(source):
        part = _BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", part)
        # Given a string, feedparser would open it as a path or a URL.
        stream = io.BytesIO(_ENCLOSURES.sub(r"<\1\2:enclosed-", part).encode())
        try:
            parsed = feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False)
        except Exception as error:  # its lenient parser fails in many ways
            raise FramekbError(f"{source.name}: the feed is broken XML ({error})") from error
        yield _given(parsed.feed), [_given(entry) for entry in parsed.entries]


def _given(fields: Fields) -> Fields:
    """As a plain dictionary: feedparser's own answers for a missing key with another's value."""
    return {key: value for key, value in dict.items(fields) if value}


def _parts(source: Source) -> Iterator[str]:
    """The feed as several of a few entries each, since feedparser holds all that it is given."""
    head = root = rest = ""
    for text in decoded(chunks(source.stream, 1 << 21), source.name, source.encoding):
        rest += text
        require_small(len(rest), rest.count("<"), source.name)
        rest = _TOMBSTONE.sub(_as_entry, rest)
        if not root:
            root, rest = _from_root(rest, source.name)
        if end := max((m.end() for m in _ENTRY_END.finditer(rest) if m["tag"]), default=0):
            part, rest = head + rest[:end], rest[end:]
            head = part[: next((m.start() for m in _ENTRY.finditer(part) if m["tag"]), 0)]
            yield part + ("</channel></rss>" if root == "rss" else f"</{root}>")
    if f"</{root}" not in rest or any(found["tag"] for found in _ENTRY.finditer(rest)):
        raise FramekbError(f"{source.name}: the feed is cut short or broken; fetch it again")


def _as_entry(tag: re.Match[str]) -> str:
    """feedparser keeps only a feed's last tombstone, so each is shown to it within an entry."""
    if tag[1] or tag["end"]:
        return tag[1] or "</entry>"
    return f"<entry><tombstone{tag['about']}/>{'</entry>' if tag['empty'] else ''}"


def _from_root(text: str, where: str) -> tuple[str, str]:
    """The root's name, and the text from there on: feedparser is shown no DTD."""
    root = next((found for found in _ROOT.finditer(text) if found["tag"]), None)
    if root is None:
        raise FramekbError(f"{where}: this is neither RSS nor Atom")
    if entity := re.search(r"<!ENTITY\s+(\w+)", text[: root.start()]):
        raise FramekbError(
            f"{where}: the entity &{entity[1]}; is never expanded; write its text in its place"
        )
    return root["name"], text[root.start() :]


def _is_post(entry: Fields) -> bool:
    """A WordPress export lists pictures and menus too."""
    return not entry.get("wp_post_type", "").startswith(_NOT_POSTS)


def _story(entry: Fields, feed: Fields, links: Counter[str], source: Source) -> Story:
    feed_name = _name(feed) or source.scope
    if isinstance(deleted := entry.get("tombstone"), dict):
        ref, when = deleted.get("ref", ""), deleted.get("when", "")
        return Story(id=_id(ref, "", feed_name), status="deleted", revised=when)
    title, link = " ".join(_paragraphs(entry.get("title_detail"))), entry.get("link", "")
    is_export = "wp_post_type" in entry
    content = max(entry.get("content", ()), key=lambda one: len(one.get("value", "")), default=None)
    paragraphs = _paragraphs(content, is_export=is_export) or _summary(entry)
    own_link = page_address(link) if links[link] == 1 and link != feed.get("link") else ""
    revised = entry.get("wp_post_modified_gmt") or entry.get("updated")
    language = (content or entry.get("title_detail") or {}).get("language")
    return Story(
        id=_id(entry.get("id", ""), own_link, feed_name)
        or own_link
        or f"{feed_name}#{_content(entry)}",
        title=title,
        paragraphs=paragraphs or ([title] if title else []),
        date=entry.get("wp_post_date") or entry.get("published") or entry.get("updated", ""),
        source=" ".join(_paragraphs(feed.get("title_detail"))) or host_of(link),
        lang=entry.get("language") or language or feed.get("language") or "",
        url=link if host_of(link) else "",
        revised=revised or ("" if is_export else entry.get("published", "")),
        status="private" if entry.get("wp_post_password") else entry.get("wp_status", ""),
    )


def _id(guid: str, own_link: str, feed: str) -> str:
    """A guid such as "1" counts only with its link, or else with its feed."""
    if is_global(guid := guid.strip()):
        return page_address(guid) or guid
    return guid and f"{own_link or feed}#{guid}"


def _content(entry: Fields) -> str:
    return digest([entry.get(key) for key in ("title", "summary", "content")])


def _name(feed: Fields) -> str:
    """What tells a feed from others, under whatever name it is saved."""
    addresses = (link.get("href") for link in feed.get("links", ()) if link.get("rel") == "self")
    site = f"{feed['link']} {feed.get('title', '')}".strip() if feed.get("link") else ""
    return next(addresses, "") or site


def _summary(entry: Fields) -> list[str]:
    return of_text(without_cut_sentence("\n\n".join(_paragraphs(entry.get("summary_detail")))))


def _paragraphs(content: Fields | None, *, is_export: bool = False) -> list[str]:
    value: str = content.get("value", "") if content else ""
    if is_export:  # WordPress keeps paragraphs as lines
        return of_html(_SHORTCODE.sub("\n\n", value), keep_lines=True)
    if content and "html" in content.get("type", ""):
        return of_html(value, keep_lines="<" not in value)
    return of_either(value)
