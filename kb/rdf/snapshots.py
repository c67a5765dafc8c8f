"""Which copy of the RDF view is the published one.

Oxigraph lets no second process read what one is writing. So readers open a snapshot that is never
written again, and the store names it together with the last change that it has taken in.
"""

from pathlib import Path

import pyoxigraph

from framekb.kb import journal
from framekb.kb.store import Store

# Oxigraph's files change between its minor versions. The first number is that of our triples.
FORMAT = f"5-{pyoxigraph.__version__.rpartition('.')[0]}"


def folder(store: Store) -> Path:
    return store.folder / "graph"


def published(store: Store) -> Path | None:
    """The snapshot to read, unless there is none that this version can use."""
    name = store.setting("snapshot")
    path = folder(store) / name
    return path if name.startswith(f"{FORMAT}-") and (path / "CURRENT").is_file() else None


def is_behind(store: Store) -> bool:
    return not published(store) or taken_in(store) < journal.latest(store)


def taken_in(store: Store) -> int:
    """The last change that the published snapshot has."""
    return int(store.setting("snapshot serial") or 0)
