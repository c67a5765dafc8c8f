"""Enforcing and lifting decisions on entities. What they do to groups is in identity/replay.py."""

from collections.abc import Container

from msgspec import Struct, msgpack
from msgspec.structs import replace

from framekb.kb import articles
from framekb.kb.decisions import log
from framekb.kb.decisions.records import Anchor, Merge, OnEntities, Split
from framekb.kb.entities import resolve
from framekb.kb.identity.ledger import Ledger
from framekb.kb.identity.pins import IS_FOUND, newcomer_marks
from framekb.kb.identity.records import Identity
from framekb.kb.identity.register import identity_row
from framekb.kb.store import Store


class _Found(Struct, frozen=True):
    """An anchor that is still there."""

    party: int
    anchor: Anchor
    referent: int


def enforce(store: Store, decision: int, action: OnEntities) -> None:
    rows = (
        (decision, party, number, anchor.article)
        for party, own in enumerate(action.parties)
        for number, anchor in enumerate(own.anchors)
    )
    store.db.executemany("INSERT INTO pins VALUES (?, ?, ?, ?, NULL)", rows)
    _mark_again(store, action)
    keeping = {Merge: [0], Split: [1]}.get(type(action), [0, 1])
    _resolve(store, _found(store, decision, action), keeping)


def lift(store: Store, decision: int, action: OnEntities) -> None:
    found = _as_unmerged(store, decision, _found(store, decision, action))
    before = [_identity(store, own)[1] for own in found]
    store.db.execute("DELETE FROM pins WHERE decision = ?", [decision])
    _mark_again(store, action)
    _resolve(store, found, [1] if isinstance(action, Split) else [0, 1])
    # Referents of two entities can fall back into one identity, which remembers only one of them.
    ledger = Ledger(store)
    for left, own in zip(before, found, strict=True):
        ledger.note_move(left, _identity(store, own)[1])
    ledger.redirect()
    for party in action.parties if isinstance(action, Merge) else ():
        for old in party.absorbed:
            store.db.execute(
                "UPDATE entities SET redirect = :to WHERE id = :old AND NOT mentioned"
                " AND EXISTS (SELECT 1 FROM entities WHERE id = :to AND mentioned)",
                {"old": old, "to": party.entity},
            )
            store.mark("entity", old)


def _as_unmerged(store: Store, decision: int, found: list[_Found]) -> list[_Found]:
    """With the ids that the anchors had before any earlier merge that has been undone since."""
    query = (
        "SELECT id FROM decisions WHERE id < ?1 AND undone_by > ?1"
        " AND json_extract(action, '$.kind') = 'merge' ORDER BY id DESC"
    )
    earlier = [log.action_of(store, own) for (own,) in store.db.execute(query, [decision])]
    parties = (party for own in earlier if isinstance(own, Merge) for party in own.parties)
    had = {replace(own, entity=""): own for party in parties for own in party.anchors}
    return [
        replace(own, anchor=had.get(replace(own.anchor, entity=""), own.anchor)) for own in found
    ]


def _mark_again(store: Store, action: OnEntities) -> None:
    anchors = [anchor for party in action.parties for anchor in party.anchors]
    for article_id in dict.fromkeys(anchor.article for anchor in anchors):
        if articles.version_of(store, article_id):
            articles.relink(store, article_id)
    for placeholder in {anchor.sentence for anchor in anchors if not anchor.article}:
        _mark_newcomer(store, placeholder)


def _mark_newcomer(store: Store, placeholder: str) -> None:
    """What `relink` does for an article, for an entity that an editor's fact brought in."""
    db, marks = store.db, tuple(sorted(newcomer_marks(store, placeholder)))
    query = "DELETE FROM newcomers WHERE placeholder = ? RETURNING decision, identity, entity"
    for decision, key, entity in db.execute(query, [placeholder]).fetchall():
        [packed] = db.execute("SELECT identity FROM identities WHERE key = ?", [key]).fetchone()
        identity = replace(msgpack.decode(packed, type=Identity), marks=marks)
        row = identity_row(store, identity, placeholder)
        db.execute("UPDATE identities SET formerly = ? WHERE key = ?", [entity, row])
        db.execute(
            "INSERT INTO newcomers VALUES (?, ?, ?, ?)", [decision, placeholder, row, entity]
        )


def _found(store: Store, decision: int, action: OnEntities) -> list[_Found]:
    query = f"SELECT party, anchor, referent FROM pins p WHERE decision = ? AND {IS_FOUND}"
    return [
        _Found(party, action.parties[party].anchors[number], referent)
        for party, number, referent in store.db.execute(query, [decision])
    ]


def _identity(store: Store, own: _Found) -> tuple[int, str]:
    """Its identity's row and its entity, as they are now."""
    if own.anchor.article:
        source = "articles a JOIN referents r ON r.article = a.key", "a.id = ? AND r.number = ?"
    else:
        source = "newcomers r", "r.placeholder = ? AND r.decision = ?"
    key, entity = store.db.execute(
        "SELECT i.key, i.entity FROM {} JOIN identities i ON i.key = r.identity WHERE {}".format(
            *source
        ),
        [own.anchor.article or own.anchor.sentence, own.referent],
    ).fetchone()
    return key, entity


def _resolve(store: Store, found: list[_Found], keeping: Container[int]) -> None:
    """Regroup, with the parties in `keeping` laying claim to the ids that they had."""
    claiming = (own for own in found if own.party in keeping)
    resolve(store, {_identity(store, own)[0]: own.anchor.entity for own in claiming})
    # The review queue looks again at what the journal names, whether or not anything moved.
    for entity in {_identity(store, own)[1] for own in found}:
        store.mark("entity", entity)
