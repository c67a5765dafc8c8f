"""The table of decisions. Rows are added and superseded, and never removed."""

from collections.abc import Iterator
from datetime import UTC, datetime

from msgspec import json

from framekb.kb.decisions.records import Action, Decision, Signature
from framekb.kb.identity.pins import IS_FOUND
from framekb.kb.store import Store
from framekb.ontology.errors import FramekbError, NotFoundError

_UNMATCHED = (
    "SELECT NOT max(v.kind != 'promote'"
    " AND EXISTS (SELECT 1 FROM assertions WHERE id = v.assertion)"
    " OR EXISTS (SELECT 1 FROM additions WHERE decision = d.id AND grounded)"
    " OR EXISTS (SELECT 1 FROM rulings WHERE assertion = v.assertion))"
    " FROM verdicts v WHERE v.decision = d.id"
)
_UNPINNED = (
    f"SELECT 1 FROM pins p WHERE p.decision = d.id GROUP BY party HAVING NOT max({IS_FOUND})"
)
_UNFIXED = (
    "SELECT 1 FROM fixes f LEFT JOIN articles a ON a.id = f.article"
    " WHERE f.decision = d.id AND NOT (f.applied AND a.key IS NOT NULL)"
)
_FACT = (
    "SELECT a.id FROM verdicts v CROSS JOIN assertions a ON a.id = v.assertion"
    " WHERE v.decision = d.id AND v.kind = 'approve' ORDER BY v.day DESC, a.sources DESC, a.id"
)
_LISTED = (
    "SELECT id, json_extract(action, '$.kind'), summary, who, why, made, CASE"
    f" WHEN undone_by THEN 'undone' WHEN EXISTS ({_UNPINNED}) THEN 'unmatched'"
    f" WHEN EXISTS ({_UNFIXED}) THEN 'unmatched'"
    f" WHEN ({_UNMATCHED}) THEN 'unmatched' ELSE 'in force' END"
    f" AS state, ({_FACT}) FROM decisions d"
)
_LARGEST_ID = 2**63 - 1


def record(store: Store, action: Action, summary: str, signature: Signature) -> int:
    if not signature.by.strip():
        raise FramekbError("a decision needs the name of who makes it")
    made = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    row = [json.encode(action).decode(), summary, signature.by, signature.why, made]
    query = "INSERT INTO decisions (action, summary, who, why, made) VALUES (?, ?, ?, ?, ?)"
    return int(store.db.execute(f"{query} RETURNING id", row).fetchone()[0])


def reword(store: Store, decision: int, summary: str) -> Decision:
    """In the transaction that records it, where only its outcome gives the words."""
    store.db.execute("UPDATE decisions SET summary = ? WHERE id = ?", [summary, decision])
    return get(store, decision)


def latest(store: Store) -> int:
    return int(store.db.execute("SELECT coalesce(max(id), 0) FROM decisions").fetchone()[0])


def action_of(store: Store, decision: int) -> Action:
    [text] = store.db.execute("SELECT action FROM decisions WHERE id = ?", [decision]).fetchone()
    action: Action = json.decode(text, type=Action)
    return action


def get(store: Store, decision: int) -> Decision:
    if 0 < decision <= _LARGEST_ID and (row := store.row(f"{_LISTED} WHERE id = ?", decision)):
        return Decision(*row)
    raise NotFoundError(f"there is no decision {decision}; `framekb decisions` lists them")


def listed(store: Store, state: str = "", limit: int = -1, offset: int = 0) -> Iterator[Decision]:
    """The latest first."""
    query = f"{_LISTED} WHERE :state IN ('', state) ORDER BY id DESC LIMIT :limit OFFSET :offset"
    page = {"state": state, "limit": min(limit, _LARGEST_ID), "offset": min(offset, _LARGEST_ID)}
    return (Decision(*row) for row in store.db.execute(query, page))
