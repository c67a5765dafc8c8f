"""The graph as RDF/XML, which cannot hold every character or name every property."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import IO
from xml.parsers import expat

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, serialize

from framekb.kb.export.base import prefixes, rebased
from framekb.kb.export.characters import writable
from framekb.kb.export.job import Job
from framekb.kb.export.mending import mended
from framekb.kb.rdf.terms import term
from framekb.ontology.errors import Notice, Report

_XML_NAME = re.compile(r"[^\W\d](?:[\w.-]|[^\x00-\x7f])*$")


def write_rdfxml(job: Job, output: IO[bytes]) -> None:
    as_rdfxml(rebased(job.quads(), job.base), output, prefixes(job.base), job.report)


def as_rdfxml(
    quads: Iterable[Quad], output: IO[bytes], namespaces: Mapping[str, str], report: Report
) -> None:
    # A parser would read a bare carriage return as a line feed.
    with mended(output, lambda lines: lines.replace(b"\r", b"&#13;")) as stream:
        serialize(_fit(quads, report), stream, RdfFormat.RDF_XML, prefixes=dict(namespaces))


def _fit(quads: Iterable[Quad], report: Report) -> Iterator[Quad]:
    is_type, has_name = term("rdf:type"), cache(_has_name)
    left_out: Counter[NamedNode] = Counter()
    for quad in quads:
        predicate, value = quad.predicate, quad.object
        # A class may be written as an element's name, just as a property is.
        element = value if predicate == is_type and isinstance(value, NamedNode) else predicate
        if not has_name(element):
            left_out[element] += 1
        elif isinstance(value, Literal) and not (text := value.value).isprintable():
            fit = writable(text, str(quad.subject), report)
            changed = Literal(fit, language=value.language)
            yield quad if fit == text else Quad(quad.subject, predicate, changed)
        else:
            yield quad
    for element, count in left_out.items():
        problem = f"RDF/XML has no name for this, so its triples ({count:,}) are left out"
        report(Notice(str(element), f"{problem}; export Turtle, or rename it", skipped=True))


def _has_name(element: NamedNode) -> bool:
    """XML's parsers know only the letters of Unicode 2, and one other spoils the whole file."""
    if not (name := _XML_NAME.search(element.value)):
        return False
    try:
        expat.ParserCreate().Parse(f"<{name[0]}/>", True)
    except expat.ExpatError:
        return False
    return True
