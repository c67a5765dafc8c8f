"""The rows that outlive their articles, and so keep a name when those have lost it."""

import re

from msgspec import json, msgpack

from framekb.kb.erasure.plan import Plan
from framekb.kb.erasure.spelling import MASK
from framekb.kb.identity.records import Identity
from framekb.kb.store import Store

_FOLLOWING = frozenset(
    {"articles", "contents", "retracted", "decisions", "settings", "tombstones", "changes"}
    | {"identities", "blocks", "referents", "company", "waiting", "bearers", "mentions", "roles"}
    | {"entities", "names", "assertions", "evidence", "sources", "marks", "dates"}
)
"""These follow the articles, or have a step of their own. Any other table is searched."""
_ENTITY = re.compile("e-[0-9a-f]{20}")


def _other_tables(store: Store) -> list[str]:
    query = "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    return [name for (name,) in store.db.execute(query) if name not in _FOLLOWING]


def _text_columns(store: Store, table: str) -> list[str]:
    query = "SELECT name FROM pragma_table_info(?) WHERE type = 'TEXT'"
    return [name for (name,) in store.db.execute(query, [table])]


def rename_articles(store: Store, plan: Plan) -> None:
    for table in _other_tables(store):
        if "article" in _text_columns(store, table):
            query = f'UPDATE OR REPLACE "{table}" SET article = ?2 WHERE article = ?1'
            store.db.executemany(query, plan.ids.items())


def sweep(store: Store, plan: Plan, ids: set[str]) -> None:
    """Call it once entities and facts are derived. `ids` are those of the entities that vanish."""
    _identities(store, plan, ids)
    ids = _entities(store, plan, ids)
    store.db.execute(
        "DELETE FROM bearers WHERE name_key NOT IN"
        " (SELECT name_key FROM identities WHERE name_key IS NOT NULL)"
    )
    for table in _other_tables(store):
        for column in _text_columns(store, table):
            values = store.db.execute(f'SELECT DISTINCT "{column}" FROM "{table}"').fetchall()
            named = [(value,) for (value,) in values if value and _is_named(value, plan, ids)]
            store.db.executemany(f'DELETE FROM "{table}" WHERE "{column}" = ?', named)
    gone = [*(("article", old) for old in plan.ids), *(("entity", own) for own in ids)]
    store.db.executemany("DELETE FROM changes WHERE kind = ? AND id = ?", gone)
    # With no bookmark, a published copy is compared whole, and needs none of those entries.
    store.db.execute("DELETE FROM bookmarks")


def _is_named(value: str, plan: Plan, ids: set[str]) -> bool:
    is_theirs = value in plan.sentences or not ids.isdisjoint(_ENTITY.findall(value))
    return is_theirs or plan.scrubbed(value) != value


def _identities(store: Store, plan: Plan, ids: set[str]) -> None:
    unused = store.db.execute("SELECT key, identity, entity FROM identities WHERE NOT uses")
    keys = []
    for key, packed, entity in unused.fetchall():
        own = msgpack.decode(packed, type=Identity)
        texts = (own.name, *own.aliases, *own.keys, *own.ties, own.bare_in)
        if entity in ids or own.bare_in in plan.ids or plan.has_word(" / ".join(texts)):
            keys.append(key)
    for table, column in (("blocks", "identity"), ("identities", "key")):
        query = f"DELETE FROM {table} WHERE {column} IN (SELECT value FROM json_each(?))"
        store.db.execute(query, [json.encode(keys).decode()])


def _entities(store: Store, plan: Plan, ids: set[str]) -> set[str]:
    """The ids that went. One that leads to somebody else goes on doing so, without its names."""
    db = store.db
    rows = db.execute("SELECT id, name, aliases, redirect FROM entities WHERE NOT mentioned")
    named = {
        own: redirect
        for own, name, aliases, redirect in rows.fetchall()
        if own in ids or any(plan.scrubbed(n) != n for n in (name, *json.decode(aliases)))
    }
    gone = {own for own, redirect in named.items() if own in ids or redirect in (None, *ids)}
    db.executemany(
        "UPDATE entities SET (name, wikidata, aliases, links, traits) = (?, NULL, '[]', '[]', '[]')"
        " WHERE id = ?",
        [(MASK, own) for own in named.keys() - gone],
    )
    among = "IN (SELECT value FROM json_each(?))"
    for query in (
        f"UPDATE identities SET entity = NULL WHERE entity {among}",
        f"UPDATE identities SET formerly = NULL WHERE formerly {among}",
        f"UPDATE entities SET redirect = NULL WHERE redirect {among}",
        f"DELETE FROM entities WHERE id {among}",
    ):
        db.execute(query, [json.encode(gone).decode()])
    return gone
