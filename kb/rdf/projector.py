"""Bringing the RDF view up to date with the store."""

import shutil
import traceback
import uuid
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from pyoxigraph import Quad
from pyoxigraph import Store as Graph

from framekb.kb import journal
from framekb.kb.rdf import periods, snapshots
from framekb.kb.rdf.loading import await_merging, load
from framekb.kb.rdf.units import UNITS, every_part
from framekb.kb.store import Store

_WORTH_REWRITING = 0.1
"""From this share of new changes on, writing all the files once costs less than merging them."""


def has_doubled(store: Store) -> bool:
    """Whether half of all changes are new.

    Taking in a large share rewrites the whole view. A long build that waits for this rewrites each
    triple about twice, however long it runs.
    """
    return journal.latest(store) >= 2 * snapshots.taken_in(store)


def project(store: Store, *, anew: bool = False) -> None:
    """Publish a snapshot with the store's changes. The caller must be the store's writer.

    The work is done on a copy (of hard links), so that stopping at any point loses only the copy.
    """
    if not (anew or snapshots.is_behind(store)):
        return
    previous = snapshots.published(store)
    folder = snapshots.folder(store)
    folder.mkdir(exist_ok=True)
    # The previous snapshot stays until next time, for readers who have just been given its name.
    for stale in set(folder.iterdir()) - {previous}:
        shutil.rmtree(stale, ignore_errors=True)
    path = folder / f"{snapshots.FORMAT}-{uuid.uuid4().hex[:12]}"
    try:
        latest = _write(store, path, None if anew else previous)
    except BaseException as error:
        # On a full disk, the store cannot even be read until this space is given back.
        traceback.clear_frames(error.__traceback__)  # which hold the graph's files open
        shutil.rmtree(path, ignore_errors=True)
        raise
    with store.transaction():
        store.set("snapshot", path.name)
        store.set("snapshot serial", str(latest))


def _write(store: Store, path: Path, previous: Path | None) -> int:
    """Make a snapshot, and give the last change that it has. Returning is what closes it."""
    if previous:
        (old := Graph.read_only(str(previous))).backup(path)
    graph = Graph(path)
    with store.reading():
        since, latest = snapshots.taken_in(store) if previous else 0, journal.latest(store)
        if previous:
            is_bulky = _follow(store, since, old, graph)
        else:
            is_bulky = load(graph, chain.from_iterable(every_part(store)))
    graph.flush()
    if is_bulky and latest - since >= _WORTH_REWRITING * latest:
        graph.optimize()
    elif is_bulky:
        await_merging(path)
    return latest


def _follow(store: Store, since: int, old: Graph, graph: Graph) -> bool:
    """Give `graph`, a copy of `old`, what differs in each changed unit. It answers as `load`."""
    dates = set()

    def added(had: set[Quad], triples: Iterable[Quad]) -> Iterable[Quad]:
        if not had:
            return triples
        has = set(triples)
        for quad in had - has:
            graph.remove(quad)
            if periods.is_period(quad.object):
                dates.add(quad.object)
        return has - had

    changes = (
        added(set(unit.written(old, own)), unit.triples(store, own))
        for unit in UNITS
        for own in journal.changed(store, unit.kind, since)
    )
    is_bulky = load(graph, chain.from_iterable(changes))
    for quad in list(periods.unused(graph, dates)):
        graph.remove(quad)
    return is_bulky
