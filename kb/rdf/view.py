"""The RDF view as readers get it."""

from pathlib import Path

from framekb.kb.rdf import snapshots
from framekb.kb.settling import is_settled
from framekb.kb.store import BusyError, Store
from framekb.ontology.errors import Notice, Report


def current_snapshot(store: Store, report: Report) -> Path:
    """The published snapshot, after finishing what an interrupted writer left undone."""
    if snapshots.is_behind(store) or not is_settled(store):
        # Rarely needed, and slow to import.
        from framekb.kb.deriving import catch_up
        from framekb.kb.rdf.projector import project

        try:
            with store.writing():
                catch_up(store)
                project(store)
        except BusyError:
            if not snapshots.published(store):
                raise
            message = "a build is running; the latest articles and decisions are left out"
            report(Notice(str(store.folder), message))
    snapshot = snapshots.published(store)
    assert snapshot
    return snapshot
