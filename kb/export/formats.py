"""The formats that `export` writes."""

from pathlib import Path
from pkgutil import resolve_name
from typing import IO, TYPE_CHECKING, Literal

from msgspec import Struct

from framekb.ontology.errors import FramekbError

if TYPE_CHECKING:
    from framekb.kb.export.job import Job

Table = Literal["facts", "claims", "evidence", "entities", "instances"]

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")


class Format(Struct, frozen=True):
    suffixes: tuple[str, ...]
    writer: str
    """A `module:function` of this package, with the arguments of `write`. It is imported late."""
    has_tables: bool = False

    def write(self, job: "Job", output: IO[bytes]) -> None:
        resolve_name(f"{__package__}.{self.writer}")(job, output)


FORMATS = {
    "turtle": Format((".ttl",), "rdf:write_turtle"),
    "ntriples": Format((".nt",), "rdf:write_ntriples"),
    "nquads": Format((".nq",), "rdf:write_nquads"),
    "rdfxml": Format((".rdf", ".xml"), "rdfxml:write_rdfxml"),
    "jsonld": Format((".jsonld", ".json"), "jsonld:write_jsonld"),
    "nif": Format((".nif.ttl", ".nif"), "nif:write_nif"),
    "dbpedia": Format((".dbpedia.ttl",), "dbpedia:write_dbpedia"),
    "graphml": Format((".graphml",), "graphml:write_graphml"),
    "csv": Format((".csv",), "spreadsheet:write_csv", has_tables=True),
    "csv-semicolon": Format((), "spreadsheet:write_semicolons", has_tables=True),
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
