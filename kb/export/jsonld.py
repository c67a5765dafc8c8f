"""The graph as compacted JSON-LD, a node a line. Oxigraph writes only the expanded form."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import IO

from msgspec import json
from pyoxigraph import Literal, NamedNode, Quad

from framekb.kb.export.base import prefixed, prefixes, rebased
from framekb.kb.export.job import Job
from framekb.kb.rdf.terms import term

_TYPE, _STRING, _INTEGER, _BOOLEAN = map(
    term, ("rdf:type", "xsd:string", "xsd:integer", "xsd:boolean")
)


def write_jsonld(job: Job, output: IO[bytes]) -> None:
    namespaces = prefixes(job.base)
    compactor, separator = _Compactor(namespaces), b"\n"
    output.write(b'{"@context":%b,\n"@graph":[' % json.encode(namespaces))
    for subject, quads in groupby(rebased(job.quads(), job.base), attrgetter("subject")):
        output.write(separator + json.encode(compactor.node(subject, quads)))
        separator = b",\n"
    output.write(b"\n]}\n")


class _Compactor:
    def __init__(self, namespaces: Mapping[str, str]) -> None:
        self._name = lru_cache(4096)(lambda node: prefixed(node.value, namespaces) or node.value)

    def node(self, subject: NamedNode, quads: Iterable[Quad]) -> dict[str, object]:
        found: dict[str, list[object]] = {"@id": [self._name(subject)], "@type": []}
        for quad in quads:
            if (predicate := quad.predicate) == _TYPE:
                found["@type"].append(self._name(quad.object))
            else:
                found.setdefault(self._name(predicate), []).append(self._value(quad.object))
        return {key: own[0] if len(own) == 1 else own for key, own in found.items() if own}

    def _value(self, value: object) -> object:
        if not isinstance(value, Literal):
            return {"@id": self._name(value)}
        if (datatype := value.datatype) == _STRING:
            return value.value
        if datatype in (_INTEGER, _BOOLEAN):
            return json.decode(value.value)
        return {"@value": value.value, "@type": self._name(datatype)}
