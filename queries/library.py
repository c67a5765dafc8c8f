"""The named queries: those in named/, and a user's own."""

import os
import re
from pathlib import Path

from framekb.ontology.errors import FramekbError
from framekb.ontology.utf8 import read_utf8
from framekb.queries.template import NamedQuery

SHIPPED = Path(__file__).with_name("named")
SUFFIXES = (".rq", ".sparql")

Location = str | os.PathLike[str]


def library(queries: Location | None = None) -> dict[str, NamedQuery]:
    """The queries by name. Those in the folder `queries` join the shipped ones, or replace them."""
    return {name: _read(path) for name, path in _files(queries).items()}


def find_query(given: Location, queries: Location | None = None) -> NamedQuery:
    """The query that a name, a file's path or SPARQL itself stands for."""
    if not isinstance(given, str):
        return _read(Path(given))
    files = _files(queries)
    if given in files:
        return _read(files[given])
    if given.lower().endswith(SUFFIXES) and "\n" not in given:
        return _read(Path(given))
    if re.fullmatch(r"[\w./-]+", given):
        from difflib import get_close_matches

        close = " or ".join(get_close_matches(given.lower(), files))
        hint = f"did you mean {close}?" if close else "`framekb query --list` lists them"
        raise FramekbError(f"there is no query named {given!r}; {hint}")
    return NamedQuery.parse("the query", given)


def _files(queries: Location | None) -> dict[str, Path]:
    try:
        paths = [*SHIPPED.iterdir(), *(sorted(Path(queries).iterdir()) if queries else ())]
    except OSError as error:
        raise FramekbError(f"{queries}: {error.strerror}; name a folder of .rq files") from error
    found = {p.stem: p for p in paths if p.suffix.lower() in SUFFIXES and p.name[0] != "."}
    return dict(sorted(found.items()))


def _read(path: Path) -> NamedQuery:
    return NamedQuery.parse(path.stem, read_utf8(path), str(path))
