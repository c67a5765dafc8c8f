"""Text that was exported from the web with its markup or its escapes still in it."""

import html
import re

from msgspec.structs import replace

from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError

# Only with its semicolon: the `&copy=1` of an address is no entity.
_ENTITY = re.compile(r"&(?:[A-Za-z]\w{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")
_HTML = re.compile(r"\s*<(?:!--|(?:article|div|figure|h[1-6]|p|section)[\s>])", re.IGNORECASE)


def as_prose(article: Article) -> Article:
    """`article` as a reader sees it. One with no text raises `FramekbError`."""
    if _HTML.match(article.text):
        from framekb.pipeline.formats.news.paragraphs import of_html

        text = "\n\n".join(of_html(article.text))
    else:
        text = unescaped(article.text)
    if not text.strip():
        raise FramekbError("the text is empty")
    return replace(article, text=text, title=unescaped(article.title))


def unescaped(text: str) -> str:
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text)
