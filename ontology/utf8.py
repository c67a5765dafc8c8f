"""Small files that are UTF-8 by their own standards: TOML, SPARQL, and those framekb writes."""

from pathlib import Path

from framekb.ontology.errors import FramekbError


def read_utf8(path: Path) -> str:
    try:
        return decoded(path.read_bytes(), str(path))
    except OSError as error:
        raise FramekbError(f"cannot read {path}: {error.strerror or error}") from error


def decoded(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FramekbError(
            f"{name}, line {line}: it is not UTF-8 text; save it as UTF-8"
        ) from error
