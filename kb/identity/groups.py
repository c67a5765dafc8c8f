"""Regrouping the identities of changed blocks, and keeping their entities' ids."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct, msgpack

from framekb.kb.identity.ledger import Ledger
from framekb.kb.identity.partition import Member, partition
from framekb.kb.identity.records import Identity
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


def regroup(store: Store, changed: Iterable[int], ledger: Ledger) -> None:
    """Give an entity to each identity that a change to those with the keys `changed` can reach."""
    rows = reach(store, changed)
    live = {row.member.digest: row for row in rows if row.member.uses}
    groups = [
        [live[m.digest] for m in group] for group in partition(r.member for r in live.values())
    ]
    bearers: dict[str, set[str]] = {row.name_key: set() for row in rows if row.name_key}
    ids = _ids(store, groups)
    for entity, group in zip(ids, groups, strict=True):
        ledger.describe(entity, [row.member for row in group])
        for row in group:
            ledger.assign(row.key, row.entity, row.formerly, entity)
            if row.name_key:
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


def _ids(store: Store, groups: list[list[_Row]]) -> list[str]:
    """Each id stays with the group that most of its uses went to. The others get new ones."""
    votes: Counter[tuple[int, str]] = Counter()
    for number, group in enumerate(groups):
        for row in group:
            if had := row.entity or row.formerly:
                votes[number, had] += row.member.uses
    kept: dict[int, str] = {}
    taken: set[str] = set()
    for (number, entity), _ in sorted(votes.items(), key=lambda vote: (-vote[1], vote[0])):
        query = "SELECT bare FROM entities WHERE id = ?"
        is_free = entity not in taken and not store.db.execute(query, [entity]).fetchone()[0]
        if is_free and number not in kept:
            kept[number] = entity
            taken.add(entity)
    return [kept.get(number) or _new_id(store, group) for number, group in enumerate(groups)]


def _new_id(store: Store, group: list[_Row]) -> str:
    first = min(group, key=lambda row: row.key)
    own = digest(first.anchor, first.member.digest)
    while store.db.execute("SELECT 1 FROM entities WHERE id = ?", [f"e-{own}"]).fetchone():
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
