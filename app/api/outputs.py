"""Writing a file so that it is there whole or not at all."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from framekb.ontology.errors import FramekbError


@contextmanager
def replacing(path: Path, *, outside: Path | None = None) -> Iterator[IO[bytes]]:
    """A stream that takes the place of `path` once it is complete, compressed as its name asks."""
    from xopen import xopen

    if outside and path.resolve().is_relative_to(outside.resolve()):
        raise FramekbError(f"{path} is inside the knowledge base; write it somewhere else")
    in_place = path.exists() and not path.is_file()  # a pipe or a device
    final = path if in_place else path.resolve()
    suffix = final.suffix.lower()  # xopen knows .gz, but not .GZ
    draft = final if in_place else final.with_name(f".{uuid.uuid4().hex[:8]}{suffix}")
    try:
        with xopen(draft, "wb", threads=0) as stream:
            yield stream
        if not in_place:
            draft.replace(final)
    except OSError as error:
        raise FramekbError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        if not in_place:
            draft.unlink(missing_ok=True)
