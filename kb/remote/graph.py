"""Changing one named graph on a server, in requests that are small enough for it."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from pyoxigraph import NamedNode, Quad

from framekb.kb.remote import record
from framekb.kb.remote.paging import Select, all_rows, count
from framekb.kb.remote.server import RefusedError, Server
from framekb.ontology.errors import FramekbError

# Virtuoso compiles an update to SQL of at most 10,000 lines. Proxies often stop at 1 MB.
TRIPLES_A_REQUEST, BYTES_A_REQUEST = 500, 250_000
DELETED_A_REQUEST = 10_000

_ESCAPE = re.compile(r"\\\\[uU]|\\.")


class NamedGraph:
    """Every update names this graph, and no other."""

    def __init__(self, server: Server, iri: str) -> None:
        self.server, self.iri = server, record.graph_name(iri)
        self._most = TRIPLES_A_REQUEST

    def __str__(self) -> str:
        return f"<{self.iri}> at {self.server.name}"

    def insert(self, quads: Iterable[Quad]) -> None:
        batch: list[Quad] = []
        size = 0
        for quad in quads:
            batch.append(quad)
            size += len(str(quad.object).encode())
            if len(batch) >= self._most or size >= BYTES_A_REQUEST:
                self._insert(batch)
                batch, size = [], 0
        if batch:
            self._insert(batch)

    def delete(self, pattern: str, triple: str = "?s ?p ?o", prologue: str = "") -> None:
        """Remove `triple` for each match of `pattern`, until none is left.

        A server's cap on rows may cut a deletion short too, with no error.
        """
        matches = self._matches(pattern, prologue)
        left = count(self.server, matches)
        while left:
            for _ in range(0, left, DELETED_A_REQUEST):
                self.server.update(
                    f"{prologue} DELETE {{ GRAPH <{self.iri}> {{ {triple} }} }} WHERE"
                    f" {{ {{ SELECT * {matches.rest} LIMIT {DELETED_A_REQUEST} }} }}"
                )
            before, left = left, count(self.server, matches)
            if left >= before:
                raise self._unchanged()

    def subjects(self, pattern: str, prologue: str) -> list[str]:
        """The IRIs that `?s` stands for, as they are written in SPARQL."""
        select = Select(["s"], "DISTINCT ?s", self._matches(pattern).rest, prologue)
        return [str(s) for (s,) in all_rows(self.server, select) if isinstance(s, NamedNode)]

    def size(self) -> int:
        return count(self.server, self._matches("?s ?p ?o"))

    def read_record(self) -> record.Record:
        return record.read(self.server, self.iri)

    def rewrite(self, old: record.Record, new: record.Record) -> None:
        """New values go in before old ones come out, so that the graph never lacks an owner."""
        self.insert(new.quads() - old.quads())
        if outdated := old.quads() - new.quads():
            self._send("DELETE", outdated)
        if self.read_record() != new:
            raise self._unchanged()

    def _matches(self, pattern: str, prologue: str = "") -> Select:
        return Select([], "*", f"{{ GRAPH <{self.iri}> {{ {pattern} }} }}", prologue)

    def _insert(self, batch: list[Quad]) -> None:
        try:
            self._send("INSERT", batch)
        except RefusedError as error:
            if error.status != 413 or len(batch) == 1:
                raise
            self._most = len(batch) // 2
            self.insert(batch)

    def _send(self, verb: str, quads: Iterable[Quad]) -> None:
        self.server.update(f"{verb} DATA {{ GRAPH <{self.iri}> {{\n{''.join(_lines(quads))}}} }}")

    def _unchanged(self) -> FramekbError:
        return FramekbError(
            f"the server took an update, but {self} does not show it; check that --update-url "
            "belongs to the same dataset, and that nothing else is writing to this graph"
        )


def _lines(quads: Iterable[Quad]) -> Iterator[str]:
    for subject, own in groupby(quads, lambda quad: quad.subject):
        line = f"{subject} {' ; '.join(f'{quad.predicate} {quad.object}' for quad in own)} .\n"
        yield _ESCAPE.sub(_unambiguous, line)


def _unambiguous(escape: re.Match[str]) -> str:
    """A server may expand \\u before it parses, so a u after a text's own backslash is escaped."""
    text = escape[0]
    return f"\\\\\\U{ord(text[2]):08X}" if len(text) == 3 else text
