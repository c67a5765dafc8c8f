"""The kinds of thing whose triples are replaced together, in the RDF view and in its copies."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct
from pyoxigraph import Quad
from pyoxigraph import Store as Graph

from framekb.kb.facts.relations import relations_of
from framekb.kb.rdf import articles, assertions, entities, relations
from framekb.kb.store import Kind, Store


class Unit(Struct, frozen=True):
    kind: Kind
    all_ids: Callable[[Store], Iterable[str]]
    triples: Callable[[Store, str], Iterable[Quad]]
    written: Callable[[Graph, str], Iterable[Quad]]
    """What `triples` gave last time, found in the graph."""


def _selected(query: str) -> Callable[[Store], Iterable[str]]:
    return lambda store: (own for (own,) in store.db.execute(query))


_PAIRS = "SELECT DISTINCT min(subject, object) || ' ' || max(subject, object) FROM assertions"

UNITS = (
    Unit("article", _selected("SELECT id FROM articles"), articles.triples, articles.written),
    Unit("entity", _selected("SELECT id FROM entities"), entities.triples, entities.written),
    Unit(
        "assertion", _selected("SELECT id FROM assertions"), assertions.triples, assertions.written
    ),
    Unit("pair", _selected(_PAIRS), relations.shortcuts, relations.shortcuts_between),
    Unit("relation", relations_of, relations.triples, relations.described),
)


def every_part(store: Store) -> Iterator[Iterable[Quad]]:
    """The whole graph: FrameNet's classes, and then each unit's triples."""
    from framekb.kb.rdf import frames  # slow to import

    yield frames.triples()
    yield from (unit.triples(store, own) for unit in UNITS for own in unit.all_ids(store))
