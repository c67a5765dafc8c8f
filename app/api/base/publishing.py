"""Keeping a copy in a SQL database or on a SPARQL server."""

from typing import TYPE_CHECKING

from framekb.api.base.folder import Folder
from framekb.kb.store import open_store

if TYPE_CHECKING:
    from framekb.kb.publishing.copies import Published


class Publishing(Folder):
    def publish(self, url: str, *, prefix: str | None = None, replace: bool = False) -> "Published":
        """Bring the copy at `url` up to date: PostgreSQL, SQLite or, by HTTP, a SPARQL server.

        `prefix` begins the names of a SQL copy's tables. With `replace` the copy is made anew,
        even if it is another knowledge base's. Credentials come from the environment.
        """
        with open_store(self.folder) as store:
            if url.lower().startswith(("http://", "https://")):
                from framekb.queries.graph_publishing import publish_graph

                return publish_graph(store, url, replace=replace)

            from framekb.kb.publishing.database import publish_tables

            return publish_tables(store, url, prefix=prefix, replace=replace)
