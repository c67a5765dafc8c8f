"""The articles that mention an entity."""

from msgspec import Struct

from framekb.kb import articles
from framekb.kb.checking.findings import Mentioned, mentioned_in
from framekb.kb.store import Store


class Coverage(Struct, frozen=True, kw_only=True):
    """An article, and how it first names the entity."""

    id: str
    title: str
    outlet: str
    date: str
    names: tuple[str, ...]
    """The spellings that `split` takes."""
    mention: Mentioned | None


def articles_of(store: Store, entity: str, limit: int, offset: int) -> list[Coverage]:
    """The last stored first."""
    rows = store.db.execute(
        "SELECT a.id, group_concat(i.name, char(10)) FROM identities i CROSS JOIN referents r"
        " ON r.identity = i.key CROSS JOIN articles a ON a.key = r.article WHERE i.entity = ?"
        " GROUP BY a.key ORDER BY a.key DESC LIMIT ? OFFSET ?",
        [entity, limit, offset],
    )
    return [
        Coverage(
            id=article_id,
            title=stored.title,
            outlet=stored.source,
            date=stored.date,
            names=tuple(sorted(set(names.split("\n")))),
            mention=next(mentioned_in(store, entity, article_id, stored), None),
        )
        for article_id, names in rows.fetchall()
        if (stored := articles.outline(store, article_id))
    ]
