"""Bringing the RDF view up to date with the store."""

import shutil
import uuid
from collections.abc import Iterator
from itertools import chain, islice

from pyoxigraph import Quad
from pyoxigraph import Store as Graph

from framekb.kb import journal
from framekb.kb.rdf import frames, periods, snapshots
from framekb.kb.rdf.units import UNITS
from framekb.kb.store import Store

# Bulk loading holds a batch in memory and writes new files, which a few triples are not worth.
BATCH, SMALL = 250_000, 20_000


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
    previous = None if anew else previous
    path = folder / f"{snapshots.FORMAT}-{uuid.uuid4().hex[:12]}"
    if previous:
        Graph.read_only(str(previous)).backup(path)
    graph = Graph(path)
    with store.reading():
        since, latest = snapshots.taken_in(store), journal.latest(store)
        if previous:
            _remove_changed(store, graph, since)
        _load(graph, _changed_triples(store, since) if previous else _all_triples(store))
    graph.flush()
    del graph  # the only way to close it
    with store.transaction():
        store.set("snapshot", path.name)
        store.set("snapshot serial", str(latest))


def _remove_changed(store: Store, graph: Graph, since: int) -> None:
    dates = set()
    for unit in UNITS:
        for changed in journal.changed(store, unit.kind, since):
            for quad in list(unit.written(graph, changed)):
                graph.remove(quad)
                if periods.is_period(quad.object):
                    dates.add(quad.object)
    for quad in list(periods.unused(graph, dates)):
        graph.remove(quad)


def _changed_triples(store: Store, since: int) -> Iterator[Quad]:
    for unit in UNITS:
        for changed in journal.changed(store, unit.kind, since):
            yield from unit.triples(store, changed)


def _all_triples(store: Store) -> Iterator[Quad]:
    yield from frames.triples()
    for unit in UNITS:
        yield from chain.from_iterable(unit.triples(store, own) for own in unit.all_ids(store))


def _load(graph: Graph, triples: Iterator[Quad]) -> None:
    while batch := list(islice(triples, BATCH)):
        (graph.extend if len(batch) < SMALL else graph.bulk_extend)(batch)
