"""Approving and rejecting: which assertions each verdict means as entities merge and split."""

from collections.abc import Iterator
from itertools import islice

from msgspec import msgpack
from msgspec.structs import replace

from framekb.kb.decisions import anchors
from framekb.kb.decisions.records import Verdict, Wording
from framekb.kb.facts.records import Assertion, Stated
from framekb.kb.facts.relations import mark_pair, relations_of
from framekb.kb.store import Store
from framekb.ontology.errors import FramekbError

_ARTICLES_ANCHORED = 50
_SUPPORT = (
    "FROM assertions a CROSS JOIN sources s ON s.assertion = a.key"
    " CROSS JOIN evidence e ON e.source = s.key WHERE a.id = ?"
)


def wordings_of(store: Store, assertion_id: str) -> tuple[Wording, ...]:
    """How some articles word an assertion: at least one for each date that was merged into it."""
    rows = store.db.execute(f"SELECT e.stated {_SUPPORT} ORDER BY e.key", [assertion_id])
    by_date: dict[Assertion, dict[str, None]] = {}
    for (packed,) in rows:
        stated = msgpack.decode(packed, type=Stated)
        by_date.setdefault(stated.assertion, {})[stated.evidence.article] = None
    if not by_date:
        raise FramekbError(
            f"there is no fact or claim with the id {assertion_id!r}; `framekb facts` lists them"
        )
    return tuple(
        Wording(assertion, tuple(map(anchors.Text(store, article).anchor, assertion.entities)))
        for assertion, stating in by_date.items()
        for article in islice(stating, _ARTICLES_ANCHORED)
    )


def enforce(store: Store, decision: int, verdict: Verdict) -> None:
    """Record the assertions that a verdict means now. `merge` does the rest."""
    _mean(store, decision, verdict.kind, {own.id for own in _meant(store, decision, verdict)})


def lift(store: Store, decision: int) -> None:
    _mean(store, decision, "", set())


def _meant(store: Store, decision: int, verdict: Verdict) -> Iterator[Assertion]:
    all_anchors = [anchor for wording in verdict.wordings for anchor in wording.anchors]
    entities, relations = iter(anchors.bind(store, decision, all_anchors)), relations_of(store)
    for wording in verdict.wordings:
        now, then = {own.entity: next(entities) for own in wording.anchors}, wording.assertion
        ends = {end: now.get(own := getattr(then, end), own) for end in Assertion.ENDS}
        yield replace(then, **ends).in_order(relations)


def _mean(store: Store, decision: int, kind: str, ids: set[str]) -> None:
    db = store.db
    query = "SELECT assertion FROM verdicts WHERE decision = ?"
    before = {own for (own,) in db.execute(query, [decision])}
    if before == ids:
        return
    db.execute("DELETE FROM verdicts WHERE decision = ?", [decision])
    db.executemany("INSERT INTO verdicts VALUES (?, ?, ?)", [(own, decision, kind) for own in ids])
    # Articles that this or an outvoted decision struck something from are read again.
    mark = "REPLACE INTO changes (kind, id) SELECT DISTINCT 'article',"
    struck = (
        f"{mark} a.id FROM rulings r JOIN articles a ON a.key = r.article WHERE r.assertion = ?"
    )
    for own in before ^ ids:
        db.execute(struck, [own])
        if verdict_on(store, own) == "reject":
            db.execute(f"{mark} e.article {_SUPPORT}", [own])
            # Its evidence may have been merged into a finer date.
            db.execute(f"{mark} article FROM anchors WHERE decision = ?", [decision])
        approved = verdict_on(store, own) == "approve"
        update = "UPDATE assertions SET approved = ? WHERE id = ? RETURNING subject, object"
        for ends in db.execute(update, [approved, own]).fetchall():
            store.mark("assertion", own)
            mark_pair(store, *ends)


def verdict_on(store: Store, assertion_id: str) -> str:
    """The kind of the latest decision on it, if there is one."""
    query = "SELECT kind FROM verdicts WHERE assertion = ? ORDER BY decision DESC LIMIT 1"
    return row[0] if (row := store.db.execute(query, [assertion_id]).fetchone()) else ""
