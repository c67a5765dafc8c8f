"""Running the shapes over one piece."""

import logging
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

import rdflib
from msgspec import Struct
from pyoxigraph import Store as Graph
from rdflib.namespace import RDF, SH
from rdflib.term import Node

from framekb.kb.checking.pieces import Piece
from framekb.kb.checking.screening import Screen
from framekb.ontology.errors import FramekbError
from framekb.ontology.relations import Relations
from framekb.ontology.shapes import CHECK, Severity, shapes_text
from framekb.ontology.vocabulary import PREFIXES

_CHECK = rdflib.Namespace(CHECK)
_SEVERITIES: dict[Node | None, Severity] = {SH.Violation: "violation", SH.Info: "info"}

# pySHACL would print each error that it goes on to raise.
logging.getLogger("pyshacl-validate").addFilter(lambda record: record.levelno < logging.ERROR)


class Result(Struct, frozen=True):
    kind: str
    severity: Severity
    message: str
    mutual: bool
    focus: str
    value: str
    """This and `focus` are ids, or empty for a node that has none."""
    relation: str
    """The result's path, if that is one property of `kb:`, in either direction."""


class Validator:
    """The built-in shapes and a user's. One that the user defines again is the user's alone."""

    def __init__(self, relations: Relations, own: rdflib.Graph | None) -> None:
        built_in, screen = _parsed(shapes_text(relations))
        self._shapes = built_in if own is None else _joined(built_in, own)
        self._screen = screen if own is None else None

    def results(self, piece: Piece) -> Iterator[Result]:
        return (own for own in self._results(piece.graph) if own.focus not in piece.context)

    def _results(self, graph: Graph) -> Iterator[Result]:
        shapes = self._shapes
        if self._screen:
            for shape, focus, value in self._screen.failures(graph):
                severity = shapes.value(shape, SH.severity) or SH.Violation
                messages = shapes.objects(shape, SH.message)
                yield _result(shapes, shape, severity, messages, focus, value)
            shapes = self._screen.others(graph)
        if shapes:
            yield from _validate(graph, shapes)


def _joined(built_in: rdflib.Graph, own: rdflib.Graph) -> rdflib.Graph:
    shapes = rdflib.Graph(bind_namespaces="none")
    for prefix, namespace in built_in.namespaces():
        shapes.bind(prefix, namespace)
    shapes += built_in
    for subject in set(own.subjects(RDF.type)):
        shapes -= built_in.cbd(subject)
    shapes += own
    return shapes


def _validate(graph: Graph, shapes: rdflib.Graph) -> Iterator[Result]:
    import pyshacl
    from pyshacl.graph_abstraction import DataGraph

    try:
        _, report, text = pyshacl.validate(
            DataGraph.from_oxigraph_store(graph),
            shacl_graph=shapes,
            advanced=True,
            inplace=True,
        )
    except Exception as error:  # an ill-formed shape can make pySHACL fail in any way at all
        cause = getattr(error, "message", "") or f"{type(error).__name__}: {error}"
        raise ShapeError(cause) from error
    if not isinstance(report, rdflib.Graph):
        raise ShapeError(text)
    for result in report.objects(None, SH.result):
        path = report.value(result, SH.resultPath)
        yield _result(
            shapes,
            _named(shapes, report.value(result, SH.sourceShape)),
            report.value(result, SH.resultSeverity),
            report.objects(result, SH.resultMessage),
            report.value(result, SH.focusNode),
            report.value(result, SH.value),
            path and (report.value(path, SH.inversePath) or path),
        )


def _result(
    shapes: rdflib.Graph,
    shape: Node | None,
    severity: Node | None,
    messages: Iterable[Node],
    focus: Node | None,
    value: Node | None,
    path: Node | None = None,
) -> Result:
    name = re.split("[/#:]", shape)[-1] if isinstance(shape, rdflib.URIRef) else "constraint"
    return Result(
        kind=str(shapes.value(shape, _CHECK.kind) or name),
        severity=_SEVERITIES.get(severity, "warning"),
        message=min(map(str, messages), default=name),
        mutual=(shape, _CHECK.mutual, rdflib.Literal(True)) in shapes,
        focus=_local(focus, "id"),
        value=_local(value, "id"),
        relation=_local(path, "kb"),
    )


class ShapeError(FramekbError):
    """A shape that cannot be run."""


@lru_cache(maxsize=4)
def _parsed(text: str) -> tuple[rdflib.Graph, Screen]:
    shapes = rdflib.Graph(bind_namespaces="none").parse(data=text, format="turtle")
    return shapes, Screen(shapes)


def _named(shapes: rdflib.Graph, shape: Node | None) -> Node | None:
    """A property shape without a name goes by that of the shape that has it."""
    is_blank = isinstance(shape, rdflib.BNode)
    return next(shapes.subjects(SH.property, shape), shape) if is_blank else shape


def _local(term: Node | None, prefix: str) -> str:
    is_ours = isinstance(term, rdflib.URIRef) and term.startswith(PREFIXES[prefix])
    return str(term).removeprefix(PREFIXES[prefix]) if is_ours else ""
