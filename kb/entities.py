"""Who is who: the entities of the stored articles. The work is done in identity/."""

from collections.abc import Mapping

from framekb.kb.identity.bare import rouse, settle
from framekb.kb.identity.groups import neighbourhoods, regroup
from framekb.kb.identity.ledger import Ledger
from framekb.kb.identity.postponing import note_regrouped, pressing
from framekb.kb.store import Store


def resolve(store: Store, claims: Mapping[int, str] | None = None, *, lazily: bool = False) -> None:
    """Give an entity to every identity that a change could move. Call it inside a transaction.

    `claims` are the ids that some identities are to keep, or to have back. With `lazily`, the
    much-named may wait: see identity/postponing.py.
    """
    ledger, changed = Ledger(store), _changed(store, bare=False)
    if lazily:
        changed = list(pressing(store, changed, ledger))
    reached = list(neighbourhoods(store, changed))
    regroup(store, [row for rows in reached for row in rows], ledger, claims or {})
    note_regrouped(store, reached)
    rouse(store)
    for key in _changed(store, bare=True):
        settle(store, key, ledger)
    ledger.redirect()
    ledger.index()
    store.db.execute("DELETE FROM unresolved")


def _changed(store: Store, bare: bool) -> list[int]:
    rows = store.db.execute(
        "SELECT i.key FROM unresolved u CROSS JOIN identities i ON i.key = u.identity"
        " WHERE i.bare = ?",
        [bare],
    )
    return [key for (key,) in rows]


def entities_of(store: Store, article_id: str) -> list[str]:
    """The entity of each referent of an article, in the referents' order."""
    rows = store.db.execute(
        "SELECT entity FROM articles a JOIN referents r ON r.article = a.key"
        " JOIN identities i ON i.key = r.identity WHERE a.id = ? ORDER BY r.number",
        [article_id],
    )
    return [entity for (entity,) in rows]
