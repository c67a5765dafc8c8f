"""Bringing a named graph up to date with the store."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

from filelock import FileLock, Timeout
from msgspec import json, structs
from pyoxigraph import Quad

from framekb.kb import articles as stored_articles
from framekb.kb import journal
from framekb.kb.export.base import checked_base, rebased
from framekb.kb.facts.relations import relations_of
from framekb.kb.publishing.copies import Published, own_id, require_own, resume_from
from framekb.kb.publishing.graph import traces
from framekb.kb.publishing.withheld import Withheld
from framekb.kb.rdf import articles, frames, periods, relations, snapshots
from framekb.kb.rdf.units import UNITS, Unit
from framekb.kb.remote import record
from framekb.kb.remote.graph import NamedGraph
from framekb.kb.remote.record import Record
from framekb.kb.remote.server import Server
from framekb.kb.store import BusyError, Kind, Store
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError

TIMEOUT = 300.0
UNITS_AT_ONCE = 100


def publish_graph(
    store: Store,
    url: str,
    *,
    graph: str | None = None,
    base: str | None = None,
    update_url: str | None = None,
    timeout: float | None = None,
    replace: bool = False,
) -> Published:
    """The bookmark is written last, so the next run repeats whatever this one leaves undone."""
    server = Server(url, update_url, timeout=TIMEOUT if timeout is None else timeout)
    target = NamedGraph(server, record.DEFAULT_GRAPH if graph is None else graph)
    base = None if base is None else checked_base(base)
    with _alone(store, target):
        old = target.read_record()
        _require_ours(store, target, old, replace)
        base = base or checked_base(min(old.base, default=""))
        ours = structs.replace(
            old,
            owner=frozenset([own_id(store)]),
            base=frozenset([base]),
            format=frozenset([_format(store)]),
        )
        bookmark = frozenset([journal.bookmark(store)])
        with store.reading():
            since = None if replace or old != ours else _resumed(store, old)
            run = _Run(store, target, base)
            if since == journal.latest(store) and not old.started:
                return run.result(is_full=False)
            if since is None:
                # The old bookmark must be gone before the record can pass for this run's.
                target.rewrite(old, old := structs.replace(old, finished=frozenset()))
            target.rewrite(
                old, begun := structs.replace(ours, started=bookmark, finished=old.finished)
            )
            try:
                if since is None:
                    run.write_all(recorded=len(begun.quads()))
                else:
                    run.write_changes(since)
                target.rewrite(
                    begun, structs.replace(begun, started=frozenset(), finished=bookmark)
                )
            except FramekbError as error:
                raise FramekbError(
                    f"{error}\nThe copy is incomplete; run this again to complete it."
                ) from None
            return run.result(is_full=since is None)


@contextmanager
def _alone(store: Store, target: NamedGraph) -> Iterator[None]:
    lock = FileLock(store.folder / f"publisher-{digest(target.iri)}.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise BusyError(
            f"another process is publishing <{target.iri}>; run this again when it has finished"
        ) from None
    try:
        yield
    finally:
        lock.release()


def _require_ours(store: Store, target: NamedGraph, found: Record, replace: bool) -> None:
    for owner in found.owner:
        require_own(store, owner, str(target), replace=replace)
    if not found.owner and not replace and (size := target.size() - len(found.quads())):
        raise FramekbError(
            f"{target} holds triples that framekb did not publish ({size:,}), and is left as it "
            "is; name another graph with --graph, or overwrite this one with --replace"
        )


def _format(store: Store) -> str:
    """What changes every unit's triples, or what is held back, with no entry in the journal."""
    described = json.encode(dict(relations_of(store)), order="deterministic")
    return f"{snapshots.FORMAT.partition('-')[0]}-{digest(described)}"


def _resumed(store: Store, found: Record) -> int | None:
    """A bookmark that this store never made means changes that its journal does not know."""
    serials = [resume_from(store, name) for name in found.finished | found.started]
    known = [serial for serial in serials if serial is not None]
    return min(known) if found.finished and known == serials else None


class _Run:
    """The triples of one state of the store, on their way to the graph."""

    def __init__(self, store: Store, target: NamedGraph, base: str) -> None:
        self._store, self._target, self._base = store, target, base
        self._withheld = Withheld(store)
        self._units: Counter[Kind] = Counter()
        self._periods: set[Quad] = set()
        self._sent = 0

    def write_all(self, recorded: int) -> None:
        self._target.delete(f"?s ?p ?o FILTER(?s != {record.NODE})")
        self._write(frames.triples())
        for unit in UNITS:
            for ids in _batches(unit.all_ids(self._store)):
                self._write_units(unit, ids)
        if (size := self._target.size() - recorded) != self._sent:
            raise FramekbError(
                f"{self._target} holds {size:,} triples, but {self._sent:,} were sent; check that "
                "nothing else is writing to this graph, and that the server adds no inferences"
            )

    def write_changes(self, since: int) -> None:
        eraser = traces.Eraser(self._target, self._base)
        for unit in UNITS:
            for ids in _batches(self._withheld.changed(unit.kind, since)):
                eraser.units(unit.kind, ids)
                self._write_units(unit, ids)
        eraser.unused_periods()

    def result(self, *, is_full: bool) -> Published:
        return Published(
            target=str(self._target),
            full=is_full,
            articles=self._units["article"],
            entities=self._units["entity"],
            assertions=self._units["assertion"],
            held_back=tuple(sorted(self._withheld.facts)),
            held_instances=self._withheld.instances,
        )

    def _write_units(self, unit: Unit, ids: list[str]) -> None:
        if unit.kind == "assertion":
            ids = [own for own in ids if own not in self._withheld.facts]
        self._units[unit.kind] += len(ids)
        self._write(quad for own in ids for quad in self._released(unit, own))

    def _released(self, unit: Unit, own: str) -> Iterable[Quad]:
        store, withheld = self._store, self._withheld
        if unit.kind == "pair":
            return relations.shortcuts(store, own, withheld.facts)
        if unit.kind == "article" and (stored := stored_articles.get(store, own)):
            return articles.triples_of(store, stored[0], withheld.released(*stored), withheld.facts)
        return unit.triples(store, own)

    def _write(self, quads: Iterable[Quad]) -> None:
        new = [quad for quad in dict.fromkeys(quads) if quad not in self._periods]
        self._periods.update(quad for quad in new if periods.is_period(quad.subject))
        self._sent += len(new)
        for wave in traces.waves(new):
            self._target.insert(rebased(wave, self._base))


def _batches(ids: Iterable[str]) -> Iterator[list[str]]:
    rest = iter(ids)
    while batch := list(islice(rest, UNITS_AT_ONCE)):
        yield batch
