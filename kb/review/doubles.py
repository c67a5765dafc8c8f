"""Pairs of entities that may be one.

Whether two are a pair depends on those two alone, and either finds the other.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache, partial
from itertools import combinations, product, starmap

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
_REMEMBERED = 20_000
"""How many entities, and lists of candidates, are held at once."""


class _Entity(Struct, frozen=True, kw_only=True):
    id: str
    type: str
    links: frozenset[str]
    traits: Traits
    identities: list[Identity]
    keys: list[str]
    tight_keys: set[str]
    initials: set[str]
    acronyms: set[str]


def leads(store: Store, entities: Iterable[str]) -> Iterator[Lead]:
    """A pair may come twice. It is quickest if `entities` are in the order of their names."""
    entity = lru_cache(_REMEMBERED)(partial(_entity, store))
    few = lru_cache(_REMEMBERED)(partial(_few, store))
    for own in filter(None, map(entity, entities)):
        for rival in filter(None, map(entity, set(_candidates(own, few)) - {own.id})):
            one, other = (own, rival) if own.id < rival.id else (rival, own)
            if (why := _reason(store, one, other)) and not _kept_apart(one, other):
                pair = one.id, other.id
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
    identities = [member.identity for member in members_of(store, id_)]
    keys = {key for own in identities for key in own.keys}
    bodies = identities if row[0] == "ORG" else []
    runs = (run for own in bodies for run in initials_of(own.name))
    return _Entity(
        id=id_,
        type=row[0],
        links=frozenset(json.decode(row[1])),
        traits=json.decode(row[2], type=Traits),
        identities=identities,
        keys=sorted(keys),
        tight_keys=set(map(tight, keys)),
        initials={run for run in runs if len(run) >= _SHORTEST_ACRONYM},
        acronyms={tight(own.keys[0]) for own in bodies if own.name.isupper() and own.keys},
    )


def _few(store: Store, query: str, *values: str) -> list[str]:
    rows = store.db.execute(f"{query} LIMIT {_COMMON}", values).fetchall()
    return [entity for (entity,) in rows if entity] if len(rows) < _COMMON else []


def _candidates(own: _Entity, few: Callable[..., list[str]]) -> Iterator[str]:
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
    if one.type == "LOC" or not (why := _likeness(one, other)):
        return ""
    if conflicts(one.traits, other.traits):
        return ""
    if one.tight_keys & other.tight_keys:
        return f"{why}, and nothing about them conflicts"
    if one.type == "PER":
        return f"{why}, and they keep the same company" if _share_company(store, one, other) else ""
    return f"{why}, and an article has both" if _share_article(store, one, other) else ""


def _likeness(one: _Entity, other: _Entity) -> str:
    if one.tight_keys & other.tight_keys:
        return "They have the same name"
    if one.type == "PER":
        return next(filter(None, starmap(_akin, product(one.keys, other.keys))), "")
    is_short = one.acronyms & other.initials or other.acronyms & one.initials
    return "One name is the other's initials" if is_short else ""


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
