"""An article's frames, roles and entities."""

from typing import TYPE_CHECKING

from framekb.api.base.folder import Folder
from framekb.api.inputs import Text
from framekb.kb import articles
from framekb.kb.store import open_store
from framekb.ontology.errors import FramekbError

if TYPE_CHECKING:
    from framekb.queries.reading import Annotated


class Annotating(Folder):
    def annotated(self, article_id: str) -> "Annotated":
        """A stored article's text, with its frames, roles and mentions, and the facts it gives."""
        from framekb.kb.entities import entities_of
        from framekb.queries.reading import annotated

        with open_store(self.folder) as store, store.reading():
            if found := articles.get(store, article_id):
                return annotated(store, *found, entities_of(store, article_id), is_stored=True)
        raise FramekbError(f"{self.folder} has no article with the id {article_id!r}")

    def annotated_text(self, text: Text, *, lang: str = "") -> "Annotated":
        """The same for a string, a dict or an article, which is parsed and not stored."""
        from framekb.api.previewing import one_text, preview_annotation

        article, report = one_text(text, self._report)
        return preview_annotation(self.folder, article, lang, report)
