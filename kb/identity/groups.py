"""Regrouping the identities of changed blocks, and keeping their entities' ids."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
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
_BY_KEY = "identities i WHERE key = ?"
_IN_BLOCK = "blocks b JOIN identities i ON i.key = b.identity WHERE block = ? AND uses"
_OF_ENTITY = "identities i WHERE entity = ? AND bare = 0 AND uses"


class Row(Struct, frozen=True, gc=False):
    key: int
    member: Member
    anchor: str
    entity: str | None
    formerly: str | None
    name_key: str | None


def regroup(store: Store, rows: list[Row], ledger: Ledger, claims: Mapping[int, str]) -> None:
    """Give an entity to each of `rows`, which hold all that is within their reach."""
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


def rows_of(store: Store, source: str, value: object) -> list[Row]:
    """`source` is SQL with one parameter, in which the identities are `i`."""
    rows = store.db.execute(f"SELECT {_COLUMNS} FROM {source}", [value])
    return [
        Row(key, Member(content, _decode(packed), uses), anchor, entity, formerly, name_key)
        for key, content, packed, uses, anchor, entity, formerly, name_key in rows
    ]


def reach(store: Store, changed: Iterable[int]) -> list[Row]:
    return [row for rows in neighbourhoods(store, changed) for row in rows]


def neighbourhoods(store: Store, changed: Iterable[int]) -> Iterator[list[Row]]:
    """Each changed identity, those in use that share a block or an entity with it, and so on."""
    seen: set[int] = set()
    asked: set[tuple[str, object]] = set()
    for key in changed:
        found: list[Row] = []
        questions: list[tuple[str, object]] = [] if key in seen else [(_BY_KEY, key)]
        for question in questions:
            if question in asked:
                continue
            asked.add(question)
            for row in rows_of(store, *question):
                if row.key not in seen:
                    seen.add(row.key)
                    found.append(row)
                    questions += [(_OF_ENTITY, own) for own in (row.entity, row.formerly) if own]
                    questions += [(_IN_BLOCK, block) for block in row.member.identity.blocks()]
        if found:
            yield found


def members_of(store: Store, entity: str, limit: int = -1) -> list[Member]:
    """Its identities, but for the bare names that their company has attached to it."""
    query = "SELECT digest, identity, uses FROM identities WHERE entity = ? AND bare = 0 AND uses"
    rows = store.db.execute(f"{query} LIMIT ?", [entity, limit])
    return [Member(content, _decode(packed), uses) for content, packed, uses in rows]


def _ids(store: Store, groups: list[list[Row]], claims: Mapping[int, str]) -> list[str]:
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


def _new_id(store: Store, group: list[Row], taken: set[str]) -> str:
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
    traits, *had = store.db.execute(
        "SELECT (SELECT traits FROM entities WHERE id = ?), b.name_key, b.entity, b.traits"
        " FROM (SELECT 1) LEFT JOIN bearers b ON b.name_key = ?",
        [entity, name_key],
    ).fetchone()
    if had == [name_key, entity, traits]:
        return
    store.db.execute("REPLACE INTO bearers VALUES (?, ?, ?)", [name_key, entity, traits])
    if had[0]:  # All the company of a new name is new, and `bare.rouse` sees to that.
        words = name_key.split()
        store.db.execute(
            "INSERT OR IGNORE INTO unresolved SELECT w.identity FROM waiting w"
            " CROSS JOIN company c USING (word, other) WHERE w.word IN (?, ?) AND c.name_key = ?",
            [words[0], words[-1], name_key],
        )
