"""Tying a decision to the text, and finding whom that text stands for now."""

from framekb.kb import articles
from framekb.kb.decisions.records import Anchor
from framekb.kb.entities import entities_of
from framekb.kb.store import Store
from framekb.ontology.annotation import Span
from framekb.ontology.digest import digest
from framekb.ontology.extraction import Mention


class Text:
    """A stored article, if there is one with this id, as anchors see it."""

    def __init__(self, store: Store, article_id: str) -> None:
        stored = articles.as_extracted(store, article_id)
        self._id, self._entities = article_id, entities_of(store, article_id)
        self._sentences = stored[0].sentences if stored else ()
        self._mentions = sorted(stored[1].mentions if stored else (), key=_unnamed)

    def anchor(self, entity: str) -> Anchor:
        """The first naming of an entity that the article mentions."""
        return self._anchor(next(m for m in self._mentions if self._entities[m.referent] == entity))

    def locate(self, anchor: Anchor) -> str | None:
        """By its place in its sentence or, if that was rewritten, by its words alone."""
        now = [self._anchor(mention) for mention in self._mentions]
        in_place = [own for own in now if own.sentence == anchor.sentence]
        best = max(in_place, key=lambda own: _likeness(own.span, anchor.span), default=None)
        if best and _likeness(best.span, anchor.span) > 0:
            return best.entity
        bearers = {own.entity for own in now if own.words == anchor.words}
        return bearers.pop() if len(bearers) == 1 else None

    def _anchor(self, mention: Mention) -> Anchor:
        sentence, entity = self._sentences[mention.sentence], self._entities[mention.referent]
        words = sentence.at(mention.span)
        return Anchor(self._id, digest(sentence.text), mention.span, words, entity)


def _unnamed(mention: Mention) -> bool:
    return mention.kind != "name"


def _likeness(one: Span, other: Span) -> float:
    """What two spans share, as a part of what they cover."""
    shared = min(one[1], other[1]) - max(one[0], other[0])
    return shared / max(max(one[1], other[1]) - min(one[0], other[0]), 1)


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
            "INSERT OR IGNORE INTO anchors VALUES (?, ?, ?, ?)",
            [decision, anchor.article, entity, not found],
        )
    return entities


def moved(store: Store) -> list[int]:
    """The decisions whose anchors may stand for other entities than when they were last bound."""
    rows = store.db.execute(
        "SELECT decision FROM unmerged CROSS JOIN anchors USING (article) UNION"
        " SELECT decision FROM anchors CROSS JOIN entities ON id = entity"
        " WHERE lost AND redirect IS NOT NULL"
    )
    return [decision for (decision,) in rows]
