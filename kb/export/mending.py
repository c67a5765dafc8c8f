"""Correcting what a serializer writes, on its way to the file."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO


class _Lines(io.BytesIO):
    """Holds only the line that is not yet complete."""

    def __init__(self, output: IO[bytes], mend: Callable[[bytes], bytes]) -> None:
        super().__init__()
        self._output, self._mend = output, mend
        self.rest = b""

    def write(self, data: bytes) -> int:  # type: ignore[override]
        lines, end, self.rest = (self.rest + data).rpartition(b"\n")
        self._output.write(self._mend(lines + end))
        return len(data)


@contextmanager
def mended(output: IO[bytes], mend: Callable[[bytes], bytes]) -> Iterator[IO[bytes]]:
    """A stream whose lines go through `mend`, several at a time, and then to `output`."""
    stream = _Lines(output, mend)
    yield stream
    if stream.rest:
        stream.write(b"\n")
