"""The relations as properties, and the shortcuts that current facts give."""

from collections.abc import Iterator

from pyoxigraph import NamedNode, Quad
from pyoxigraph import Store as Graph

from framekb.kb.facts.relations import relations_of
from framekb.kb.rdf.terms import about, end_node, term
from framekb.kb.store import Store
from framekb.ontology.relations import Relation
from framekb.ontology.vocabulary import ENTITY_CLASSES

_CLASSES = ENTITY_CLASSES | {"DATE": "kb:Period"}


def triples(store: Store, name: str) -> Iterator[Quad]:
    if not (relation := relations_of(store).get(name)):
        return
    counterparts = {"schema": relation.schema, "dbo": relation.dbpedia, "wdt": relation.wikidata}
    yield from about(
        term(f"kb:{name}"),
        ("rdf:type", term("owl:ObjectProperty")),
        ("rdf:type", term("kb:Relation")),
        ("rdf:type", term("owl:SymmetricProperty") if relation.symmetric else None),
        ("rdfs:label", name.replace("_", " ")),
        ("kb:says", relation.says),
        ("kb:said", relation.said),
        *(("schema:domainIncludes", term(_CLASSES[type_])) for type_ in relation.subject),
        *(("schema:rangeIncludes", term(_CLASSES[type_])) for type_ in relation.object),
        *(("kb:shortcut", shortcut) for shortcut, _ in _shortcuts(name, relation.schema)),
        *(
            ("kb:inverseMatch" if is_inverse else "skos:closeMatch", counterpart)
            for prefix, local in counterparts.items()
            for counterpart, is_inverse in _counterpart(prefix, local)
        ),
    )


def described(graph: Graph, name: str) -> Iterator[Quad]:
    return graph.quads_for_pattern(term(f"kb:{name}"), None, None)


def shortcuts(store: Store, pair: str) -> Iterator[Quad]:
    """The shortcuts between two ends. They go by pair, since several facts can give the same."""
    relations = relations_of(store)
    rows = store.db.execute(
        "SELECT subject, relation, object FROM assertions WHERE NOT is_claim AND NOT ended"
        " AND ((subject = :one AND object = :other) OR (subject = :other AND object = :one))",
        dict(zip(("one", "other"), pair.split(), strict=True)),
    )
    for subject, name, object_ in rows:
        if relation := relations.get(name):
            yield from shortcuts_of(name, relation, subject, object_)


def shortcuts_of(name: str, relation: Relation, subject: str, object_: str) -> Iterator[Quad]:
    """The shortcuts that one current fact gives."""
    for predicate, is_inverse in _shortcuts(name, relation.schema):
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


def _shortcuts(name: str, schema: str) -> list[tuple[NamedNode, bool]]:
    return [(term(f"kb:{name}"), False), *_counterpart("schema", schema)]


def _counterpart(prefix: str, local: str) -> list[tuple[NamedNode, bool]]:
    """The property, if there is one, and whether it runs from our object to our subject."""
    return [(term(f"{prefix}:{local.removeprefix('^')}"), local.startswith("^"))] if local else []
