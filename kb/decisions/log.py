"""The table of decisions. Rows are added and superseded, and never removed."""

from collections.abc import Iterator
from datetime import UTC, datetime

from msgspec import json

from framekb.kb.decisions.records import Action, Decision, Signature
from framekb.kb.store import Store
from framekb.ontology.errors import FramekbError

_UNMATCHED = (
    "SELECT NOT max(EXISTS (SELECT 1 FROM assertions WHERE id = v.assertion)"
    " OR EXISTS (SELECT 1 FROM rulings WHERE assertion = v.assertion))"
    " FROM verdicts v WHERE v.decision = d.id"
)
_UNPINNED = (
    "SELECT 1 FROM pins p LEFT JOIN articles a ON a.id = p.article WHERE p.decision = d.id"
    " GROUP BY p.party HAVING NOT count(a.key + p.referent)"
)
_LISTED = (
    "SELECT id, json_extract(action, '$.kind'), summary, who, why, made, CASE"
    f" WHEN undone_by THEN 'undone' WHEN EXISTS ({_UNPINNED}) THEN 'unmatched'"
    f" WHEN ({_UNMATCHED}) THEN 'unmatched' ELSE 'in force' END"
    " AS state FROM decisions d"
)
_LARGEST_ID = 2**63 - 1


def record(store: Store, action: Action, summary: str, signature: Signature) -> int:
    if not signature.by.strip():
        raise FramekbError("a decision needs the name of who makes it")
    made = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    row = [json.encode(action).decode(), summary, signature.by, signature.why, made]
    query = "INSERT INTO decisions (action, summary, who, why, made) VALUES (?, ?, ?, ?, ?)"
    return int(store.db.execute(f"{query} RETURNING id", row).fetchone()[0])


def action_of(store: Store, decision: int) -> Action:
    [text] = store.db.execute("SELECT action FROM decisions WHERE id = ?", [decision]).fetchone()
    action: Action = json.decode(text, type=Action)
    return action


def get(store: Store, decision: int) -> Decision:
    if 0 < decision <= _LARGEST_ID and (row := store.row(f"{_LISTED} WHERE id = ?", decision)):
        return Decision(*row)
    raise FramekbError(f"there is no decision {decision}; `framekb decisions` lists them")


def listed(store: Store, state: str = "") -> Iterator[Decision]:
    """The latest first."""
    query = f"{_LISTED} WHERE :state IN ('', state) ORDER BY id DESC"
    return (Decision(*row) for row in store.db.execute(query, {"state": state}))
