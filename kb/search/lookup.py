"""Searching for entities, and finding the one that a name or an id means."""

from msgspec import Struct

from framekb.kb.facts.records import Named
from framekb.kb.search.descriptions import article_count, description
from framekb.kb.search.index import Names, any_of, words_of
from framekb.kb.search.ranking import How, Match, ranked
from framekb.kb.search.variants import base_forms
from framekb.kb.store import Store
from framekb.ontology.errors import FramekbError
from framekb.ontology.extraction import EntityType

DEPTH = 200
"""How many names are weighed for each way to match, unless a later page needs more."""
_CANDIDATES = 8
_OVERSHADOWING = 4
"""In doublings: how much better known a place or an organisation must be to need no id."""


class Hit(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    type: str
    wikidata: str | None
    description: str
    articles: int
    matched: str
    """The name or alias that fits the text."""
    how: How


class NoSuchEntityError(FramekbError):
    """A name means no entity, or several. `candidates` are the likeliest."""

    def __init__(self, message: str, candidates: list[Hit]) -> None:
        lines = (
            f"  {hit.id}  {hit.name} ({hit.description}; articles: {hit.articles})"
            for hit in candidates
        )
        super().__init__("\n".join([message, *lines]))
        self.candidates = candidates


def search(
    store: Store, text: str, *, type_: EntityType | None = None, limit: int = 10, offset: int = 0
) -> list[Hit]:
    if (own := by_id(store, text.strip())) and type_ in (None, own.type):
        return [_hit(store, own, own.name, "exact")][offset : offset + limit]
    matches = ranked(Names(store, max(DEPTH, 4 * (offset + limit)), type_), text)
    return _hits(store, matches[offset : offset + limit])


def find_entity(store: Store, name_or_id: str) -> Named:
    """The entity with any id ever issued, or the one that a name can only mean."""
    if own := by_id(store, name_or_id.strip()):
        return own
    matches = ranked(Names(store, DEPTH), name_or_id)
    meant = _meant(store, name_or_id, matches)
    if len(meant) == 1 and (own := by_id(store, meant[0].row.entity)):
        return own
    if meant:
        problem = f"{name_or_id!r} could mean several entities; give one's id:"
    elif matches:
        problem = f"no entity is called {name_or_id!r}; if you mean one of these, give its id:"
    else:
        problem = f"no entity has the name or id {name_or_id!r}; try `framekb search` with a word"
    raise NoSuchEntityError(problem, _hits(store, (meant or matches)[:_CANDIDATES]))


def by_id(store: Store, entity: str) -> Named | None:
    """The entity that has an id now, which is another if it was merged."""
    row = entity.isascii() and store.row(
        "SELECT e.id, e.name, e.type, e.wikidata FROM entities old"
        " JOIN entities e ON e.id = coalesce(old.redirect, old.id) WHERE old.id = ?",
        entity,
    )
    return Named(**row) if row else None


def best_known(store: Store, type_: EntityType, count: int) -> list[str]:
    """Ids among which are the `count` most reported, of those that are more than a bare name."""
    depth = DEPTH
    while True:
        rows = Names(store, depth).matching(f"type:{any_of(words_of(type_))}")
        fames = {row.entity: row.fame for row in rows if not row.bare}
        # The names are in order of fame alone, so the least famous of them may be incomplete.
        if len(rows) < depth or sum(own > rows[-1].fame for own in fames.values()) >= count:
            return list(fames)
        depth *= 4


def _meant(store: Store, text: str, matches: list[Match]) -> list[Match]:
    """Those that fit best. A slip or a prefix is never enough: it could be someone else's name."""
    exact = [m for m in matches if m.how == "exact"]
    partly = [m for m in matches if m.how == "words" and m.row.type == "PER"]
    # One article's bare "Smith" is no reason to overlook the Smiths who have first names.
    meant = (
        [m for m in exact if not m.row.bare]
        or exact + partly
        or [m for m in matches[:_CANDIDATES] if m.how == "inflected" and _declines(store, text, m)]
        or [m for m in matches if m.how == "acronym" and m.covers == 1]
    )
    if not meant or meant[0].row.type == "PER":
        return meant
    return [m for m in meant if m.row.fame + _OVERSHADOWING > meant[0].row.fame]


def _declines(store: Store, text: str, match: Match) -> bool:
    """Whether it is reported in a language in which `text` is its name: Paula is not Paul."""
    langs = store.db.execute(
        "SELECT DISTINCT lang FROM (SELECT a.lang FROM identities i"
        " CROSS JOIN referents r ON r.identity = i.key CROSS JOIN articles a ON a.key = r.article"
        " WHERE i.entity = ? LIMIT ?)",
        [match.row.entity, DEPTH],
    )
    own = {*match.row.words.split(), *match.row.wholes.split()}
    return any(
        all(own & {word, *base_forms(word, lang)} for word in words_of(text)) for (lang,) in langs
    )


def _hits(store: Store, matches: list[Match]) -> list[Hit]:
    found = ((by_id(store, match.row.entity), match) for match in matches)
    return [_hit(store, own, match.row.name, match.how) for own, match in found if own]


def _hit(store: Store, own: Named, matched: str, how: How) -> Hit:
    assert own.id and own.type
    articles = article_count(store, own.id)
    return Hit(
        id=own.id,
        name=own.name,
        type=own.type,
        wikidata=own.wikidata,
        description=description(store, own.id, own.type, articles),
        articles=articles,
        matched=matched,
        how=how,
    )
