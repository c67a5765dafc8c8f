"""The paragraphs of a story's markup (HTML, XHTML or NITF), less all that is not its prose."""

import re
from collections.abc import Iterator

import lxml.html
from lxml import etree

from framekb.ontology.errors import FramekbError
from framekb.pipeline.formats.limits import MAX_DEPTH, MAX_HTML_TAGS
from framekb.pipeline.formats.prose import is_html, unescaped
from framekb.pipeline.formats.xml import Node, tag


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_BLOCKS = _names(
    "address article block blockquote body body.content bq cell center dateline dd div dl dt h1 h2"
    " h3 h4 h5 h6 hl1 hl2 hr item li list main ol p pre quote row section td th tr ul"
)
_ASIDES = _names(
    "aside audio body.end body.head button byline caption credit figcaption figure fn footer head"
    " header iframe media nav noscript note nitf-table object rt script select style svg template"
    " title video"
)
_STRUCK_OUT = _names("del s strike")
_ASIDE_CLASS = re.compile(
    r"(?:^|\s)(?:(?:\w{1,30}[-_])?(?<!has-)(?<!with-)(?:caption|byline)|(?:photo|image)-credit)(?:\s|$)"
)
_BREAK = "\n\n"
_FINISHED = re.compile(r"[.!?…。][\"'”“’»«)\]]*$")
_WORDS_OF_PROSE = 8
_LONGEST_CAPTION = 1000


def parse_html(markup: str) -> lxml.html.HtmlElement:
    if markup.count("<") > MAX_HTML_TAGS:
        raise FramekbError(f"its HTML has over {MAX_HTML_TAGS:,} tags; save the article alone")
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(markup.encode(errors="replace") or b" ", parser)
    # The parser recovers from anything, and from these by dropping the rest of the text.
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        raise FramekbError(
            f"its HTML is nested over {MAX_DEPTH} deep, or has a part of over 10 MB; "
            "save the article alone"
        )
    return lxml.html.Element("html") if root is None else root


def of_node(node: Node, *, keep_lines: bool = False) -> list[str]:
    """With `keep_lines`, a line end in the markup is one in the text."""
    # Many agencies escape their text twice.
    return of_text(unescaped("".join(_within(node, keep_lines))))


def of_html(markup: str, *, keep_lines: bool = False) -> list[str]:
    return of_node(parse_html(markup), keep_lines=keep_lines)


def of_text(text: str) -> list[str]:
    """Line ends within a paragraph stay: the sentence splitter tells which of them only wrap."""
    lines = "\n".join(" ".join(line.split()) for line in text.splitlines())
    return [part.strip() for part in lines.split(_BREAK) if part.strip()]


def of_either(content: str) -> list[str]:
    """For what is called plain text, and may be HTML all the same."""
    if is_html(content):
        return of_html(content, keep_lines=not content.lstrip().startswith("<"))
    return of_text(content)


def line_of(node: Node | None) -> str:
    """All the text of a headline or a name."""
    return "" if node is None else " ".join(" ".join(of_node(node)).split())


def prune(page: lxml.html.HtmlElement) -> None:
    """Take captions, bylines and struck words out of a page, while its markup still tells them."""
    for node in list(page.iterfind("body//*")):
        is_aside = node.tag == "figcaption" or _ASIDE_CLASS.search(node.get("class", ""))
        if node.tag in _STRUCK_OUT or (is_aside and len(node.text_content()) < _LONGEST_CAPTION):
            node.tag = "del"
    etree.strip_elements(page, "del", with_tail=False)


def is_finished(text: str) -> bool:
    return bool(_FINISHED.search(text[-8:]))


def is_prose(text: str) -> bool:
    """Whether a table's cell or a page's line is a sentence, and no figure, label or link."""
    words = len(text.split())
    return words >= _WORDS_OF_PROSE or (words > 2 and is_finished(text))


def _within(node: Node, keep_lines: bool) -> Iterator[str]:
    yield _spaced(node.text, keep_lines)
    for child in node:
        name = tag(child).lower()
        if isinstance(child, etree._Entity):
            yield _character(child.text)
        elif name in ("br", "lb"):
            yield "\n"
        elif name in _STRUCK_OUT:
            yield " "
        elif name in _ASIDES or _ASIDE_CLASS.search(child.get("class", "")):
            yield " " if name in ("span", "fn", "rt", "script") else _BREAK
        elif name == "table":  # it may only lay the page out
            cells = of_text("".join(_within(child, keep_lines)))
            yield _BREAK.join(["", *filter(is_prose, cells), ""])
        else:
            edge = _BREAK if name in _BLOCKS or "dateline" in child.get("class", "") else ""
            yield edge + "".join(_within(child, keep_lines or name == "pre")) + edge
        tail = _spaced(child.tail, keep_lines)
        yield tail.lstrip() if name == "br" and not tail.startswith(_BREAK) else tail


def _spaced(text: str | None, keep_lines: bool) -> str:
    return text or "" if keep_lines else (text or "").replace("\n", " ").replace("\r", " ")


def _character(entity: str) -> str:
    """NITF's and XHTML's DTDs define HTML's entities, and DTDs are not read."""
    if (character := unescaped(entity)) == entity or len(character) > 2:
        raise FramekbError(f"the entity {entity} is never expanded; write its text in its place")
    return character
