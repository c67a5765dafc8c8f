"""Finishing, for a reader, the regrouping that a stopped build had put off."""

from framekb.kb.store import BusyError, Store
from framekb.ontology.errors import Notice, Report


def is_settled(store: Store) -> bool:
    return not store.row("SELECT 1 FROM crowded WHERE due IS NOT NULL")


def settle(store: Store, report: Report) -> None:
    """Call it outside a transaction. A running build is left to finish by itself."""
    if is_settled(store):
        return
    from framekb.kb.deriving import catch_up  # Rarely needed, and slow to import.

    try:
        with store.writing():
            catch_up(store)
    except BusyError:
        message = "a build is running; entities with common names may be regrouped before it ends"
        report(Notice(str(store.folder), message))
