"""A web page: its article, without the site around it."""

import re
import warnings
from collections.abc import Iterator
from email.utils import formatdate
from pathlib import Path
from urllib.parse import urljoin

from lxml import etree
from msgspec.structs import replace

from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError, Notice
from framekb.pipeline.formats.charset import decoded
from framekb.pipeline.formats.limits import MAX_ITEM
from framekb.pipeline.formats.news.addresses import host_of, page_address
from framekb.pipeline.formats.news.page_dates import page_dates
from framekb.pipeline.formats.news.paragraphs import is_finished, of_node, parse_html, prune
from framekb.pipeline.formats.news.story import Story, article_of, skipping
from framekb.pipeline.formats.source import Source
from framekb.pipeline.formats.xml import Node, declared_language

WHOLE = "1"
"""A page's version number. It outranks the teaser in a feed and the bare text in a WET file."""

_SAVED_FROM = re.compile(
    r"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(\S+)"
)
_INLINE = ("b", "button", "em", "i", "span", "strong", "time")
_HIDDEN = re.compile(r"hidden|display: ?none|sr-only|screen-?reader")
_LONGEST_PHRASE = 60
_END = re.compile(r"</(?:html|body|article|main)\s*>", re.IGNORECASE)


def read_page(source: Source) -> Iterator[Article]:
    markup = page_text(source.content(MAX_ITEM), source, source.name)
    saved_from = _SAVED_FROM.search(markup, endpos=2000)
    yield from saved_page(markup, saved_from[1] if saved_from else "", source)


def saved_page(markup: str, saved_from: str, source: Source) -> Iterator[Article]:
    with skipping(source, source.name):
        story = story_in(markup, saved_from)
        if story.paragraphs and not _END.search(markup) and not is_finished(story.paragraphs[-1]):
            message = "the page seems cut short, so its unfinished last paragraph is left out"
            source.report(Notice(source.name, message))
            story = replace(story, paragraphs=story.paragraphs[:-1])
        story = replace(story, id=story.id or source.scope, revised=story.revised or _saved(source))
        yield article_of(story, source, source.name)


def _saved(source: Source) -> str:
    """It orders this copy among others of the page, and says nothing of the day of its news."""
    try:
        return formatdate(Path(source.scope).stat().st_mtime) if source.scope else ""
    except (OSError, ValueError, OverflowError):
        return ""


def page_text(data: bytes, source: Source, where: str, served_as: str = "") -> str:
    markup = "".join(decoded([data], where, source.encoding, served_as))
    if "\x00" in markup[:1000]:
        raise FramekbError(f"{where}: this is not HTML, or --encoding must name its encoding")
    return markup


def story_in(markup: str, fetched_from: str) -> Story:
    with warnings.catch_warnings(action="ignore"):  # that it could not download through SOCKS
        import trafilatura

    page = parse_html(markup)
    url = _address(page, fetched_from.partition("#")[0])
    published, modified = page_dates(page, url)
    try:
        about = trafilatura.extract_metadata(page, url or None, extensive=False)
        prune(page)
        _keep_sentences_whole(page)
        found = trafilatura.bare_extraction(page, include_comments=False, favor_precision=True)
    except Exception as error:  # one odd page must not cost an archive its others
        raise FramekbError(f"its article cannot be found ({error}); save it as text") from error
    paragraphs = []
    if isinstance(found, trafilatura.settings.Document):
        for heading in found.body.iter("head"):
            heading.tag = "h2"
        paragraphs = of_node(found.body)
    return Story(
        id=url,
        title=about.title or "",
        paragraphs=paragraphs,
        date=published,
        source=about.sitename or host_of(url),
        lang=declared_language(page) or "",
        url=url or fetched_from,
        number=WHOLE,
        revised=modified,
    )


def _keep_sentences_whole(page: Node) -> None:
    """trafilatura drops what follows an empty element, and words for their tag or class."""
    for node in list(page.iterfind("body//*")):
        is_followed = bool((node.tail or "").strip())
        if node.tag in ("div", "p") and is_followed and node.text is None and not len(node):
            node.tag = "br"
        elif node.tag in _INLINE and (is_followed or _is_in_running_text(node)):
            marks = " ".join([*node.keys(), node.get("style", ""), node.get("class", "")])
            if _HIDDEN.search(marks):
                node.tag = "del"
            elif len("".join(node.itertext())) < _LONGEST_PHRASE:
                node.tag = "font"
    etree.strip_elements(page, "del", with_tail=False)
    etree.strip_tags(page, "font")


def _is_in_running_text(node: Node) -> bool:
    return any((paragraph.text or "").strip() for paragraph in node.iterancestors("p"))


def _address(page: Node, fetched_from: str) -> str:
    """The one that it gives itself, which is the same however the reader came to it."""
    fetched, own = page_address(fetched_from), _canonical(page, fetched_from)
    # Some sites give a section's address to all its stories, or a story's to all its pages.
    is_part = fetched.startswith(own) and re.search(r"[\d-]", fetched.removeprefix(own))
    return fetched if is_part else own or fetched


def _canonical(page: Node, base: str) -> str:
    for given in page.xpath("//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"):
        try:
            if address := page_address(urljoin(base, given).partition("#")[0]):
                return address
        except ValueError:
            continue
    return ""
