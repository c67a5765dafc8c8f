"""What a knowledge base holds, read straight from the store."""

from collections.abc import Iterator

from msgspec import Struct, json

from framekb.kb.search.index import wanted
from framekb.kb.store import VERSION, Store
from framekb.ontology.annotation import NameType, Span
from framekb.ontology.extraction import EntityType, MentionKind

_ARTICLES_OF = (
    "SELECT u.article FROM identities own CROSS JOIN referents u ON u.identity = own.key"
    " WHERE own.entity"
)


class MentionRow(Struct, frozen=True):
    article: str
    span: Span
    """Offsets into the article's text."""
    text: str
    type: EntityType
    entity: str
    name: str
    """The entity's name."""
    wikidata: str | None
    links: tuple[str, ...]
    """All of the entity's links, as prefixed names."""
    kind: MentionKind


class Status(Struct, frozen=True):
    format_version: int
    articles: int
    languages: dict[str, int]
    sentences: int
    frame_instances: int
    mentions: int
    entities: int
    facts: int
    claims: int
    models: dict[str, int]
    """How many articles each model parsed."""
    model_folder: str
    """The model that builds use, or "shipped"."""
    bytes: int


def mentions(
    store: Store,
    *,
    article: str = "",
    entity: str = "",
    type_: NameType | None = None,
    names_only: bool = True,
) -> Iterator[MentionRow]:
    """Mentions in the order of their articles' ids. `entity` is an id, or words of a name."""
    entities = json.encode(sorted(wanted(store, entity))).decode()
    wanted_ids = "(SELECT value FROM json_each(:entities))"
    filters = {
        "a.id = :article": article,
        "e.type = :type": type_,
        f"i.entity IN {wanted_ids} AND a.key IN ({_ARTICLES_OF} IN {wanted_ids})": entity,
        "m.kind = 'name'": names_only,
    }
    where = " AND ".join(clause for clause, given in filters.items() if given) or "1"
    rows = store.db.execute(
        "SELECT a.id, m.start, m.end, m.text, e.type, e.id, e.name, e.wikidata, e.links, m.kind"
        " FROM articles a CROSS JOIN mentions m ON m.article = a.key"
        " CROSS JOIN referents r ON r.article = a.key AND r.number = m.referent"
        " CROSS JOIN identities i ON i.key = r.identity CROSS JOIN entities e ON e.id = i.entity"
        f" WHERE {where} ORDER BY a.id, m.start",
        {"article": article, "type": type_, "entities": entities},
    )
    for article_id, start, end, text, of_type, id_, name, wikidata, links, kind in rows:
        linked = json.decode(links, type=tuple[str, ...])
        yield MentionRow(article_id, (start, end), text, of_type, id_, name, wikidata, linked, kind)


def latest_articles(store: Store, entity: str, count: int) -> list[str]:
    """The ids of those that mention `entity`. Undated ones come last."""
    rows = store.db.execute(
        f"SELECT id FROM articles WHERE key IN ({_ARTICLES_OF} = ?) ORDER BY date DESC, id LIMIT ?",
        [entity, count],
    )
    return [own for (own,) in rows]


def best_facts(store: Store, entity: str, count: int) -> list[str]:
    """The ids of those in which `entity` takes part, the best sourced first."""
    rows = store.db.execute(
        "SELECT id FROM assertions WHERE (subject = :id OR object = :id OR at = :id)"
        " AND is_claim = 0 ORDER BY sources DESC, id LIMIT :count",
        {"id": entity, "count": count},
    )
    return [own for (own,) in rows]


def status(store: Store) -> Status:
    def count(query: str) -> int:
        return int(store.db.execute(f"SELECT {query}").fetchone()[0] or 0)

    languages = dict(store.db.execute("SELECT lang, count(*) FROM articles GROUP BY lang"))
    # Snapshots share most of their files, by hard links.
    sizes = {s.st_ino: s.st_size for s in (p.stat() for p in store.folder.rglob("*") if p.exists())}
    return Status(
        format_version=VERSION,
        articles=sum(languages.values()),
        languages=languages,
        sentences=count("sum(sentences) FROM articles"),
        frame_instances=count("sum(instances) FROM articles"),
        mentions=count("count(*) FROM mentions"),
        entities=count("count(*) FROM entities WHERE mentioned"),
        facts=count("count(*) FROM assertions WHERE NOT is_claim"),
        claims=count("count(*) FROM assertions WHERE is_claim"),
        models=dict(store.db.execute("SELECT model, count(*) FROM articles GROUP BY model")),
        model_folder=store.setting("model") or "shipped",
        bytes=sum(sizes.values()),
    )
