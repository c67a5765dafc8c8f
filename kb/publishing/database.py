"""Bringing a copy in PostgreSQL or SQLite up to date, in one transaction."""

from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import Connection

from framekb.kb import journal
from framekb.kb.publishing import rows
from framekb.kb.publishing.connections import database_at
from framekb.kb.publishing.copies import Published, own_id, require_own, resume_from
from framekb.kb.publishing.layout import lay_out, tables_with
from framekb.kb.publishing.loading import Loader, storable
from framekb.kb.publishing.tables import FORMAT, Tables
from framekb.kb.publishing.withheld import Withheld
from framekb.kb.store import Kind, Store

_EVERY: dict[Kind, str] = {
    "entity": "SELECT id FROM entities WHERE mentioned OR redirect IS NOT NULL",
    "assertion": "SELECT id FROM assertions",
    "article": "SELECT id FROM articles",
}


def publish_tables(
    store: Store, url: str, *, prefix: str | None = None, replace: bool = False
) -> Published:
    database, tables = database_at(url, outside=store.folder), tables_with(prefix)
    # The lock comes before the bookmark, so that of two publishers the later has the later state.
    with database.transaction(tables.prefix) as connection:
        made = lay_out(connection, tables, database.name)
        last = connection.execute(tables.publication.select()).first()
        require_own(store, last.knowledge_base if last else "", database.name, replace=replace)
        state = {"knowledge_base": own_id(store), "bookmark": journal.bookmark(store)}
        with store.reading():
            since = resume_from(store, last.bookmark) if last else None
            if replace or made or not _has_relations(connection, tables, store):
                since = None
            withheld, loader = Withheld(store), Loader(database, connection, tables)
            ids = {kind: _ids(store, withheld, kind, since) for kind in _EVERY}
            units = _units(store, withheld, ids)
            if made == tables.metadata.tables.keys():
                loader.fill(units)
            elif since is None:
                loader.merge(units, None)
            elif any(ids.values()):
                keys = [*ids["entity"], *ids["assertion"], *map(rows.article_key, ids["article"])]
                loader.merge(units, keys)
        connection.execute(tables.publication.delete())
        connection.execute(tables.publication.insert().values(**state, format=FORMAT))
    if replace or (last and since is None) or loader.shrunk & {"articles", "sentences"}:
        database.purge(tables.metadata.tables.keys())
    return Published(
        target=database.name,
        full=since is None,
        articles=len(ids["article"]),
        entities=len(ids["entity"]),
        assertions=len(set(ids["assertion"]) - withheld.facts),
        held_back=tuple(sorted(withheld.facts)),
        held_instances=withheld.instances,
    )


def _has_relations(connection: Connection, tables: Tables, store: Store) -> bool:
    """The journal does not tell when a new version of framekb brings other relations."""
    copied = {tuple(row) for row in connection.execute(tables["relations"].select())}
    return copied == {storable(row) for _, row in rows.of_relations(store)}


def _ids(store: Store, withheld: Withheld, kind: Kind, since: int | None) -> list[str]:
    if since is None:
        return [own for (own,) in store.db.execute(_EVERY[kind])]
    return withheld.changed(kind, since)


def _units(
    store: Store, withheld: Withheld, ids: Mapping[Kind, Sequence[str]]
) -> Iterator[rows.Rows]:
    yield rows.of_relations(store)
    yield from (rows.of_entity(store, own) for own in ids["entity"])
    yield from (rows.of_assertion(store, own, withheld) for own in ids["assertion"])
    yield from (rows.of_article(store, own, withheld) for own in ids["article"])
