"""What the desk's reading pages show besides a profile."""

from typing import TYPE_CHECKING

from framekb.api.base.asking import Asking

if TYPE_CHECKING:
    from framekb.kb.facts.listing import Claim, Fact
    from framekb.queries.overview import Overview
    from framekb.queries.role_sentences import RoleSentence
    from framekb.queries.verbalising import Said


class Surveying(Asking):
    def overview(self, *, limit: int = 10) -> "Overview":
        """Counts, the facts that were reported last, and who is reported most."""
        from framekb.queries.overview import overview

        with self._asking(limit=limit) as store:
            return overview(store, limit)

    def role_sentences(
        self, entity: str, frame: str, *, limit: int = 20, offset: int = 0
    ) -> "list[RoleSentence]":
        """The sentences in which an entity fills a role of one of the `news` frames."""
        from framekb.kb.search.lookup import find_entity
        from framekb.queries.role_sentences import role_sentences

        with self._asking(limit=limit, offset=offset) as store:
            return role_sentences(store, find_entity(store, entity).id or "", frame, limit, offset)

    def say(self, found: "Fact | Claim") -> "Said":
        """A fact or a claim in the words that a profile has for it."""
        from framekb.queries.telling import tell

        with self._asking() as store:
            return tell(store, found)
