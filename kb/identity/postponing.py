"""Regrouping the much-named only now and then, while a large knowledge base is loaded.

Regrouping reads every identity within reach of a name, and a country or a common surname has more
of them the longer the archive is. So an identity in such a crowd keeps its entity, or takes that of
its namesakes, until the store has grown by a share. One that could be somebody else does not wait.
The load ends by regrouping all that do, so who is who is then the same as if nothing had waited.
"""

from collections.abc import Iterable, Iterator

from msgspec import json
from msgspec.structs import replace

from framekb.kb.articles import last_key
from framekb.kb.identity.groups import Row, members_of, regroup, rows_of
from framekb.kb.identity.ledger import Ledger
from framekb.kb.identity.partition import Member, partition
from framekb.kb.identity.records import Identity, Traits, conflicts, tight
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
    if entity := _home(store, row, namesakes):
        ledger.assign(row.key, None, None, entity)
    return bool(entity)


def _namesakes(store: Store, row: Row) -> list[Row]:
    """Some of the identities that bear its name or have its link, or that claim that name."""
    source = (
        "blocks b JOIN identities i ON i.key = b.identity"
        f" WHERE block = ? AND uses AND entity IS NOT NULL LIMIT {_NAMESAKES}"
    )
    blocks = _named_by(row.member.identity)
    return [other for block in blocks for other in rows_of(store, source, block)]


def _named_by(identity: Identity) -> set[str]:
    return {*identity.links, *map(tight, identity.keys)}


def _home(store: Store, row: Row, namesakes: list[Row]) -> str | None:
    """The entity of those that differ from it by their ties alone, or else of all that fit.

    It must have all of the identity's traits, since a new one could show that it is two.
    """
    own = replace(row.member.identity, ties=())
    same = [
        other
        for other in namesakes
        if (other.member.identity.keys, other.member.identity.type) == (own.keys, own.type)
        and other.name_key == row.name_key
    ]
    twins = [other for other in same if replace(other.member.identity, ties=()) == own]
    homes = [
        entity
        for entity in {other.entity for other in twins or same}
        if entity and _traits(store, entity).issuperset(own.traits)
    ]
    is_only_bearer = "SELECT 1 FROM bearers WHERE name_key = ? AND entity NOTNULL"
    if homes and own.type == "PER" and not store.row(is_only_bearer, row.name_key):
        return chosen if (chosen := _among_rivals(store, row.member)) in homes else None
    return homes[0] if len(homes) == 1 else None


def _among_rivals(store: Store, person: Member) -> str | None:
    """Whom regrouping would choose of a person's namesakes, if a sample of each is enough to tell.

    More of the chosen one could only add to its lead, but all of any other must be seen.
    """
    own = person.identity
    entities = store.db.execute(
        "SELECT DISTINCT entity FROM blocks b CROSS JOIN identities i ON i.key = b.identity"
        f" WHERE block {_AMONG} AND uses AND entity NOTNULL",
        [_listed(_named_by(own))],
    )
    members, unseen = [person], set()
    for (entity,) in entities.fetchall():
        sample, traits = members_of(store, entity, _NAMESAKES), _traits(store, entity)
        ties = {tie for member in sample for tie in member.identity.ties}
        whole = replace(own, traits=tuple(traits), ties=tuple(ties))
        members.append(Member(entity, whole, sum(member.uses for member in sample)))
        if len(sample) == _NAMESAKES and not conflicts(frozenset(own.traits), traits):
            unseen.add(entity)
    [group] = [group for group in partition(members) if person in group]
    chosen = {member.digest for member in group} - {person.digest}
    return chosen.pop() if len(chosen) == 1 and unseen <= chosen else None


def _traits(store: Store, entity: str) -> Traits:
    [traits] = store.db.execute("SELECT traits FROM entities WHERE id = ?", [entity]).fetchone()
    return json.decode(traits, type=Traits)
