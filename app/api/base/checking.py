"""Looking for facts that cannot all be true."""

from typing import TYPE_CHECKING

from framekb.api.base.folder import Folder
from framekb.api.inputs import Paths, as_paths
from framekb.kb.facts.relations import relations_of
from framekb.kb.search.index import wanted
from framekb.kb.store import open_store
from framekb.ontology.errors import FramekbError

if TYPE_CHECKING:
    from framekb.kb.checking.findings import Finding


class Checking(Folder):
    def check(
        self, *, entity: str = "", shapes: Paths = (), reason: bool = False
    ) -> "list[Finding]":
        """What conflicts, the gravest first. `entity` is an id, or words of a name.

        `shapes` are Turtle files of further SHACL shapes. `reason` runs HermiT too, in Java.
        """
        from framekb.api.shapes_file import read_shapes
        from framekb.kb.checking import checker
        from framekb.kb.checking.validation import ShapeError

        paths = as_paths(shapes)
        own = read_shapes(paths) if paths else None
        snapshot = self._snapshot() if reason else None
        with self._settled() as store, store.reading():
            meant = wanted(store, entity) if entity else None
            if entity and not meant:
                raise FramekbError(f"no entity is named {entity!r}; try `framekb search`")
            try:
                return checker.check(store, meant, own, snapshot)
            except ShapeError as error:
                if not paths:
                    raise
                where = ", ".join(map(str, paths))
                raise FramekbError(f"{where}: a shape cannot be run: {error}") from error

    def shapes(self) -> str:
        """The built-in SHACL shapes as Turtle, with those of this knowledge base's relations."""
        from framekb.ontology.shapes import shapes_text

        with open_store(self.folder) as store:
            return shapes_text(relations_of(store))
