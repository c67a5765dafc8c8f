"""Regrouping the much-named only now and then, while a large knowledge base is loaded.

Regrouping reads every identity within reach of a name, and a country or a common surname has more
of them the longer the archive is. So an identity in such a crowd keeps its entity, or takes that of
its namesakes, until the store has grown by a share. The load ends by regrouping all that wait, so
who is who is then the same as if nothing had waited.
"""

from collections.abc import Iterable, Iterator

from msgspec import json
from msgspec.structs import replace

from framekb.kb.articles import last_key
from framekb.kb.identity.groups import Row, regroup, rows_of
from framekb.kb.identity.ledger import Ledger
from framekb.kb.identity.records import Traits, conflicts, tight
from framekb.kb.store import Store

CROWD = 12
"""The uses of identities within reach of each other, from which they are a crowd."""
GROWTH = 0.1
"""By what share the store grows while they wait, so that their cost for each article is flat."""
AT_ONCE = 200
_NAMESAKES = 30
_AMONG = "IN (SELECT value FROM json_each(?))"


def pressing(store: Store, changed: Iterable[int], ledger: Ledger) -> Iterator[int]:
    """Those of the changed identities that cannot wait, and others that have waited enough."""
    now = last_key(store)
    for row in rows_of(store, f"identities i WHERE key {_AMONG} ORDER BY key", _listed(changed)):
        if _is_placed(store, row, ledger):
            store.db.execute(
                "INSERT INTO crowded VALUES (?, ?)"
                " ON CONFLICT DO UPDATE SET due = excluded.due WHERE due IS NULL",
                [row.key, int(now * (1 + GROWTH))],
            )
        else:
            yield row.key
    query = "SELECT identity FROM crowded WHERE due <= ? ORDER BY due LIMIT ?"
    yield from (key for (key,) in store.db.execute(query, [now, AT_ONCE]).fetchall())


def hasten(store: Store) -> bool:
    """Have the next `resolve` regroup some of those that wait, if any do."""
    query = "SELECT identity FROM crowded WHERE due IS NOT NULL ORDER BY due LIMIT ?"
    return store.db.execute(f"REPLACE INTO unresolved {query}", [AT_ONCE]).rowcount > 0


def note_regrouped(store: Store, neighbourhoods: Iterable[list[Row]]) -> None:
    crowded: list[int] = []
    others: list[int] = []
    for rows in neighbourhoods:
        is_crowd = sum(row.member.uses for row in rows) >= CROWD
        for row in rows:
            (crowded if is_crowd and row.member.uses else others).append(row.key)
    store.db.execute(f"DELETE FROM crowded WHERE identity {_AMONG}", [_listed(others)])
    store.db.execute(
        "INSERT INTO crowded SELECT value, NULL FROM json_each(?) WHERE true"
        " ON CONFLICT DO UPDATE SET due = NULL WHERE due IS NOT NULL",
        [_listed(crowded)],
    )


def _listed(values: Iterable[int | str]) -> str:
    return json.encode(list(values)).decode()


def _is_placed(store: Store, row: Row, ledger: Ledger) -> bool:
    """Give an identity in a crowd an entity for the time being, unless there is doubt which."""
    identity = row.member.identity
    if not row.member.uses or identity.marks or row.formerly not in (None, row.entity):
        return False
    if row.entity:
        is_crowded = bool(store.row("SELECT 1 FROM crowded WHERE identity = ?", row.key))
        if is_crowded:
            ledger.assign(row.key, row.entity, row.formerly, row.entity)
        return is_crowded
    if not store.row(
        "SELECT 1 FROM json_each(?) own CROSS JOIN blocks b ON b.block = own.value"
        " CROSS JOIN crowded USING (identity)",
        _listed(identity.blocks()),
    ):
        return False
    if not (namesakes := _namesakes(store, row)):
        regroup(store, [row], ledger, {})
        return True
    if entity := _only_fitting(store, row, namesakes):
        ledger.assign(row.key, None, None, entity)
    return bool(entity)


def _namesakes(store: Store, row: Row) -> list[Row]:
    """Some of the identities that bear its name or have its link, or that claim that name."""
    identity = row.member.identity
    source = (
        "blocks b JOIN identities i ON i.key = b.identity"
        f" WHERE block = ? AND uses AND entity IS NOT NULL LIMIT {_NAMESAKES}"
    )
    blocks = {*identity.links, *map(tight, identity.keys)}
    return [other for block in blocks for other in rows_of(store, source, block)]


def _only_fitting(store: Store, row: Row, namesakes: list[Row]) -> str | None:
    """The entity of those that differ from it by their ties alone, or else of all that fit."""
    own = replace(row.member.identity, ties=())
    same = [
        other
        for other in namesakes
        if (other.member.identity.keys, other.member.identity.type) == (own.keys, own.type)
        and other.name_key == row.name_key
    ]
    twins = [other for other in same if replace(other.member.identity, ties=()) == own]
    fitting = []
    for entity in {other.entity for other in twins or same}:
        [traits] = store.db.execute("SELECT traits FROM entities WHERE id = ?", [entity]).fetchone()
        if not conflicts(frozenset(own.traits), json.decode(traits, type=Traits)):
            fitting.append(entity)
    return fitting[0] if len(fitting) == 1 else None
