"""Keeping what editors took out about others from coming back when an erasure undoes their work."""

from framekb.api.base.curating import logged
from framekb.api.fixing import extract_again
from framekb.kb.decisions import fixes
from framekb.kb.decisions.deciding import decide
from framekb.kb.decisions.records import Decision, Reject, Signature, Undo
from framekb.kb.decisions.wordings import wordings_of
from framekb.kb.store import Store


def uphold(store: Store, going: list[Decision], people: set[str], signature: Signature) -> None:
    """Reject what undoing the edits and fixes among `going` would assert, unless it is of `people`.

    Call it inside a transaction. The undoing is only tried.
    """
    kinds = ("edit", "fix_frame", "fix_role")
    corrections = [own.id for own in going if own.kind in kinds and own.state != "undone"]
    if not corrections:
        return
    query = "SELECT id, subject, object, at, speaker FROM assertions ORDER BY key"
    before = {row[0] for row in store.db.execute(query)}
    store.db.execute("SAVEPOINT trial")
    for decision in corrections:
        decide(store, Undo(decision), "", signature)
        for article in fixes.outdated_by_undoing(store, decision):
            extract_again(store, article)
    rejections = [
        (Reject(wordings_of(store, own)), logged(store, own))
        for own, *ends in store.db.execute(query).fetchall()
        if own not in before and people.isdisjoint(ends)
    ]
    store.db.execute("ROLLBACK TO trial")
    store.db.execute("RELEASE trial")
    for action, summary in rejections:
        decide(store, action, summary, signature)
