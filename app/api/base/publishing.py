"""Keeping a copy in a SQL database or on a SPARQL server."""

from typing import TYPE_CHECKING

from framekb.api.base.folder import Folder
from framekb.ontology.errors import FramekbError

if TYPE_CHECKING:
    from framekb.kb.publishing.copies import Published


class Publishing(Folder):
    def publish(
        self,
        url: str,
        *,
        prefix: str | None = None,
        graph: str | None = None,
        base: str | None = None,
        update_url: str | None = None,
        timeout: float | None = None,
        replace: bool = False,
    ) -> "Published":
        """Bring the copy at `url` up to date: PostgreSQL, SQLite or, by HTTP, a SPARQL server.

        `prefix` begins the names of a SQL copy's tables. With `replace` the copy is made anew,
        even if it is another knowledge base's. Credentials come from the environment.

        On a SPARQL server, `graph` names the one graph that is written and `base` begins our IRIs.
        `update_url` is where it takes updates, if not at `url`. A request has `timeout` seconds.
        """
        with self._settled() as store:
            if url.lower().startswith(("http://", "https://")):
                from framekb.kb.publishing.graph.publisher import publish_graph

                if prefix is not None:
                    raise FramekbError("--prefix is for SQL tables; name a graph with --graph")
                return publish_graph(
                    store,
                    url,
                    graph=graph,
                    base=base,
                    update_url=update_url,
                    timeout=timeout,
                    replace=replace,
                )
            if (graph, base, update_url, timeout) != (None,) * 4:
                raise FramekbError(
                    "--graph, --base, --update-url and --timeout are for a SPARQL server, whose "
                    "address begins with http:// or https://"
                )

            from framekb.kb.publishing.database import publish_tables

            return publish_tables(store, url, prefix=prefix, replace=replace)
