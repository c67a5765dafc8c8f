"""What a published graph says about itself. It lies in that graph, since no other is ours."""

import pyoxigraph as ox
from msgspec import Struct, structs

from framekb.kb.remote.paging import Select, all_rows
from framekb.kb.remote.server import Server
from framekb.ontology.errors import FramekbError
from framekb.ontology.vocabulary import BASE

DEFAULT_GRAPH = f"{BASE}graph"
NODE = ox.NamedNode(f"{BASE}copy")
"""The record's subject, whatever the graph's base is."""


class Record(Struct, frozen=True):
    """Each has one value at most, unless a run died between adding one and removing another."""

    owner: frozenset[str]
    base: frozenset[str]
    format: frozenset[str]
    started: frozenset[str]
    """The bookmark of a run that has not finished."""
    finished: frozenset[str]
    """The bookmark up to which the copy has every change."""

    def quads(self) -> set[ox.Quad]:
        return {
            ox.Quad(NODE, _predicate(name), ox.Literal(value))
            for name, values in structs.asdict(self).items()
            for value in values
        }


def read(server: Server, graph: str) -> Record:
    pattern = f"{{ GRAPH <{graph}> {{ {NODE} ?p ?o }} }}"
    rows = all_rows(server, Select(["p", "o"], "?p ?o", pattern))
    return Record(
        *(
            frozenset(value.value for key, value in rows if value and key == _predicate(name))
            for name in Record.__struct_fields__
        )
    )


def graph_name(iri: str) -> str:
    try:
        return ox.NamedNode(iri).value
    except ValueError as error:
        raise FramekbError(
            f"the graph's name {iri!r} is not an IRI ({error}); give one like {DEFAULT_GRAPH}"
        ) from None


def _predicate(name: str) -> ox.NamedNode:
    return ox.NamedNode(f"{NODE.value}#{name}")
