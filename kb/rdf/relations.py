"""The relations as properties, and the shortcuts that current facts give."""

from collections.abc import Container, Iterator

from pyoxigraph import Quad
from pyoxigraph import Store as Graph

from framekb.kb.facts.relations import relations_of
from framekb.kb.rdf.terms import end_node, term
from framekb.kb.store import Store
from framekb.ontology.owl.relations import description, shortcut_properties
from framekb.ontology.relations import Relation


def triples(store: Store, name: str) -> Iterator[Quad]:
    if relation := relations_of(store).get(name):
        yield from description(name, relation)


def described(graph: Graph, name: str) -> Iterator[Quad]:
    return graph.quads_for_pattern(term(f"kb:{name}"), None, None)


def shortcuts(store: Store, pair: str, without: Container[str] = ()) -> Iterator[Quad]:
    """The shortcuts between two ends. They go by pair, since several facts can give the same."""
    relations = relations_of(store)
    rows = store.db.execute(
        "SELECT id, subject, relation, object FROM assertions WHERE NOT is_claim AND NOT ended"
        " AND ((subject = :one AND object = :other) OR (subject = :other AND object = :one))",
        dict(zip(("one", "other"), pair.split(), strict=True)),
    )
    for fact, subject, name, object_ in rows:
        if fact not in without and (relation := relations.get(name)):
            yield from shortcuts_of(name, relation, subject, object_)


def shortcuts_of(name: str, relation: Relation, subject: str, object_: str) -> Iterator[Quad]:
    """The shortcuts that one current fact gives."""
    for predicate, is_inverse in shortcut_properties(name, relation):
        if relation.symmetric or not is_inverse:
            yield Quad(end_node(subject), predicate, end_node(object_))
        if relation.symmetric or is_inverse:
            yield Quad(end_node(object_), predicate, end_node(subject))


def shortcuts_between(graph: Graph, pair: str) -> Iterator[Quad]:
    one, other = map(end_node, pair.split())
    for subject, object_ in ((one, other), (other, one)):
        quads = graph.quads_for_pattern(subject, None, object_)
        yield from (quad for quad in quads if is_shortcut(graph, quad))


def is_shortcut(graph: Graph, quad: Quad) -> bool:
    return (
        next(graph.quads_for_pattern(None, term("kb:shortcut"), quad.predicate), None) is not None
    )
