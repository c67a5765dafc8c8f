"""Clearing the folder's files of what an erasure took from the tables.

Each step can be repeated. The setting `ERASING` stays until the last has run, so that whoever next
takes the writer's lock finishes an erasure that was stopped.
"""

import shutil
from functools import partial

from framekb.kb.erasure.screening import screened_record
from framekb.kb.erasure.spelling import named_in
from framekb.kb.erasure.tombstones import tombstones
from framekb.kb.linking.index import AUTHORITY, WIKIDATA, open_index
from framekb.kb.rdf import snapshots
from framekb.kb.rdf.projector import project
from framekb.kb.store import ERASING, BusyError, Store
from framekb.ontology.languages import LANGUAGES


def finish(store: Store) -> None:
    """The caller must be the store's writer."""
    if store.setting(ERASING) == "files":
        for pattern in ("inbox.sqlite*", "*.partial*"):  # what a killed build leaves
            for leftover in store.folder.glob(pattern):
                leftover.unlink()
        _clear_indexes(store)
        # Oxigraph keeps the text of a removed triple for ever.
        project(store, anew=True)
        store.set(ERASING, "pages")
    # secure_delete misses the stale copy of a row that was once moved to another page.
    store.db.execute("VACUUM")
    # By now, a query that was given the old snapshot has had the time to open it.
    for old in set(snapshots.folder(store).glob("*")) - {snapshots.published(store)}:
        shutil.rmtree(old)
    if store.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise BusyError(
            f"an erasure is not finished, as another process has long been reading {store.folder}"
            " and keeps the old pages; stop it or wait for it, and run this again"
        )
    store.set(ERASING, "")


def _clear_indexes(store: Store) -> None:
    stones = tombstones(store)
    assert stones

    def is_named(asked: str) -> bool:
        return bool(named_in(stones, ((asked, lang) for lang in LANGUAGES)))

    for path in (store.folder / AUTHORITY, store.folder / WIKIDATA):
        if path.exists():
            with open_index(path) as index:
                index.revise(partial(screened_record, stones), is_named)
