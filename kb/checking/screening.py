"""Narrowing the built-in shapes to the nodes that may fail them.

pySHACL runs a shape's query once for each focus node. Each built-in query binds `$this` in its own
pattern, so one run with `$this` left free finds all the nodes that any of those runs would.
"""

import rdflib
from msgspec import Struct
from pyoxigraph import QuerySolutions
from pyoxigraph import Store as Graph
from rdflib.namespace import RDF, SH
from rdflib.term import Node

from framekb.ontology.shapes import CHECK, SHAPE_PREFIXES


class _Shape(Struct, frozen=True):
    node: Node
    targets: list[str]
    constraints: list[str]
    """Queries, as the targets are. There are none if every target must be validated."""
    rest: rdflib.Graph


class Screen:
    def __init__(self, shapes: rdflib.Graph) -> None:
        self._declarations = shapes.cbd(rdflib.URIRef(CHECK))
        self._shapes = [_shape(shapes, own) for own in shapes.subjects(RDF.type, SH.NodeShape)]

    def narrowed(self, graph: Graph) -> rdflib.Graph | None:
        """Shapes that give the same results on `graph`, or None if there can be no result."""
        shapes = rdflib.Graph(bind_namespaces="none")
        for shape in self._shapes:
            if (suspects := _found(graph, shape.targets)) and shape.constraints:
                suspects &= _found(graph, shape.constraints)
            if suspects:
                shapes += shape.rest
                shapes += ((shape.node, SH.targetNode, own) for own in suspects)
        return shapes + self._declarations if shapes else None


def _shape(shapes: rdflib.Graph, node: Node) -> _Shape:
    rest = shapes.cbd(node)
    targets = [*map(str, shapes.objects(node, SH.target / SH.select))]
    for predicate in shapes.objects(node, SH.targetSubjectsOf):
        targets.append(f"SELECT ?this {{ ?this <{predicate}> ?any }}")
    rest.remove((node, SH.target, None)).remove((node, SH.targetSubjectsOf, None))
    queries = () if (node, SH.property, None) in rest else rest.objects(node, SH.sparql / SH.select)
    return _Shape(node, targets, [*map(str, queries)], rest)


def _found(graph: Graph, queries: list[str]) -> set[rdflib.URIRef]:
    found: set[str] = set()
    for query in queries:
        rows = graph.query(query, prefixes=SHAPE_PREFIXES)
        assert isinstance(rows, QuerySolutions)
        found.update(row["this"].value for row in rows)
    return set(map(rdflib.URIRef, found))
