"""The text of XML and HTML, which name their own character set."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain

from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, read_bom

from framekb.ontology.errors import FramekbError
from framekb.pipeline.formats.source import require_not_utf8


def decoded(chunks: Iterable[bytes], where: str, named: str, served_as: str = "") -> Iterator[str]:
    """The text in the character set that it or its Content-Type declares, or else in `named`."""
    chunks = iter(chunks)
    first = next(chunks, b"")
    marked, mark = read_bom(first)
    declared = (
        marked
        or http_content_type_encoding(served_as)
        or html_body_declared_encoding(first.lstrip())
    )
    encoding, line = declared or named or "utf-8", 1
    try:
        require_not_utf8(first, encoding, where)
    except FramekbError as error:
        if not declared:
            raise
        message = f"{where}: it declares {declared} but is UTF-8; correct the declaration"
        raise FramekbError(message) from error
    try:
        for text in codecs.iterdecode(chain([first.removeprefix(mark or b"")], chunks), encoding):
            line += text.count("\n")
            yield text
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data":
            raise FramekbError(f"{where}: the file is cut short; fetch it again") from error
        line += error.object.count(b"\n", 0, error.start)
        remedy = (
            "which it declares; correct the declaration, or remove it and give --encoding"
            if declared
            else "and it declares no other encoding; name that with --encoding, such as cp1252"
        )
        raise FramekbError(
            f"{where}, line {line}: byte 0x{error.object[error.start]:02X} is not "
            f"{encoding.upper()} text, {remedy}"
        ) from error
