"""Asking in SPARQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from framekb.api.base.folder import Folder
from framekb.queries.runner import Answer, run_query

if TYPE_CHECKING:
    import rdflib.query

TIMEOUT = 30.0


class Querying(Folder):
    def query(self, sparql: str, *, timeout: float = TIMEOUT) -> "rdflib.query.Result":
        """Run SELECT, ASK, CONSTRUCT or DESCRIBE. The graph's prefixes are predeclared."""
        from framekb.queries.results import to_result

        with self.stream(sparql, timeout=timeout) as answer:
            return to_result(answer)

    @contextmanager
    def stream(self, sparql: str, *, timeout: float = TIMEOUT) -> Iterator[Answer]:
        """As `query`, but with pyoxigraph's rows, read one at a time."""
        with run_query(self._snapshot(), sparql, timeout) as answer:
            yield answer

    def graph(self) -> "rdflib.Graph":
        """The whole graph as it is now, read-only and read from disk."""
        from framekb.kb.rdf.graph import open_graph

        return open_graph(self._snapshot())
