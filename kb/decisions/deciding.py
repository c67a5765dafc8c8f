"""Making and undoing decisions. Call these inside a transaction; a running build need not stop."""

from framekb.kb.decisions import fixes, identifying, log, retraction, verdicts
from framekb.kb.decisions.records import (
    Action,
    Decision,
    Dismiss,
    Erase,
    Fix,
    OnEntities,
    Retract,
    Signature,
    Undo,
    Verdict,
)
from framekb.kb.deriving import derive
from framekb.kb.store import Store
from framekb.ontology.errors import FramekbError


def decide(store: Store, action: Action, summary: str, signature: Signature) -> Decision:
    decision = log.record(store, action, summary, signature)
    match action:
        case Verdict():
            verdicts.enforce(store, decision, action)
        case OnEntities():
            identifying.enforce(store, decision, action)
        case Dismiss():
            store.db.execute("INSERT INTO dismissals VALUES (?, ?)", [decision, action.item])
        case Fix():
            fixes.enrol(store, decision, action)
        case Retract():
            retraction.take_out(store, decision, action)
        case Undo():
            _undo(store, action.decision, decision)
    derive(store)
    return log.get(store, decision)


def _undo(store: Store, decision: int, undoing: int) -> None:
    if log.get(store, decision).state == "undone":
        raise FramekbError(f"decision {decision} is undone already")
    store.db.execute("UPDATE decisions SET undone_by = ? WHERE id = ?", [undoing, decision])
    store.db.execute("DELETE FROM anchors WHERE decision = ?", [decision])
    match log.action_of(store, decision):
        case Verdict():
            verdicts.lift(store, decision)
        case OnEntities() as action:
            identifying.lift(store, decision, action)
        case Dismiss():
            store.db.execute("DELETE FROM dismissals WHERE decision = ?", [decision])
        case Retract():
            retraction.put_back(store, decision)
        case Erase():
            raise FramekbError(f"decision {decision} is an erasure, which cannot be undone")
        case Undo():
            raise FramekbError(f"decision {decision} is an undoing; make the first decision again")
