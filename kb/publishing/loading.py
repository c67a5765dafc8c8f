"""Writing rows to a SQL copy in bulk."""

from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import Column, Connection, MetaData, Table, Text, exists, or_, select, true

from framekb.kb.publishing.connections import Database
from framekb.kb.publishing.rows import Row, Rows
from framekb.kb.publishing.tables import Tables

BATCH = 50_000


class Loader:
    def __init__(self, database: Database, connection: Connection, tables: Tables) -> None:
        self._database, self._connection, self._tables = database, connection, tables
        self.shrunk: set[str] = set()
        """The tables that have lost rows."""

    def fill(self, units: Iterable[Rows]) -> None:
        """Write to tables that were just made."""
        self._load(units, self._tables.contents)

    def merge(self, units: Iterable[Rows], ids: Collection[str] | None) -> None:
        """Make `units` all the rows of the things with `ids`, or with None, of the whole copy.

        They pass through temporary tables, so that a row that is as it was is not written, and
        one that stays is never deleted: a user's own table may refer to it.
        """
        tables = self._tables.contents
        staged = {
            name: self._temporary(
                name, *(Column(c.name, c.type, primary_key=c.primary_key) for c in table.c)
            )
            for name, table in tables.items()
        }
        self._load(units, staged)
        changed = self._temporary("ids", Column("id", Text, primary_key=True))
        self._load([(("ids", (own,)) for own in ids or ())], {"ids": changed})
        for name, table in tables.items():
            self._upsert(table, staged[name])
        for name, table in reversed(tables.items()):
            stays = exists().where(*(c == staged[name].c[c.name] for c in table.primary_key))
            removal = table.delete().where(~stays)
            if ids is not None:
                removal = removal.where(table.c[table.info["unit"]].in_(select(changed.c.id)))
            if self._connection.execute(removal).rowcount:
                self.shrunk.add(name)

    def _upsert(self, table: Table, staged: Table) -> None:
        # Without a WHERE, SQLite would read ON CONFLICT as part of a join.
        rows = select(staged).where(true())
        insert = self._database.insert(table).from_select(table.c.keys(), rows)
        new = {c.name: insert.excluded[c.name] for c in table.c if not c.primary_key}
        differences = [table.c[name].is_distinct_from(value) for name, value in new.items()]
        key = list(table.primary_key)
        self._connection.execute(
            insert.on_conflict_do_update(index_elements=key, set_=new, where=or_(*differences))
            if new
            else insert.on_conflict_do_nothing(index_elements=key)
        )

    def _temporary(self, name: str, *columns: Column[str]) -> Table:
        table = Table(f"framekb staged {name}", MetaData(), *columns, prefixes=["TEMPORARY"])
        table.create(self._connection)
        return table

    def _load(self, units: Iterable[Rows], into: Mapping[str, Table]) -> None:
        keys = {
            name: [place for place, column in enumerate(table.c) if column.primary_key]
            for name, table in into.items()
        }
        # By key, since a corpus may repeat an instance, and two referents may be one entity.
        waiting: dict[str, dict[Row, Row]] = {name: {} for name in into}

        def flush() -> None:
            for name, rows in waiting.items():
                if rows:
                    self._database.load(self._connection, into[name], list(rows.values()))
                    rows.clear()

        size = 0
        for unit in units:
            for name, row in unit:
                waiting[name].setdefault(tuple([row[i] for i in keys[name]]), storable(row))
                size += 1
            if size >= BATCH:
                flush()
                size = 0
        flush()
        for table in into.values():
            self._database.loaded(self._connection, table)


def storable(row: Row) -> Row:
    """PostgreSQL refuses NUL, and SQLite's functions stop at it. U+FFFD keeps the offsets."""
    return tuple([cell.replace("\0", "\ufffd") if type(cell) is str else cell for cell in row])
