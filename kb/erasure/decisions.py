"""Taking a person out of the decisions. Actions are read as plain JSON, to cover every kind."""

from collections.abc import Iterator

from msgspec import json

from framekb.kb.decisions import log
from framekb.kb.decisions.deciding import decide
from framekb.kb.decisions.records import Erased, Signature, Undo
from framekb.kb.erasure.plan import Plan
from framekb.kb.store import Store

_UNDOABLE = (
    "SELECT id, action FROM decisions WHERE json_extract(action, '$.kind') NOT IN (?, ?, ?, ?)"
)


def about_person(store: Store, plan: Plan) -> list[int]:
    """Those on the person, or on a sentence that changes. The latest first."""
    ids = plan.all_ids()
    rows = store.db.execute("SELECT decision, entity FROM anchors")
    found = {decision for decision, entity in rows if entity in ids}
    for decision, text in store.db.execute(_UNDOABLE, ["retract", "undo", "erase", "erased"]):
        fields = list(_fields(json.decode(text)))
        # A decision on others' facts or names only leans on its sentences, and outlasts them.
        is_on_text = not any(name in ("entity", "subject") for name, _ in fields)
        if any(
            value in ids
            or (is_on_text and value in plan.sentences)
            or (name == "name" and plan.scrubbed(value) != value)
            for name, value in fields
        ):
            found.add(decision)
    return sorted(found, reverse=True)


def void(store: Store, decisions: list[int], signature: Signature) -> None:
    """Undo each, and keep of it only who made it and when."""
    for decision in decisions:
        # The reason for an earlier undoing is about the person as well.
        undoing = "SELECT undone_by FROM decisions WHERE id = ?"
        store.db.execute(f"UPDATE decisions SET why = '' WHERE id = ({undoing})", [decision])
        if (found := log.get(store, decision)).state != "undone":
            decide(store, Undo(decision), f"{found.kind} {decision}", signature)
    for decision in decisions:
        store.db.execute(
            "UPDATE decisions SET action = ?, summary = '', why = '' WHERE id = ?",
            [json.encode(Erased()).decode(), decision],
        )


def rewrite(store: Store, plan: Plan) -> None:
    """The rest stay in force: their anchors follow the text, and their words lose the name."""
    rows = store.db.execute("SELECT id, action, summary, who, why FROM decisions").fetchall()
    for decision, action, summary, who, why in rows:
        new = (
            json.encode(_rewritten(json.decode(action), plan)).decode(),
            _prose(summary, plan),
            who if plan.scrubbed(who) == who else "(erased)",
            _prose(why, plan),
        )
        if new != (action, summary, who, why):
            query = "UPDATE decisions SET (action, summary, who, why) = (?, ?, ?, ?) WHERE id = ?"
            store.db.execute(query, [*new, decision])


def _prose(text: str, plan: Plan) -> str:
    for old in sorted(plan.ids, key=len, reverse=True):
        text = text.replace(old, plan.ids[old])
    return plan.scrubbed(text, surname=True)


def _fields(value: object, name: str = "") -> Iterator[tuple[str, str]]:
    """Each string, with the name of the field that holds it."""
    match value:
        case str():
            yield name, value
        case list():
            yield from (field for item in value for field in _fields(item, name))
        case dict():
            yield from (field for key, item in value.items() for field in _fields(item, key))


def _rewritten(value: object, plan: Plan, name: str = "") -> object:
    match value:
        case str() if name.startswith("article"):
            return plan.ids.get(value, value)
        case str() if name != "kind":
            return plan.sentences.get(value) or plan.scrubbed(value)
        case list():
            return [_rewritten(item, plan, name) for item in value]
        case dict():
            return {key: _rewritten(item, plan, key) for key, item in value.items()}
    return value
