"""Running a user's SPARQL on a server, with the answer that the embedded store would give."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
import pyoxigraph as ox

from framekb.kb.export.base import checked_base, prefixes
from framekb.kb.remote import record
from framekb.kb.remote.paging import Select, all_rows
from framekb.kb.remote.results import Row, Term, ask
from framekb.kb.remote.server import Server, checked
from framekb.ontology.errors import Notice, Report, warn
from framekb.ontology.vocabulary import BASE, PREFIXES
from framekb.queries.outline import Outline
from framekb.queries.runner import Answer

_DESCRIBED_AT_ONCE = 200
_TRUTHS: dict[Term | None, Term] = {ox.Literal(n): ox.Literal(bool(n)) for n in (0, 1)}


class Endpoint:
    """A server's query service, which is only read.

    Without `graph`, queries see the graph that `publish` writes by default, or if the server has
    none such, its default graph. The prefixes follow the base that a graph was published with.
    """

    def __init__(self, url: str, graph: str | None = None, report: Report = warn) -> None:
        self._url, self._report = checked(url), report
        self._graph = None if graph is None else record.graph_name(graph)

    @contextmanager
    def query(self, sparql: str, timeout: float) -> Iterator[Answer]:
        """The whole answer or an error: never a part of one."""
        outline = Outline.of(sparql, PREFIXES)
        server = Server(self._url, timeout=timeout)
        server.deadline = time.monotonic() + timeout
        graph = None
        if self._graph or not outline.dataset:
            graph, base = self._graph_and_base(server)
            if base != BASE:
                outline = Outline.of(sparql, prefixes(base))
        yield _answer(server, outline, graph)

    def _graph_and_base(self, server: Server) -> tuple[str | None, str]:
        graph = self._graph or record.DEFAULT_GRAPH
        copy = record.read(server, graph)
        if copy.started - copy.finished:
            message = "publishing has not finished, so the answer may be incomplete"
            self._report(Notice(graph, message))
        if copy.started or copy.finished:
            return graph, checked_base(min(copy.base, default=BASE))
        if not ask(server, "ASK { ?s ?p ?o }", self._graph):
            which = f"the graph <{graph}>" if self._graph else "the default graph"
            self._report(Notice(server.name, f"{which} is empty; name another with --graph"))
        return self._graph, BASE


def _answer(server: Server, outline: Outline, graph: str | None) -> Answer:
    if outline.form == "ASK":
        found = ask(server, f"{outline.prologue}\nASK {outline.dataset} {outline.rest}", graph)
        return _parsed({"head": {}, "boolean": found})
    # Servers cap graphs too, and no query counts those. So they are made here, from rows.
    columns = outline.variables
    names = " ".join(f"?{column}" for column in columns)
    projection = outline.head if outline.form == "SELECT" else names or "*"
    select = Select(
        columns,
        projection,
        outline.rest,
        outline.prologue,
        outline.dataset,
        graph,
        outline.sorted_rest,
    )
    # Virtuoso gives the outcome of a test as an integer.
    rows = [
        tuple(
            _TRUTHS.get(term, term) if column in outline.truths else term
            for column, term in zip(columns, row, strict=True)
        )
        for row in all_rows(server, select)
    ]
    if outline.form == "SELECT":
        bindings = [
            {column: _json(term) for column, term in zip(columns, row, strict=True) if term}
            for row in rows
        ]
        return _parsed({"head": {"vars": columns}, "results": {"bindings": bindings}})
    if outline.form == "CONSTRUCT":
        triples = _constructed(outline, rows)
    else:
        triples = _described(server, select, outline, rows)
    text = "".join(f"{triple} .\n" for triple in dict.fromkeys(triples))
    return ox.parse(text, ox.RdfFormat.N_TRIPLES)


def _parsed(results: object) -> Answer:
    return ox.parse_query_results(msgspec.json.encode(results), ox.QueryResultsFormat.JSON)


def _json(term: Term) -> dict[str, str]:
    if not isinstance(term, ox.Literal):
        return {"type": "uri" if isinstance(term, ox.NamedNode) else "bnode", "value": term.value}
    kind = {"xml:lang": term.language} if term.language else {"datatype": term.datatype.value}
    return {"type": "literal", "value": term.value, **kind}


def _constructed(outline: Outline, rows: list[Row]) -> Iterator[str]:
    """The template, filled in by a store that holds the rows."""
    store, marker = ox.Store(), ox.NamedNode("urn:row")
    cells = [ox.NamedNode(f"urn:column:{number}") for number in range(len(outline.variables))]
    for row in rows:
        store.add(ox.Quad(node := ox.BlankNode(), marker, marker))
        store.extend(ox.Quad(node, c, term) for c, term in zip(cells, row, strict=True) if term)
    pattern = " ".join(
        f"OPTIONAL {{ ?framekb_row {cell} ?{column} }}"
        for cell, column in zip(cells, outline.variables, strict=True)
    )
    triples = store.query(
        f"{outline.prologue} CONSTRUCT {outline.head} {{ ?framekb_row {marker} [] {pattern} }}"
    )
    assert isinstance(triples, ox.QueryTriples)
    return map(str, triples)


def _described(server: Server, select: Select, outline: Outline, rows: list[Row]) -> Iterator[str]:
    """Each resource's own triples, whatever more the server would make of DESCRIBE."""
    found = [str(term) for row in rows for term in row if isinstance(term, ox.NamedNode)]
    resources = list(dict.fromkeys([*(outline.resources if rows else []), *found]))
    for start in range(0, len(resources), _DESCRIBED_AT_ONCE):
        values = " ".join(resources[start : start + _DESCRIBED_AT_ONCE])
        own = msgspec.structs.replace(
            select,
            columns=["s", "p", "o"],
            projection="?s ?p ?o",
            rest=f"{{ VALUES ?s {{ {values} }} ?s ?p ?o }}",
            sorted_rest="",
        )
        yield from (" ".join(map(str, row)) for row in all_rows(server, own))
