"""Regrouping the identities of changed blocks, and keeping their entities' ids."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial

from msgspec import Struct, msgpack

from framekb.kb.identity.ledger import Ledger
from framekb.kb.identity.partition import Member
from framekb.kb.identity.pins import action_of
from framekb.kb.identity.records import Identity
from framekb.kb.identity.replay import arrange
from framekb.kb.store import Store
from framekb.ontology.digest import digest

_decode = msgpack.Decoder(Identity).decode
_COLUMNS = "i.key, i.digest, i.identity, i.uses, i.anchor, i.entity, i.formerly, i.name_key"


class _Row(Struct, frozen=True, gc=False):
    key: int
    member: Member
    anchor: str
    entity: str | None
    formerly: str | None
    name_key: str | None


def regroup(
    store: Store, changed: Iterable[int], ledger: Ledger, claims: Mapping[int, str]
) -> None:
    """Give an entity to each identity that a change to those with the keys `changed` can reach."""
    rows = reach(store, changed)
    live = {row.member.digest: row for row in rows if row.member.uses}
    arranged = arrange([row.member for row in live.values()], partial(action_of, store))
    groups = [[live[member.digest] for member in group.members] for group in arranged]
    bearers: dict[str, set[str]] = {row.name_key: set() for row in rows if row.name_key}
    ids = _ids(store, groups, claims)
    for entity, whole, group in zip(ids, arranged, groups, strict=True):
        ledger.describe(entity, whole)
        for row in group:
            ledger.assign(row.key, row.entity, row.formerly, entity)
            if row.name_key and not row.member.identity.is_taken:
                bearers[row.name_key].add(entity)
    for entity in {row.entity for row in rows if row.entity} - set(ids):
        ledger.vacate(entity)
    for name_key, entities in bearers.items():
        _set_bearer(store, name_key, entities)


def reach(store: Store, changed: Iterable[int]) -> list[_Row]:
    """The changed, those in use that share a block or an entity with them, and so on."""
    db = store.db
    rows: dict[int, _Row] = {}
    queue: list[_Row] = []
    asked: set[tuple[str, str | None]] = set()

    def add(source: str, value: object) -> None:
        for key, content, packed, uses, *rest in db.execute(f"SELECT {_COLUMNS} {source}", [value]):
            if key not in rows:
                rows[key] = _Row(key, Member(content, _decode(packed), uses), *rest)
                queue.append(rows[key])

    for key in changed:
        add("FROM identities i WHERE key = ?", key)
    in_block = "FROM blocks b JOIN identities i ON i.key = b.identity WHERE block = ? AND uses"
    of_entity = "FROM identities i WHERE entity = ? AND bare = 0 AND uses"
    for row in queue:
        wanted = {(of_entity, row.entity), (of_entity, row.formerly)}
        wanted |= {(in_block, block) for block in row.member.identity.blocks()}
        for source, value in wanted - asked:
            add(source, value)
        asked |= wanted
    return queue


def members_of(store: Store, entity: str) -> list[Member]:
    """Its identities, but for the bare names that their company has attached to it."""
    query = "SELECT digest, identity, uses FROM identities WHERE entity = ? AND bare = 0 AND uses"
    rows = store.db.execute(query, [entity])
    return [Member(content, _decode(packed), uses) for content, packed, uses in rows]


def _ids(store: Store, groups: list[list[_Row]], claims: Mapping[int, str]) -> list[str]:
    """Each id stays with the group that claims it, or else that most of its uses went to.

    An id that is in use comes before one that would be revived. Other groups get new ones.
    """
    votes: Counter[tuple[int, str, bool]] = Counter()
    held = {had for group in groups for row in group for had in (row.entity, row.formerly)}
    for number, group in enumerate(groups):
        for row in group:
            if claimed := claims.get(row.key):
                votes[number, claimed, True] += row.member.uses
            if had := row.entity or row.formerly:
                votes[number, had, False] += row.member.uses
    ranked = []
    for (number, entity, is_claim), uses in votes.items():
        query = "SELECT mentioned, bare FROM entities WHERE id = ?"
        mentioned, bare = store.db.execute(query, [entity]).fetchone()
        if (entity in held or not mentioned) if is_claim else not bare:
            ranked.append((not mentioned, not is_claim, -uses, number, entity))
    kept: dict[int, str] = {}
    taken: set[str] = set()
    for *_, number, entity in sorted(ranked):
        if entity not in taken and number not in kept:
            kept[number] = entity
            taken.add(entity)
    for number, group in enumerate(groups):
        if number not in kept:
            kept[number] = _new_id(store, group, taken)
            taken.add(kept[number])
    return [kept[number] for number in range(len(groups))]


def _new_id(store: Store, group: list[_Row], taken: set[str]) -> str:
    """From its first mention, so a group that was merged away gets its id again when it is back."""
    first = min(group, key=lambda row: row.key)
    own = digest(first.anchor, digest(first.member.identity.unmarked()))
    in_use = "SELECT 1 FROM entities WHERE id = ? AND mentioned"
    while f"e-{own}" in taken or store.row(in_use, f"e-{own}"):
        own = digest(own)
    return f"e-{own}"


def _set_bearer(store: Store, name_key: str, entities: set[str]) -> None:
    """Record who bears a full name: nobody in particular, if namesakes share it."""
    entity = next(iter(entities)) if len(entities) == 1 else None
    store.db.execute(
        "INSERT INTO bearers"
        " VALUES (:name, :entity, (SELECT traits FROM entities WHERE id = :entity))"
        " ON CONFLICT DO UPDATE SET entity = excluded.entity, traits = excluded.traits"
        " WHERE (entity, traits) IS NOT (excluded.entity, excluded.traits)",
        {"name": name_key, "entity": entity},
    )
    if store.db.execute("SELECT changes()").fetchone()[0]:
        words = name_key.split()
        store.db.execute(
            "INSERT OR IGNORE INTO unresolved SELECT w.identity FROM waiting w"
            " JOIN company c USING (word, other) WHERE w.word IN (?, ?) AND c.name_key = ?",
            [words[0], words[-1], name_key],
        )
