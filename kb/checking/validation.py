"""Running the shapes over one piece, with pySHACL."""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache

import rdflib
from msgspec import Struct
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
        built_in, self._screen = _parsed(shapes_text(relations))
        self._whole = None if own is None else _joined(built_in, own)

    def results(self, piece: Piece) -> Iterator[Result]:
        if shapes := self._whole or self._screen.narrowed(piece.graph):
            yield from _validate(piece, shapes)


def _joined(built_in: rdflib.Graph, own: rdflib.Graph) -> rdflib.Graph:
    shapes = rdflib.Graph(bind_namespaces="none")
    for prefix, namespace in built_in.namespaces():
        shapes.bind(prefix, namespace)
    shapes += built_in
    for subject in set(own.subjects(RDF.type)):
        shapes -= built_in.cbd(subject)
    shapes += own
    return shapes


def _validate(piece: Piece, shapes: rdflib.Graph) -> Iterator[Result]:
    import pyshacl
    from pyshacl.graph_abstraction import DataGraph

    try:
        _, report, text = pyshacl.validate(
            DataGraph.from_oxigraph_store(piece.graph),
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
        focus = _local(report.value(result, SH.focusNode), "id")
        if focus in piece.context:
            continue
        shape = _named(shapes, report.value(result, SH.sourceShape))
        path = report.value(result, SH.resultPath)
        kind = shapes.value(shape, _CHECK.kind)
        name = re.split("[/#:]", shape)[-1] if isinstance(shape, rdflib.URIRef) else "constraint"
        yield Result(
            kind=str(kind or name),
            severity=_SEVERITIES.get(report.value(result, SH.resultSeverity), "warning"),
            message=min(map(str, report.objects(result, SH.resultMessage)), default=name),
            mutual=(shape, _CHECK.mutual, rdflib.Literal(True)) in shapes,
            focus=focus,
            value=_local(report.value(result, SH.value), "id"),
            relation=_local(report.value(path, SH.inversePath) or path, "kb") if path else "",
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
