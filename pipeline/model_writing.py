"""Writing a model's folder, of any method."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from framekb.ontology.errors import FramekbError


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Makes `folder`, and names it if that or a write to it fails."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise FramekbError(f"cannot write {folder}: {error.strerror or error}") from error
