"""An entity's triples."""

from collections.abc import Iterator

from msgspec import json
from pyoxigraph import NamedNode, Quad
from pyoxigraph import Store as Graph

from framekb.kb.rdf.terms import about, node, own_quads, quads_with, term
from framekb.kb.store import Store
from framekb.ontology.vocabulary import ENTITY_CLASSES

_PREDICATES = ("kb:mergedInto", "rdf:type", "rdfs:label", "skos:altLabel", "skos:closeMatch")


def triples(store: Store, entity: str) -> Iterator[Quad]:
    query = "SELECT name, type, mentioned, aliases, links, redirect FROM entities WHERE id = ?"
    for name, type_, mentioned, aliases, links, redirect in store.db.execute(query, [entity]):
        if redirect:
            yield from about(node(entity), ("kb:mergedInto", node(redirect)))
        elif mentioned:
            yield from about(
                node(entity),
                ("rdf:type", term(ENTITY_CLASSES[type_])),
                ("rdfs:label", name),
                *(("skos:altLabel", alias) for alias in json.decode(aliases)),
                *(("skos:closeMatch", _outside(link)) for link in json.decode(links)),
            )


def written(graph: Graph, entity: str) -> Iterator[Quad]:
    """What `triples` gave. Its shortcuts are passed over without being read."""
    if next(own_quads(graph, subject := node(entity)), None):
        yield from quads_with(graph, subject, _PREDICATES)


def _outside(link: str) -> NamedNode:
    # GeoNames ends its IRIs with a slash.
    return NamedNode(term(link).value + "/") if link.startswith("geonames:") else term(link)
