"""What a writer is given."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from pyoxigraph import Quad

from framekb.kb.export.formats import Table
from framekb.kb.export.matches import Matches
from framekb.kb.export.selection import Selection, select
from framekb.kb.store import Store
from framekb.ontology.errors import Report


class Job(Struct, frozen=True):
    store: Store
    """Open for reading, as it was at one moment."""
    snapshot: Path | None
    """Only a slice needs one."""
    selection: Selection
    base: str
    """Checked already. The writer applies it, with `rebased`."""
    report: Report
    """Where to list whatever the file leaves out or alters."""
    table: Table = "facts"
    """Which table, for a format that holds only one."""

    def matches(self) -> Matches:
        return self.selection.matches(self.store)

    def quads(self) -> Iterator[Quad]:
        return select(self.store, self.snapshot, self.selection)
