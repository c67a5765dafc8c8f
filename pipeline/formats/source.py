"""An open input file."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO, TextIO, cast

from msgspec import Struct
from w3lib.encoding import read_bom
from xopen import xopen

from framekb.ontology.errors import FramekbError, Report
from framekb.pipeline.formats.limits import (
    FREE_EXPANSION,
    MAX_BARREN,
    MAX_DOCUMENT,
    MAX_EXPANSION,
    MAX_LINE,
)
from framekb.pipeline.formats.reading import current

STANDARD_INPUT = Path("-")

_NOT_TEXT = re.compile("[\x00\udc80-\udcff]")
# In ISO 8859 these are controls, where Windows has quotation marks and letters such as š.
_NOT_ISO = re.compile("[\x00\x80-\x9f\udc80-\udcff]")
_REMEDY = "name the file's encoding with --encoding"


class Source(Struct, frozen=True):
    stream: BinaryIO
    name: str
    """What messages call it."""
    scope: str
    """Its resolved path, from which articles with no id get one. Empty for a pipe."""
    report: Report
    opening: bytes = b""
    """Its first bytes, which tell its format."""
    encoding: str = ""
    """That of its byte-order mark, or else the one that the user named, if any."""

    def opening_text(self) -> str:
        """Its first characters, as far as they can be made out."""
        text = self.opening.decode(self.encoding or "utf-8", "ignore")
        return re.sub("\r\n?", "\n", text.removeprefix("\ufeff"))

    def lines(self) -> Iterator[tuple[str, str]]:
        """Each line's place, and the line. Pass it to `require_text` before use."""
        filled = 0
        with self.text() as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1):
                where = f"{self.name}, line {number}"
                if len(line) == MAX_LINE:
                    raise FramekbError(f"{where}: the line is over {MAX_LINE:,} characters long")
                if not line.isspace():
                    filled = number
                elif number - filled > MAX_BARREN:
                    raise FramekbError(f"{where}: over {MAX_BARREN:,} lines in a row are blank")
                # Files that were joined with `cat` have a byte-order mark each.
                yield where, line.removeprefix("\ufeff")

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        """Its characters. Bad bytes are escaped, so that one record can be refused alone."""
        if "\x00" in self.opening_text().partition("\n")[0]:
            raise FramekbError(
                f"{self.name}, line 1: this is UTF-16 with no byte-order mark, or not text; "
                + _REMEDY
            )
        stream = io.BufferedReader(_NotUtf8(self)) if self.encoding else self.stream
        try:
            yield io.TextIOWrapper(stream, self.encoding or "utf-8", "surrogateescape")
        except UnicodeError as error:
            raise FramekbError(f"{self.name}: it is {_not_in(self.encoding)}") from error

    def text_lines(self) -> Iterator[tuple[str, str]]:
        """As `lines`, for a format that one bad line spoils: that raises `FramekbError`."""
        for where, line in self.lines():
            try:
                require_text(line)
            except FramekbError as error:
                raise FramekbError(f"{where}: {error}") from error
            yield where, line

    def content(self, limit: int = MAX_DOCUMENT) -> bytes:
        """All its bytes, for a format that cannot be read piece by piece."""
        whole = io.BytesIO()
        while piece := self.stream.read(1 << 20):
            if whole.tell() + len(piece) > limit:
                raise FramekbError(f"{self.name}: it is over {limit:,} bytes long; split it")
            whole.write(piece)
        return whole.getvalue()


def require_not_utf8(opening: bytes, encoding: str, name: str) -> None:
    """Latin-1 and its kin would garble it and not fail, and one option covers a whole folder."""
    if encoding and not encoding.startswith("utf"):
        with suppress(UnicodeDecodeError):
            if not codecs.getincrementaldecoder("utf-8")().decode(opening).isascii():
                raise FramekbError(
                    f"{name}: it is UTF-8, not {encoding}; --encoding covers every file, so "
                    "run the command again without it for this one"
                )


def require_text(line: str) -> str:
    if line.isascii() and "\x00" not in line:
        return line
    named = current().encoding
    if bad := (_NOT_ISO if named.startswith("iso8859") else _NOT_TEXT).search(line):
        byte = ord(bad.group()) & 0xFF
        cause = _not_in(named) if byte else "a NUL, which is not text; remove it"
        raise FramekbError(f"byte 0x{byte:02X} in column {bad.start() + 1} is {cause}")
    return line


def _not_in(encoding: str) -> str:
    return f"not {encoding or 'UTF-8'} text; {_REMEDY}"


@contextmanager
def open_source(path: Path, report: Report, *, may_be_empty: bool = False) -> Iterator[Source]:
    name = "standard input" if path == STANDARD_INPUT else _printable(path)
    with _open_bytes(path, name) as stream:
        if not (opening := stream.peek()) and not may_be_empty:
            raise FramekbError(f"{name}: it is empty")
        scope = _printable(path.resolve()) if path != STANDARD_INPUT and path.is_file() else ""
        encoding = read_bom(opening)[0] or current().encoding
        yield Source(cast(BinaryIO, stream), name, scope, report, opening, encoding)


def _printable(path: Path) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")


@contextmanager
def _open_bytes(path: Path, name: str) -> Iterator[io.BufferedReader]:
    """The content of a file, compressed or not. Failing to read it raises `FramekbError`."""
    with ExitStack() as opened:
        try:
            piped = path == STANDARD_INPUT
            packed = _Counted(sys.stdin.buffer if piped else opened.enter_context(path.open("rb")))
            packed.name = str(path)
            stream = opened.enter_context(xopen(io.BufferedReader(packed), "rb", threads=0))
        except OSError as error:
            raise FramekbError(f"{name}: {error.strerror or error}") from error
        yield io.BufferedReader(_Unpacked(stream, packed, name))


class _Counted(io.RawIOBase):
    name = ""
    count = 0

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:  # noqa: ANN401
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self.count += len(data)
        return len(data)


class _NotUtf8(_Counted):
    """Checks the first bytes beyond ASCII, which in English news may come late."""

    def __init__(self, source: Source) -> None:
        super().__init__(source.stream)
        self._source, self._is_checked = source, False

    def readinto(self, buffer: Any) -> int:  # noqa: ANN401
        size = super().readinto(buffer)
        if not self._is_checked and not (data := bytes(buffer[:size])).isascii():
            self._is_checked = True
            require_not_utf8(data, self._source.encoding, self._source.name)
        return size


class _Unpacked(_Counted):
    def __init__(self, stream: IO[bytes], packed: _Counted, name: str) -> None:
        super().__init__(stream)
        self._packed, self._name = packed, name

    def readinto(self, buffer: Any) -> int:  # noqa: ANN401
        if self.count > FREE_EXPANSION + MAX_EXPANSION * self._packed.count:
            raise FramekbError(
                f"{self._name}: it unpacks to over {MAX_EXPANSION} times its size; "
                "if that is right, unpack it first"
            )
        try:
            return super().readinto(buffer)
        except EOFError as error:
            raise FramekbError(f"{self._name}: the archive is cut short; fetch it again") from error
        except Exception as error:  # each decompressor has an exception of its own
            raise FramekbError(f"{self._name}: the file is damaged ({error})") from error
