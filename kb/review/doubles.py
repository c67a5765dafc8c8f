"""Pairs of entities that may be one.

Whether two are a pair depends on those two alone, and either finds the other.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cache, partial
from itertools import combinations, product

from msgspec import Struct, json
from rapidfuzz.distance import OSA

from framekb.kb.identity.groups import members_of
from framekb.kb.identity.records import Identity, Traits, conflicts, tight
from framekb.kb.review.records import Lead
from framekb.kb.search.index import any_of, initials_of
from framekb.kb.store import Store
from framekb.ontology.digest import digest

_SHORTEST_SLIP = 5
"""Shorter words that differ by a letter are mostly different names: Jan and Ian, Li and Lu."""
_SHORTEST_ACRONYM = 3
_COMMON = 200
"""A block or a word of more identities is passed over, or a common name would cost its square."""


class _Entity(Struct, frozen=True):
    id: str
    type: str
    links: frozenset[str]
    traits: Traits
    identities: list[Identity]

    @property
    def keys(self) -> set[str]:
        return {key for own in self.identities for key in own.keys}

    @property
    def initials(self) -> set[str]:
        found = (run for own in self.identities for run in initials_of(own.name))
        return {run for run in found if len(run) >= _SHORTEST_ACRONYM}

    @property
    def acronyms(self) -> set[str]:
        return {tight(own.keys[0]) for own in self.identities if own.name.isupper() and own.keys}


def leads(store: Store, entities: Iterable[str]) -> Iterator[Lead]:
    entity = cache(partial(_entity, store))
    pairs = {
        (min(own.id, rival), max(own.id, rival))
        for own in filter(None, map(entity, entities))
        for rival in _candidates(store, own)
        if rival != own.id
    }
    for pair in sorted(pairs):
        one, other = map(entity, pair)
        if one and other and not _kept_apart(one, other) and (why := _reason(store, one, other)):
            id_ = f"k-{digest('maybe_one', pair)}"
            yield Lead(
                id=id_, kind="merge", topic="maybe_one", reason=why, sides=pair, parties=pair
            )


def all_kept_apart(store: Store, entities: Collection[str]) -> bool:
    """Whether editors have said that no two of them are one."""
    found = [own for entity in entities if (own := _entity(store, entity))]
    return len(found) > 1 and all(_kept_apart(*pair) for pair in combinations(found, 2))


def _kept_apart(one: _Entity, other: _Entity) -> bool:
    marks = ({mark for own in side.identities for mark in own.marks} for side in (one, other))
    return any(own.opposes(rival) for own, rival in product(*marks))


def _entity(store: Store, id_: str) -> _Entity | None:
    query = "SELECT type, links, traits FROM entities WHERE id = ? AND mentioned AND NOT bare"
    if not (row := store.db.execute(query, [id_]).fetchone()) or row[0] in ("POST", "PRIZE"):
        return None
    links, traits = frozenset(json.decode(row[1])), json.decode(row[2], type=Traits)
    return _Entity(id_, row[0], links, traits, [m.identity for m in members_of(store, id_)])


def _candidates(store: Store, own: _Entity) -> Iterator[str]:
    def few(query: str, *values: str) -> list[str]:
        rows = store.db.execute(f"{query} LIMIT {_COMMON}", values).fetchall()
        return [entity for (entity,) in rows if entity] if len(rows) < _COMMON else []

    sharing = "SELECT DISTINCT entity FROM blocks JOIN identities ON key = blocks.identity"
    for block in {*own.links, *(b for each in own.identities for b in each.blocks())}:
        yield from few(f"{sharing} WHERE block = ? AND uses", block)
    terms = []
    if own.type == "PER":
        for given in {key.partition(" ")[0] for key in own.keys if " " in key}:
            query = "SELECT entity FROM bearers WHERE name_key BETWEEN ? AND ?"
            yield from few(query, f"{given} ", f"{given}!")
    elif own.type == "ORG":
        wanted = (("initials", own.acronyms), ("wholes", own.initials))
        terms = [f"{c}:{any_of(filter(str.isalnum, words))}" for c, words in wanted if words]
    for term in terms:
        yield from few("SELECT entity FROM name_index(?) f JOIN names ON key = f.rowid", term)


def _reason(store: Store, one: _Entity, other: _Entity) -> str:
    if one.type != other.type:
        return ""
    if one.links & other.links:
        return "They have the same link"
    # Places of one name are mostly two, and the gazetteer has had its say on them.
    if one.type == "LOC" or conflicts(one.traits, other.traits):
        return ""
    if set(map(tight, one.keys)) & set(map(tight, other.keys)):
        return "They have the same name, and nothing about them conflicts"
    if one.type == "PER":
        found = (_akin(*keys) for keys in product(sorted(one.keys), sorted(other.keys)))
        if (why := next(filter(None, found), "")) and _share_company(store, one, other):
            return f"{why}, and they keep the same company"
    is_short = one.acronyms & other.initials or other.acronyms & one.initials
    if one.type == "ORG" and is_short and _share_article(store, one, other):
        return "One name is the other's initials, and an article has both"
    return ""


def _akin(one: str, other: str) -> str:
    """How two people's names could be one, if they differ in a single word."""
    if one.count(" ") != other.count(" ") or " " not in one:
        return ""
    words = zip(one.split(), other.split(), strict=True)
    if len(unlike := [(n, pair) for n, pair in enumerate(words) if pair[0] != pair[1]]) != 1:
        return ""
    [(place, pair)] = unlike
    short, long = sorted(pair, key=len)
    if place == 0 and len(short) > 2 and long.startswith(short):
        return "One first name may be short for the other"
    slips = 1 + (len(short) > _SHORTEST_SLIP + 1)
    # First names with different initials are different names, however alike: Karin and Marin.
    may_slip = place > 0 or short[0] == long[0]
    if may_slip and len(long) >= _SHORTEST_SLIP and OSA.distance(short, long) <= slips:
        return "The names are spelt nearly alike"
    return ""


_ARTICLES = (
    "SELECT r.article FROM identities i CROSS JOIN referents r ON r.identity = i.key"
    " WHERE i.entity = ?"
)


def _share_article(store: Store, one: _Entity, other: _Entity) -> bool:
    return bool(store.row(f"{_ARTICLES} INTERSECT {_ARTICLES}", one.id, other.id))


def _share_company(store: Store, one: _Entity, other: _Entity) -> bool:
    """Whether articles about each have some name in common."""
    company = (
        f"SELECT o.name FROM ({_ARTICLES} LIMIT {_COMMON}) own"
        " CROSS JOIN referents u ON u.article = own.article"
        " CROSS JOIN identities o ON o.key = u.identity CROSS JOIN entities e ON e.id = o.entity"
        " WHERE e.type IN ('PER', 'ORG', 'LOC')"
    )
    return bool(store.row(f"{company} INTERSECT {company}", one.id, other.id))
