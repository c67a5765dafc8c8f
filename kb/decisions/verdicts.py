"""Which assertions each decision on a fact or a claim means, as entities merge and split.

A row of `verdicts` approves, rejects, promotes or edits away one assertion. A promotion, an edit
and an addition also approve the fact that they make.
"""

from collections.abc import Iterator

from msgspec import json, msgpack

from framekb.kb.decisions import anchors, parties
from framekb.kb.decisions.records import Entry, Promote, Stating, Verdict
from framekb.kb.decisions.wordings import SUPPORT, meant
from framekb.kb.facts.records import Assertion
from framekb.kb.facts.relations import relations_of
from framekb.kb.search.lookup import by_id
from framekb.kb.store import Store

_Row = tuple[str, str, str | None, str]
"""An assertion's id, the verdict, and its year and day as the table `evidence` has them."""


def enforce(store: Store, decision: int, verdict: Verdict) -> None:
    """Record the assertions that a verdict means now. `merge` does the rest."""
    made: list[Assertion] = []
    if isinstance(verdict, Stating):
        entry = verdict.entry
        *judged, own = meant(store, decision, [*verdict.wordings, entry.wording], entry.rests_on)
        # A year is not wrong because a day in it was.
        judged, made = [other for other in judged if not other.covers(own)], [own]
        _state(store, decision, entry, own)
    else:
        judged = meant(store, decision, verdict.wordings)
    if isinstance(verdict, Promote):
        made = [own.as_fact() for own in judged]
    kinds = dict.fromkeys(judged, verdict.kind) | dict.fromkeys(made, "approve")
    _mean(store, decision, {(own.id, kind, own.year, own.day) for own, kind in kinds.items()})


def lift(store: Store, decision: int) -> None:
    _mean(store, decision, set())
    parties.hold(store, decision, ())
    for table in ("additions", "newcomers"):
        store.db.execute(f"DELETE FROM {table} WHERE decision = ?", [decision])


def moved(store: Store) -> list[int]:
    """The decisions that may mean something else than when they were last enforced."""
    rows = store.db.execute(
        "SELECT decision FROM additions"
        " WHERE fits != (relation IN (SELECT value FROM json_each(?)))",
        [json.encode(list(relations_of(store))).decode()],
    )
    return [*parties.moved(store), *(decision for (decision,) in rows)]


def _state(store: Store, decision: int, entry: Entry, own: Assertion) -> None:
    fits = (
        own.relation in relations_of(store)
        and own.subject != own.object
        and all(by_id(store, entity) for entity in own.entities)
    )
    grounded = not entry.rests_on or any(
        anchors.Text(store, anchor.article).has_sentence(anchor) for anchor in entry.rests_on
    )
    stated = msgpack.encode((own, entry.tenure))
    row = (decision, own.id, own.relation, own.year, own.day, stated, fits, fits and grounded)
    if row != tuple(store.row("SELECT * FROM additions WHERE decision = ?", decision) or ()):
        store.db.execute("REPLACE INTO additions VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        parties.hold(store, decision, own.entities)
        _revisit(store, list(_rows(store, decision)))


def _rows(store: Store, decision: int) -> Iterator[_Row]:
    query = "SELECT assertion, kind, year, day FROM verdicts WHERE decision = ?"
    return store.db.execute(query, [decision])


def _mean(store: Store, decision: int, rows: set[_Row]) -> None:
    if (before := set(_rows(store, decision))) != rows:
        store.db.execute("DELETE FROM verdicts WHERE decision = ?", [decision])
        store.db.executemany(
            "INSERT INTO verdicts VALUES (?, ?, ?, ?, ?)", [(decision, *row) for row in rows]
        )
        _revisit(store, sorted(before | rows, key=str))


def _revisit(store: Store, rows: list[_Row]) -> None:
    """Have these assertions summed up again, and the articles that they bear on read again."""
    db, mark = store.db, "REPLACE INTO changes (kind, id) SELECT DISTINCT 'article',"
    overruled = "FROM rulings r JOIN articles a ON a.key = r.article WHERE r.assertion = ?"
    for own, _, year, day in rows:
        db.execute("INSERT OR IGNORE INTO unsummed VALUES (?, ?)", [own, year])
        db.execute(f"{mark} a.id {overruled}", [own])
        if not store.row("SELECT 1 FROM verdicts WHERE assertion = ? AND kind != 'approve'", own):
            continue
        if year:  # its evidence may have been merged into a finer date
            db.execute(f"{mark} article FROM evidence WHERE year = ? AND day = ?", [year, day])
        else:
            db.execute(f"{mark} e.article {SUPPORT}", [own])


def verdict_on(store: Store, assertion_id: str) -> str:
    """The kind of the latest decision on it, if there is one."""
    query = "SELECT kind FROM verdicts WHERE assertion = ? ORDER BY decision DESC LIMIT 1"
    return row[0] if (row := store.db.execute(query, [assertion_id]).fetchone()) else ""
