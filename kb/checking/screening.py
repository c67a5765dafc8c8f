"""Sparing pySHACL most of the work on the built-in shapes.

It would run a shape's query once for each focus node. Each built-in query binds `$this` and
`?value` in its own pattern, so one run with `$this` left free gives the rows of all those runs.
"""

from collections.abc import Iterator

import rdflib
from msgspec import Struct
from pyoxigraph import QuerySolution, QuerySolutions
from pyoxigraph import Store as Graph
from rdflib.namespace import RDF, SH
from rdflib.term import Node

from framekb.ontology.shapes import SHAPE_PREFIXES


class _Shape(Struct, frozen=True):
    node: Node
    targets: list[str]
    constraints: list[str]
    """Queries, as the targets are. A shape has these or property shapes, but not both."""

    def focus(self, graph: Graph) -> set[str]:
        return {row["this"].value for row in _rows(graph, self.targets)}


class Screen:
    def __init__(self, shapes: rdflib.Graph) -> None:
        self._graph = shapes
        self._shapes = [_shape(shapes, own) for own in shapes.subjects(RDF.type, SH.NodeShape)]

    def failures(self, graph: Graph) -> Iterator[tuple[Node, Node, Node]]:
        """The shape, the focus node and the value of each result of the shapes that are queries."""
        for shape in self._shapes:
            if shape.constraints and (focus := shape.focus(graph)):
                rows = _rows(graph, shape.constraints)
                for this, value in {(row["this"].value, row["value"].value) for row in rows}:
                    if this in focus:
                        yield shape.node, rdflib.URIRef(this), rdflib.URIRef(value)

    def others(self, graph: Graph) -> rdflib.Graph:
        """The other shapes that have a target in `graph`, with their targets spelt out."""
        shapes = rdflib.Graph(bind_namespaces="none")
        for shape in self._shapes:
            if not shape.constraints and (focus := shape.focus(graph)):
                shapes += self._graph.cbd(shape.node).remove((shape.node, SH.target, None))
                shapes += ((shape.node, SH.targetNode, rdflib.URIRef(own)) for own in focus)
        return shapes


def _shape(shapes: rdflib.Graph, node: Node) -> _Shape:
    targets = [*map(str, shapes.objects(node, SH.target / SH.select))]
    for predicate in shapes.objects(node, SH.targetSubjectsOf):
        targets.append(f"SELECT ?this {{ ?this <{predicate}> ?any }}")
    return _Shape(node, targets, [*map(str, shapes.objects(node, SH.sparql / SH.select))])


def _rows(graph: Graph, queries: list[str]) -> Iterator[QuerySolution]:
    for query in queries:
        rows = graph.query(query, prefixes=SHAPE_PREFIXES)
        assert isinstance(rows, QuerySolutions)
        yield from rows
