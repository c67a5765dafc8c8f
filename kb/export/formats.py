"""The formats that `export` writes."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, TYPE_CHECKING

from msgspec import Struct

from framekb.ontology.errors import FramekbError

if TYPE_CHECKING:
    from framekb.kb.export.job import Job

Writer = Callable[["Job", IO[bytes]], None]

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")


class Format(Struct, frozen=True):
    suffixes: tuple[str, ...]
    writer: str
    """A `Writer` in this package, as `module:function`. It is imported only to be used."""

    def write(self, job: "Job", output: IO[bytes]) -> None:
        resolve_name(f"{__package__}.{self.writer}")(job, output)


FORMATS = {
    "turtle": Format((".ttl",), "rdf:write_turtle"),
    "ntriples": Format((".nt",), "rdf:write_ntriples"),
}


def format_of(path: Path) -> str:
    """The format with the longest suffix that fits, so that `.nif.ttl` is not plain Turtle."""
    name = (path.stem if path.suffix.lower() in _COMPRESSED else path.name).lower()
    known = {suffix: own for own, format_ in FORMATS.items() for suffix in format_.suffixes}
    if fitting := [suffix for suffix in known if name.endswith(suffix)]:
        return known[max(fitting, key=len)]
    raise FramekbError(
        f"the name {path} gives no format; end it in one of {', '.join(known)}, or name the format"
    )
