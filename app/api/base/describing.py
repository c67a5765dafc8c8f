"""The OWL ontology, with a knowledge base's relations and a slice of its graph."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Unpack

from framekb.api.base.folder import Folder
from framekb.api.inputs import PathLike
from framekb.kb.facts.listing import Filters
from framekb.kb.facts.relations import relations_of
from framekb.kb.store import open_store
from framekb.ontology.relations import Relations

if TYPE_CHECKING:
    import owlready2
    from pyoxigraph import Quad

    from framekb.api.ontology import Document, Frames, Output


class Describing(Folder):
    def ontology(
        self,
        frames: "Frames" = "all",
        *,
        framenet: PathLike | None = None,
        base: str = "",
        **filters: Unpack[Filters],
    ) -> "owlready2.Ontology":
        """As `framekb.load_ontology`, with what passes the filters and is of any named frames."""
        from framekb.api.ontology import Document

        document = Document(frames, framenet, base, self._report, with_graph=True)
        with self._slice(document, filters) as (relations, graph):
            return document.load(relations, graph)

    def write_ontology(
        self,
        output: "Output",
        frames: "Frames" = "all",
        *,
        format: str | None = None,
        framenet: PathLike | None = None,
        base: str = "",
        **filters: Unpack[Filters],
    ) -> None:
        """Write the same to a binary stream, or to a path, whose suffix may give the format."""
        from framekb.api.ontology import Document

        document = Document(frames, framenet, base, self._report, with_graph=True)
        with self._slice(document, filters) as (relations, graph):
            document.write(output, format, relations, graph, outside=self.folder)

    @contextmanager
    def _slice(
        self, document: "Document", filters: Filters
    ) -> Iterator[tuple[Relations, Iterator["Quad"]]]:
        from framekb.kb.export.selection import Selection, select

        snapshot, selection = self._snapshot(), Selection(frames=document.only, **filters)
        with open_store(self.folder) as store, store.reading():
            yield relations_of(store), select(store, snapshot, selection)
