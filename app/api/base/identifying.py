"""Editors' decisions on who is who."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

from framekb.api.base.asking import Asking
from framekb.api.base.curating import Curating, Signed, sign
from framekb.kb.decisions import entity_actions
from framekb.kb.decisions.records import Decision

if TYPE_CHECKING:
    from framekb.kb.coverage import Coverage


class Identifying(Asking, Curating):
    """An entity is given by its name, or by any id that it ever had."""

    def merge(self, one: str, other: str, **signed: Unpack[Signed]) -> Decision:
        """Make one entity of two. The better reported keeps its id, and the other's leads to it."""
        with self._deciding() as store:
            return sign(store, *entity_actions.merge(store, one, other), signed)

    def split(
        self,
        entity: str,
        articles: str | Iterable[str] = (),
        *,
        name: str = "",
        **signed: Unpack[Signed],
    ) -> Decision:
        """Make a new entity of the mentions in some articles, or of those under one spelling."""
        ids = list(dict.fromkeys([articles] if isinstance(articles, str) else articles))
        with self._deciding() as store:
            return sign(store, *entity_actions.split(store, entity, ids, name), signed)

    def keep_apart(self, one: str, other: str, **signed: Unpack[Signed]) -> Decision:
        """Say that two entities are two, whatever later articles suggest."""
        with self._deciding() as store:
            return sign(store, *entity_actions.keep_apart(store, one, other), signed)

    def rename(self, entity: str, name: str, **signed: Unpack[Signed]) -> Decision:
        """Give an entity its name. Those that articles use stay as its aliases."""
        with self._deciding() as store:
            return sign(store, *entity_actions.rename(store, entity, name), signed)

    def set_link(self, entity: str, link: str | None, **signed: Unpack[Signed]) -> Decision:
        """Link an entity to Q42, say, in place of any link of that kind. None clears them all."""
        with self._deciding() as store:
            return sign(store, *entity_actions.set_link(store, entity, link), signed)

    def articles_of(self, entity: str, *, limit: int = 20, offset: int = 0) -> "list[Coverage]":
        """The articles that mention it, the last stored first, each with a sentence."""
        from framekb.kb.coverage import articles_of
        from framekb.kb.search.lookup import find_entity

        with self._asking(limit=limit, offset=offset) as store:
            return articles_of(store, find_entity(store, entity).id or "", limit, offset)
