"""Frames, and how the articles or a new text use them."""

from typing import TYPE_CHECKING

from framekb.api.base.asking import Asking
from framekb.api.inputs import Text

if TYPE_CHECKING:
    from framekb.api.frame_catalogue import Catalogue, FrameDescription, FrameList
    from framekb.api.previewing import Preview
    from framekb.queries.frame_uses import FrameUse, FrameUses


class Browsing(Asking):
    """Counts and instances come from the RDF view, so during a build they may lag."""

    def frames(
        self, text: str = "", *, used: bool = False, limit: int = 50, offset: int = 0
    ) -> "FrameList":
        """The frames with `text` in their name, or as a word in any language, or as a role.

        With `used`, only those that have an instance here.
        """
        from framekb.api.frame_catalogue import FrameList

        catalogue, uses = self._frames(limit=limit, offset=offset)
        found = catalogue.search(text, uses, used=used)
        return FrameList(len(found), found[offset : offset + limit])

    def frame(self, name: str) -> "FrameDescription":
        """Its place among frames, its roles and its words, with how often each is used here."""
        catalogue, uses = self._frames()
        catalogue.require(name, uses)
        return catalogue.describe(name, uses)

    def frame_instances(
        self, name: str, *, claims: bool = False, word: str = "", limit: int = 20, offset: int = 0
    ) -> "list[FrameUse]":
        """Those that are asserted, or else the `claims`, the latest first. `word` is a lemma."""
        catalogue, uses = self._frames(limit=limit, offset=offset)
        catalogue.require(name, uses)
        return uses.latest(name, claims=claims, word=word, limit=limit, offset=offset)

    def preview(self, text: Text, *, lang: str = "") -> "Preview":
        """What `annotated_text` and `novel_text` give, from one parse. Nothing is stored."""
        from framekb.api.previewing import one_text, preview_whole

        article, report = one_text(text, self._report)
        return preview_whole(self.folder, article, lang, report)

    def _frames(self, **counts: int) -> "tuple[Catalogue, FrameUses]":
        from framekb.api.frame_catalogue import catalogue
        from framekb.api.models import remembered_parser
        from framekb.queries.frame_uses import FrameUses

        with self._asking(**counts) as store:
            parser = remembered_parser(store, None)
            [instances] = store.db.execute("SELECT total(instances) FROM articles").fetchone()
        return catalogue(parser.model, parser.name), FrameUses(self._snapshot(), int(instances))
