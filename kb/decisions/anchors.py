"""Tying a decision to the text, and finding whom that text stands for now."""

from framekb.kb import articles
from framekb.kb.decisions.passages import anchors_in, locate
from framekb.kb.decisions.records import Anchor
from framekb.kb.entities import entities_of
from framekb.kb.store import Store
from framekb.ontology.digest import digest


class Text:
    """A stored article, if there is one with this id, as anchors see it."""

    def __init__(self, store: Store, article_id: str) -> None:
        stored = articles.as_extracted(store, article_id)
        self._sentences = stored[0].sentences if stored else ()
        self._anchors = anchors_in(*stored, entities_of(store, article_id)) if stored else []

    def anchor(self, entity: str) -> Anchor:
        """The first naming of an entity that the article mentions."""
        return next(own for own in self._anchors if own.entity == entity)

    def locate(self, anchor: Anchor) -> str | None:
        return locate(anchor, self._anchors)

    def has_sentence(self, anchor: Anchor) -> bool:
        return any(digest(own.text) == anchor.sentence for own in self._sentences)


def bind(store: Store, decision: int, anchors: list[Anchor]) -> list[str]:
    """Each anchor's entity. One whose text is gone keeps its id, through any redirect."""
    store.db.execute("DELETE FROM anchors WHERE decision = ?", [decision])
    texts = {article: Text(store, article) for article in {own.article for own in anchors}}
    entities = []
    for anchor in anchors:
        found = texts[anchor.article].locate(anchor)
        query = "SELECT coalesce(redirect, id) FROM entities WHERE id = ?"
        kept = store.row(query, anchor.entity)
        entities.append(entity := found or (kept[0] if kept else anchor.entity))
        store.db.execute(
            "INSERT OR IGNORE INTO anchors VALUES (?, ?, ?, ?, ?)",
            [decision, anchor.article, entity, anchor.entity, not found],
        )
    return entities


def moved(store: Store) -> list[int]:
    """The decisions whose anchors may stand for other entities than when they were last bound."""
    rows = store.db.execute(
        "SELECT decision FROM unmerged CROSS JOIN anchors USING (article) UNION"
        " SELECT decision FROM anchors CROSS JOIN entities ON id = formerly"
        " WHERE lost AND entity != coalesce(redirect, id)"
    )
    return [decision for (decision,) in rows]
