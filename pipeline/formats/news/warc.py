"""Web archives, a record at a time: the pages of a WARC file, and the texts of a WET file."""

import io
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import Any, BinaryIO

from msgspec import Struct
from msgspec.structs import replace

from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError, Notice
from framekb.pipeline.formats.limits import MAX_ITEM, MAX_WARC_HEADERS
from framekb.pipeline.formats.news import page
from framekb.pipeline.formats.news.addresses import day_in, host_of, page_address
from framekb.pipeline.formats.news.paragraphs import is_prose
from framekb.pipeline.formats.news.story import Story, article_of, skipping
from framekb.pipeline.formats.source import Source

SIGNATURE = r"WARC/\d"

_CONTENTS = ("response", "resource", "conversion")
_HTML = ("text/html", "application/xhtml")


class _Record(Struct, frozen=True):
    kind: str
    url: str
    fetched: str
    content_type: str
    is_truncated: bool
    block: bytes
    """No more than shows that it is over the limit."""


class _Metered:
    """warcio reads headers of any length, so its stream must stop it."""

    def __init__(self, stream: BinaryIO, where: str) -> None:
        self._stream, self._where = stream, where
        self.left = MAX_WARC_HEADERS

    def read(self, size: int) -> bytes:
        data = self._stream.read(size)
        self.left -= len(data)
        if self.left < 0:
            raise FramekbError(
                f"{self._where}: a record's headers are over {MAX_WARC_HEADERS:,} bytes"
            )
        return data


def read_warc(source: Source) -> Iterator[Article]:
    if not source.opening.startswith(b"WARC/"):
        raise FramekbError(f"{source.name}: this is no WARC file, which starts with WARC/1")
    has_text = Counter[bool]()
    for record in _records(source):
        where = f"{source.name}, {record.url}"
        try:
            story = _story(record, source, where)
        except FramekbError as error:
            message = str(error).removeprefix(where).lstrip(":, ")
            source.report(Notice(where, message, skipped=True))
            continue
        if story:
            has_text[bool(story.paragraphs)] += 1
        if story and story.paragraphs:
            # The day of the crawl orders a page's versions, but is not the day of its news.
            story = replace(story, id=story.id or record.url, revised=record.fetched)
            with skipping(source, where):
                yield article_of(story, source, where)
    if not has_text[True]:
        source.report(Notice(source.name, "the archive holds no page with text", skipped=True))
    elif has_text[False]:
        source.report(Notice(source.name, f"pages with no text: {has_text[False]:,}"))


def _records(source: Source) -> Iterator[_Record]:
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed

    broken = FramekbError(f"{source.name}: the archive is cut short or damaged; fetch it again")
    stream = _Metered(source.stream, source.name)
    records = WARCIterator(stream, no_record_parse=True)
    try:
        for record in records:
            header, body = record.rec_headers.get_header, record.raw_stream
            if records.err_count or not header("Content-Length", "").isdecimal():
                raise broken
            stream.left = record.length + MAX_WARC_HEADERS
            block = body.read(MAX_ITEM + 1)
            while body.read(1 << 20):
                pass
            if body.limit:
                raise broken
            stream.left = MAX_WARC_HEADERS
            if record.rec_type in _CONTENTS:
                url, fetched = header("WARC-Target-URI", ""), header("WARC-Date", "")
                is_truncated = bool(header("WARC-Truncated") or header("WARC-Segment-Number"))
                content_type = header("Content-Type", "").lower()
                yield _Record(record.rec_type, url, fetched, content_type, is_truncated, block)
    except ArchiveLoadFailed as error:
        raise broken from error
    if records.err_count:
        raise broken


def _story(record: _Record, source: Source, where: str) -> Story | None:
    """None for what is no page: a picture, a redirect, an error."""
    from warcio.statusandheaders import StatusAndHeadersParser

    payload, served_as, http = record.block, record.content_type, None
    if record.kind == "response" and payload.startswith(b"HTTP/"):
        head = io.BytesIO(payload[:MAX_WARC_HEADERS])
        http = StatusAndHeadersParser([], verify=False).parse(head)
        payload, served_as = payload[head.tell() :], http.get_header("Content-Type", "").lower()
        if http.get_statuscode() != "200":
            return None
    is_text = record.kind == "conversion" and served_as.startswith("text/plain")
    if not is_text and not served_as.startswith(_HTML):
        return None
    if record.is_truncated:
        raise FramekbError("the crawler kept only a part of this page")
    if len(record.block) > MAX_ITEM:
        raise FramekbError(f"the page is over {MAX_ITEM:,} bytes")
    if is_text:
        return _text_story(page.page_text(payload, source, where, "; charset=utf-8"), record.url)
    markup = page.page_text(_unpacked(payload, http) if http else payload, source, where, served_as)
    return page.story_in(markup, record.url)


def _unpacked(payload: bytes, http: Any) -> bytes:  # noqa: ANN401
    """warcio's `content_stream` would inflate a whole chunk, of any size, at once."""
    from warcio.bufferedreaders import ChunkedDataReader

    if "chunked" in http.get_header("Transfer-Encoding", "").lower():
        payload = ChunkedDataReader(io.BytesIO(payload)).read()
    coding = http.get_header("Content-Encoding", "").lower()
    # Some crawlers unpack a page and keep its headers.
    if coding in ("", "identity") or payload.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return payload
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
    try:
        payload = inflater.decompress(payload, MAX_ITEM + 1)
    except zlib.error as error:
        raise FramekbError(f"the page is packed as {coding!r}, which cannot be read") from error
    if len(payload) > MAX_ITEM:
        raise FramekbError(f"the page unpacks to over {MAX_ITEM:,} bytes")
    if not inflater.eof:
        raise FramekbError("the page is cut short")
    return payload


def _text_story(text: str, url: str) -> Story:
    """A WET text is the page's title and then its every line, menus included."""
    title, *lines = [" ".join(line.split()) for line in text.splitlines()] or [""]
    return Story(
        id=page_address(url),
        title=title,
        paragraphs=list(filter(is_prose, lines)),
        date=day_in(url),
        source=host_of(url),
        url=url,
    )
