"""The review queue."""

from typing import TYPE_CHECKING, Unpack, get_args

from framekb.api.base.asking import Asking
from framekb.api.base.curating import Curating, Signed, sign
from framekb.kb.decisions.records import Decision, Dismiss
from framekb.kb.store import open_store
from framekb.ontology.errors import FramekbError, require_choice

if TYPE_CHECKING:
    from framekb.kb.review.records import ItemKind, Queue


class Reviewing(Asking, Curating):
    def review(
        self, kind: "ItemKind | None" = None, *, limit: int = 20, offset: int = 0
    ) -> "Queue":
        """Conflicts, doubtful merges and harmful facts with one source, that nobody has settled."""
        from framekb.kb.review import agenda, items
        from framekb.kb.review.records import ItemKind

        if kind is not None:
            require_choice("kind", kind, get_args(ItemKind))
        with self._asking(limit=limit, offset=offset) as store:
            now = agenda.look(store)
            queue = items.page(store, now, kind, limit, offset)
        with open_store(self.folder) as store:
            agenda.keep(store, now)
        return queue

    def dismiss(self, item: str, **signed: Unpack[Signed]) -> Decision:
        """Say that an item of the queue, given by its id, is fine as it is. No fact changes."""
        from framekb.kb.review import agenda, items

        with self._asking() as store:
            leads = items.open_leads(store, agenda.look(store))
            if not (lead := next((own for own in leads if own.id == item), None)):
                raise FramekbError(f"the queue has no item {item!r}; `framekb queue` lists them")
            summary = items.item(store, lead).message
        with self._deciding() as store:
            return sign(store, Dismiss(item), summary, signed)
