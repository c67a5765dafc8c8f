"""A page that a browser saved as a single file: a MIME message, with the page first."""

import email
from collections.abc import Iterator

from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError
from framekb.pipeline.formats.limits import MAX_ITEM
from framekb.pipeline.formats.news.page import page_text, saved_page
from framekb.pipeline.formats.source import Source


def read_mhtml(source: Source) -> Iterator[Article]:
    try:
        parts = email.message_from_bytes(source.content(MAX_ITEM)).walk()
        page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    except RecursionError as error:
        raise FramekbError(f"{source.name}: its parts are nested too deeply") from error
    if page is None or not isinstance(data := page.get_payload(decode=True), bytes):
        raise FramekbError(f"{source.name}: it holds no web page; save the page again, as HTML")
    markup = page_text(data, source, source.name, str(page["Content-Type"]))
    yield from saved_page(markup, str(page.get("Content-Location", "")), source)
