"""What all of a knowledge base's methods share."""

from pathlib import Path

from framekb.api.inputs import PathLike
from framekb.kb.rdf.view import current_snapshot
from framekb.kb.store import open_store
from framekb.ontology.errors import Report, warn


class Folder:
    def __init__(self, folder: PathLike, report: Report = warn) -> None:
        self.folder = Path(folder)
        self._report = report

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.folder)!r})"

    def _snapshot(self) -> Path:
        with open_store(self.folder) as store:
            return current_snapshot(store, self._report)
