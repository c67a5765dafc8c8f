"""Enforcing and lifting decisions on entities. What they do to groups is in identity/replay.py."""

from collections.abc import Container

from framekb.kb import articles
from framekb.kb.decisions.records import Merge, OnEntities, Split
from framekb.kb.entities import resolve
from framekb.kb.store import Store

_FOUND = (
    "FROM pins p CROSS JOIN articles a ON a.id = p.article CROSS JOIN referents r"
    " ON r.article = a.key AND r.number = p.referent WHERE p.decision = ?"
)


def enforce(store: Store, decision: int, action: OnEntities) -> None:
    rows = (
        (decision, party, number, anchor.article)
        for party, own in enumerate(action.parties)
        for number, anchor in enumerate(own.anchors)
    )
    store.db.executemany("INSERT INTO pins VALUES (?, ?, ?, ?, NULL)", rows)
    _mark_again(store, action)
    keeping = {Merge: [0], Split: [1]}.get(type(action), [0, 1])
    _resolve(store, action, _found(store, decision, keeping))


def lift(store: Store, decision: int, action: OnEntities) -> None:
    found = _found(store, decision, [1] if isinstance(action, Split) else [0, 1])
    store.db.execute("DELETE FROM pins WHERE decision = ?", [decision])
    _mark_again(store, action)
    _resolve(store, action, found)
    for party in action.parties if isinstance(action, Merge) else ():
        for old in party.absorbed:
            store.db.execute(
                "UPDATE entities SET redirect = :to WHERE id = :old AND NOT mentioned"
                " AND EXISTS (SELECT 1 FROM entities WHERE id = :to AND mentioned)",
                {"old": old, "to": party.entity},
            )
            store.mark("entity", old)


def _mark_again(store: Store, action: OnEntities) -> None:
    for article_id in dict.fromkeys(a.article for own in action.parties for a in own.anchors):
        if articles.version_of(store, article_id):
            articles.relink(store, article_id)


def _found(store: Store, decision: int, parties: Container[int]) -> list[tuple[int, int, int]]:
    """The party, the article's row and the referent of each anchor that is still there."""
    rows = store.db.execute(f"SELECT p.party, r.article, r.number {_FOUND}", [decision])
    return [row for row in rows if row[0] in parties]


def _resolve(store: Store, action: OnEntities, found: list[tuple[int, int, int]]) -> None:
    """Regroup, with the referents `found` laying claim to the ids that they had."""
    query = "SELECT identity FROM referents WHERE article = ? AND number = ?"
    claims = {
        store.db.execute(query, referent).fetchone()[0]: action.parties[party].entity
        for party, *referent in found
    }
    resolve(store, claims)
    # The review queue looks again at what the journal names, whether or not anything moved.
    for key in claims:
        [entity] = store.db.execute("SELECT entity FROM identities WHERE key = ?", [key]).fetchone()
        store.mark("entity", entity)
