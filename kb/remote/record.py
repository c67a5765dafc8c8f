"""What a published graph says about itself. It lies in that graph, since no other is ours."""

import pyoxigraph as ox
from msgspec import Struct

from framekb.kb.remote.paging import Select, all_rows
from framekb.kb.remote.server import Server
from framekb.ontology.errors import FramekbError
from framekb.ontology.vocabulary import BASE

DEFAULT_GRAPH = f"{BASE}graph"
NODE = f"<{BASE}copy>"
STARTED, FINISHED, BASE_IRI, FORMAT = (
    f"<{BASE}copy#{name}>" for name in ("started", "finished", "base", "format")
)


class Record(Struct, frozen=True):
    """Each has one value at most, unless a run died between adding one and removing another."""

    started: frozenset[str]
    """The bookmarks of runs that have not finished."""
    finished: frozenset[str]
    """The bookmark up to which the copy has every change."""
    bases: frozenset[str]
    formats: frozenset[str]


def read(server: Server, graph: str) -> Record:
    pattern = f"{{ GRAPH <{graph}> {{ {NODE} ?p ?o }} }}"
    rows = all_rows(server, Select(["p", "o"], "?p ?o", pattern))
    return Record(
        *(
            frozenset(value.value for name, value in rows if value and str(name) == predicate)
            for predicate in (STARTED, FINISHED, BASE_IRI, FORMAT)
        )
    )


def graph_name(iri: str) -> str:
    try:
        return ox.NamedNode(iri).value
    except ValueError as error:
        raise FramekbError(
            f"the graph's name {iri!r} is not an IRI ({error}); give one like {DEFAULT_GRAPH}"
        ) from None
