"""Asking a SPARQL server as one asks a knowledge base."""

from contextlib import AbstractContextManager
from functools import cache

from framekb.api.base.querying import Answering
from framekb.kb.export.base import checked_base, prefixes
from framekb.ontology.errors import Report, warn
from framekb.ontology.vocabulary import PREFIXES
from framekb.queries import remote
from framekb.queries.names import GraphNames, Run
from framekb.queries.parameters import Names
from framekb.queries.runner import Answer


class Endpoint(Answering):
    """A server with a published or exported copy of the graph. It is only read.

    `graph` is the named graph to ask. `base` is the copy's base IRI, which need be given only for
    an export that was loaded there: `publish` records its own.
    """

    def __init__(
        self, url: str, graph: str | None = None, base: str = "", report: Report = warn
    ) -> None:
        # A named query takes several requests, and each would bring the same notice.
        self._server, self._report = remote.Endpoint(url, graph, cache(report)), report
        self._prologue = "".join(
            f"PREFIX {prefix}: <{iri}> "
            for prefix, iri in prefixes(checked_base(base)).items()
            if iri != PREFIXES[prefix]
        )

    def _run(self, sparql: str, timeout: float) -> AbstractContextManager[Answer]:
        return self._server.query(self._prologue + sparql, timeout)

    def _names(self, run: Run) -> Names:
        return GraphNames(run, self._report)
