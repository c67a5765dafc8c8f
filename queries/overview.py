"""A knowledge base at a glance."""

from msgspec import Struct, json

from framekb.kb.facts.around import latest
from framekb.kb.facts.records import Named
from framekb.kb.search.descriptions import article_count
from framekb.kb.search.lookup import best_known
from framekb.kb.store import Store
from framekb.ontology.extraction import EntityType
from framekb.queries.telling import tell_row
from framekb.queries.verbalising import Said


class Reported(Struct, frozen=True):
    entity: Named
    articles: int


class Overview(Struct, frozen=True, kw_only=True):
    articles: int
    entities: int
    facts: int
    claims: int
    latest: tuple[Said, ...]
    """The facts that were reported last."""
    people: tuple[Reported, ...]
    organisations: tuple[Reported, ...]
    """Of each, those most reported."""


def overview(store: Store, limit: int) -> Overview:
    articles, entities, facts, claims = store.db.execute(
        "SELECT (SELECT count(*) FROM articles), (SELECT count(*) FROM entities WHERE mentioned),"
        " count(*) FILTER (WHERE NOT is_claim), count(*) FILTER (WHERE is_claim) FROM assertions"
    ).fetchone()
    return Overview(
        articles=articles,
        entities=entities,
        facts=facts,
        claims=claims,
        latest=tuple(tell_row(store, key) for key in latest(store, limit)),
        people=_most_reported(store, "PER", limit),
        organisations=_most_reported(store, "ORG", limit),
    )


def _most_reported(store: Store, type_: EntityType, limit: int) -> tuple[Reported, ...]:
    rows = store.db.execute(
        "SELECT e.id, e.name, e.wikidata FROM json_each(?) CROSS JOIN entities e ON e.id = value"
        " CROSS JOIN identities i ON i.entity = e.id"
        " GROUP BY e.id ORDER BY sum(i.uses) DESC, e.name LIMIT ?",
        [json.encode(best_known(store, type_, limit)).decode(), limit],
    ).fetchall()
    found = (
        Reported(Named(id=id_, name=name, type=type_, wikidata=item), article_count(store, id_))
        for id_, name, item in rows
    )
    return tuple(sorted(found, key=lambda own: -own.articles))
