"""Text that was exported from the web with its markup or its escapes still in it."""

import html
import re

from msgspec.structs import replace

from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError

# Only with its semicolon: the `&copy=1` of an address is no entity.
_ENTITY = re.compile(r"&(?:[A-Za-z]\w{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")
_OPENS_AS_HTML = re.compile(
    r"\s*<(?:!--|(?:!doctype|article|body|div|figure|h[1-6]|html|p|section)[\s>])", re.IGNORECASE
)
# Wire copy has tickers such as <BR> and <P>, and a name may have any other tag in it.
_HTML_BREAK = re.compile(r"<(?:p|br|(?i:/p|/div|br ?/))>")
_CUT = re.compile(r"(?<![.!?])(?:\.\.\.|…)\]?$")
# A short word with a capital may be a title, such as "Mr."
_SENTENCE_END = re.compile(r"(?:\w{4}|\s[^\W\dA-Z]{2,3})[.!?][\"”’“»]?(?=\s+(?![a-z\d]))")
_WITHHELD_REST = re.compile(r" ?\[\+?\d+ chars\]$")  # NewsAPI and GNews give only an opening


def as_prose(article: Article) -> Article:
    """`article` as a reader sees it. One with no text raises `FramekbError`."""
    if is_html(article.text):
        from framekb.pipeline.formats.news.paragraphs import of_either

        text = "\n\n".join(of_either(article.text))
    else:
        text = unescaped(article.text)
    if rest := _WITHHELD_REST.search(text, max(0, len(text) - 30)):
        text = without_cut_sentence(text[: rest.start()])
    if not text.strip():
        raise FramekbError("the text is empty")
    return replace(article, text=text, title=unescaped(article.title))


def is_html(text: str) -> bool:
    return bool(_OPENS_AS_HTML.match(text) or _HTML_BREAK.search(text))


def without_cut_sentence(teaser: str) -> str:
    """Up to its last whole sentence, if it has one: "Lind shot Reed…" would be a killing."""
    if not _CUT.search(teaser, max(0, len(teaser) - 4)):
        return teaser
    return teaser[: max((end.end() for end in _SENTENCE_END.finditer(teaser)), default=None)]


def unescaped(text: str) -> str:
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text)
