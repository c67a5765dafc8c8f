"""A user's own SHACL shapes."""

from collections.abc import Iterable
from pathlib import Path

import pyoxigraph as ox
import rdflib
from rdflib.namespace import RDF, SH

from framekb.kb.rdf.graph import to_rdflib
from framekb.ontology.errors import FramekbError
from framekb.ontology.shapes import CHECK, SHAPE_PREFIXES
from framekb.ontology.vocabulary import PREFIXES
from framekb.queries.worker import calls_service


def read_shapes(paths: Iterable[Path]) -> rdflib.Graph:
    shapes = rdflib.Graph(bind_namespaces="none")
    for path in paths:
        own = rdflib.Graph()
        try:
            text, base = path.read_bytes().removeprefix(b"\xef\xbb\xbf"), path.resolve().as_uri()
            for quad in ox.parse(text, ox.RdfFormat.TURTLE, base_iri=base, rename_blank_nodes=True):
                own.add(
                    (to_rdflib(quad.subject), to_rdflib(quad.predicate), to_rdflib(quad.object))
                )
            _refuse_service(own, path)
        except OSError as error:
            raise FramekbError(f"cannot read {path}: {error.strerror}") from error
        except (SyntaxError, ValueError) as error:
            raise FramekbError(
                f"{path} is not SHACL in Turtle: {error}; `framekb check --export-shapes` gives "
                "a file to start from"
            ) from error
        if not any(str(predicate).startswith(str(SH)) for predicate in own.predicates()):
            raise FramekbError(f"{path} has no shapes: none of its properties is in {SH}")
        # pySHACL would pass over a shape that has only such a target, and report nothing.
        for shape in set(own.subjects(SH.target)) - set(own.subjects(SH.path)):
            if not str(shape).startswith(CHECK):
                own.add((shape, RDF.type, SH.NodeShape))
        shapes += own
    return shapes


def _refuse_service(shapes: rdflib.Graph, path: Path) -> None:
    declared = {
        str(prefix): str(shapes.value(node, SH.namespace))
        for node, prefix in shapes.subject_objects(SH.prefix)
    }
    for predicate in (SH.select, SH.ask, SH.construct):
        for sparql in shapes.objects(None, predicate):
            if calls_service(str(sparql), PREFIXES | SHAPE_PREFIXES | declared):
                raise FramekbError(f"{path}: SERVICE is refused, as a check never uses the network")
