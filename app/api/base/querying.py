"""Asking in SPARQL, or by a query's name."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from functools import partial
from typing import TYPE_CHECKING

from framekb.api.base.folder import Folder
from framekb.api.inputs import PathLike
from framekb.queries.library import find_query
from framekb.queries.names import Run, StoreNames
from framekb.queries.parameters import Names, Value
from framekb.queries.runner import Answer, Limits, run_query
from framekb.queries.template import NamedQuery

if TYPE_CHECKING:
    import rdflib.query

TIMEOUT = 30.0

Query = PathLike | NamedQuery


class Answering(ABC):
    """What a knowledge base and a server's copy of one have in common."""

    def query(
        self,
        query: Query,
        /,
        *values: Value,
        timeout: float = TIMEOUT,
        queries: PathLike | None = None,
        **named: Value | None,
    ) -> "rdflib.query.Result":
        """Run a named query, a .rq file, or a SELECT, ASK, CONSTRUCT or DESCRIBE.

        Its parameters' values go by position or by name. `queries` is a folder of further named
        queries. The graph's prefixes are predeclared.
        """
        from framekb.queries.results import to_result

        with self.stream(query, *values, timeout=timeout, queries=queries, **named) as answer:
            return to_result(answer)

    def stream(
        self,
        query: Query,
        /,
        *values: Value,
        timeout: float = TIMEOUT,
        queries: PathLike | None = None,
        **named: Value | None,
    ) -> AbstractContextManager[Answer]:
        """As `query`, but with pyoxigraph's rows, read one at a time."""
        run = partial(self._run, timeout=timeout)
        return run(self.sparql(query, *values, timeout=timeout, queries=queries, **named))

    def sparql(
        self,
        query: Query,
        /,
        *values: Value,
        timeout: float = TIMEOUT,
        queries: PathLike | None = None,
        **named: Value | None,
    ) -> str:
        """The text that `query` would run, with the values in place."""
        found = query if isinstance(query, NamedQuery) else find_query(query, queries)
        return found.bound(self._names(partial(self._run, timeout=timeout)), values, named)

    @abstractmethod
    def _run(self, sparql: str, timeout: float) -> AbstractContextManager[Answer]: ...

    @abstractmethod
    def _names(self, run: Run) -> Names: ...


class Querying(Folder, Answering):
    def graph(self) -> "rdflib.Graph":
        """The whole graph as it is now, read-only and read from disk."""
        from framekb.kb.rdf.graph import open_graph

        return open_graph(self._snapshot())

    def _run(self, sparql: str, timeout: float) -> AbstractContextManager[Answer]:
        return run_query(self._snapshot(), sparql, Limits(seconds=timeout))

    def _names(self, run: Run) -> Names:
        return StoreNames(run, self.folder, self._report)
