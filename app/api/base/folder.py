"""What all of a knowledge base's methods share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from framekb.api.inputs import PathLike
from framekb.kb.rdf.view import current_snapshot
from framekb.kb.settling import settle
from framekb.kb.store import Store, open_store
from framekb.ontology.errors import Report, warn


class Folder:
    def __init__(self, folder: PathLike, report: Report = warn) -> None:
        self.folder = Path(folder)
        self._report = report

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.folder)!r})"

    @contextmanager
    def _settled(self) -> Iterator[Store]:
        """The store, for what lists or copies its entities and facts."""
        with open_store(self.folder) as store:
            settle(store, self._report)
            yield store

    def _snapshot(self) -> Path:
        with open_store(self.folder) as store:
            return current_snapshot(store, self._report)
