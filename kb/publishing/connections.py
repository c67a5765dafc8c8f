"""Reaching a SQL database, and all that differs between PostgreSQL and SQLite."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol
from zlib import crc32

from sqlalchemy import (
    URL,
    Connection,
    NullPool,
    Table,
    create_engine,
    func,
    inspect,
    make_url,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError

from framekb.kb.publishing.rows import Row
from framekb.ontology.errors import FramekbError

PATIENCE = 60
"""Seconds to wait for another publisher, or for a server that has gone silent."""

_FORMS = "postgresql://USER@HOST/DATABASE, sqlite:///FILE, or a SPARQL server's http(s) address"


class Database(Protocol):
    name: str
    """Fit to be shown."""

    def transaction(self, prefix: str) -> AbstractContextManager[Connection]:
        """Be the one publisher of the copy with `prefix`. Its errors become `FramekbError`."""

    def load(self, connection: Connection, table: Table, rows: Sequence[Row]) -> None: ...

    def loaded(self, connection: Connection, table: Table) -> None:
        """Let the planner know what a table now holds."""

    def insert(self, table: Table) -> postgresql.Insert | sqlite.Insert: ...

    def purge(self, tables: Collection[str]) -> None:
        """After the transaction, clear away what is left of the rows that `tables` have lost."""


def database_at(address: str, *, outside: Path) -> Database:
    # No message repeats the address, since any part of a mistyped one may be a password.
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise FramekbError(f"the address to publish to is not a URL; write {_FORMS}") from None
    if url.password is not None or any("password" in name.lower() for name in url.query):
        raise FramekbError(
            "the URL holds a password, which others could read in the list of processes;"
            " take it out, and set PGPASSWORD or use ~/.pgpass"
        )
    if url.get_backend_name() in ("postgresql", "postgres"):
        return _PostgreSQL(url)
    if url.get_backend_name() != "sqlite":
        raise FramekbError(f"cannot publish to {url.get_backend_name()}; write {_FORMS}")
    if url.host or url.query or url.database in (None, "", ":memory:"):
        raise FramekbError("name a file, as in sqlite:///news.db or sqlite:////srv/news.db")
    path = Path(str(url.database)).expanduser()
    if path.resolve().is_relative_to(outside.resolve()):
        raise FramekbError(f"{path} is inside the knowledge base; name a file outside {outside}")
    return _SQLite(path)


class _PostgreSQL:
    def __init__(self, url: URL) -> None:
        self.name = url.set(drivername="postgresql", query={}).render_as_string()
        defaults = {
            "application_name": "framekb",
            "connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", "10"),
            "keepalives_idle": str(PATIENCE // 2),
            "keepalives_interval": str(PATIENCE // 6),
            "keepalives_count": "3",
        }
        query = {**defaults, **url.query, "client_encoding": "utf8"}
        self._url = url.set(drivername="postgresql+psycopg", query=query)

    @contextmanager
    def transaction(self, prefix: str) -> Iterator[Connection]:
        try:
            import psycopg
        except ImportError as error:
            raise FramekbError(
                "publishing to PostgreSQL needs psycopg: pip install 'framekb[postgresql]'"
            ) from error
        try:
            # A stricter level would show the copy as it was before the lock was granted.
            engine = create_engine(self._url, poolclass=NullPool, isolation_level="READ COMMITTED")
            with engine.begin() as connection:
                connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{PATIENCE}s'")
                lock = func.pg_advisory_xact_lock(crc32(f"framekb {prefix}".encode()))
                connection.execute(select(lock))
                yield connection
        except (DBAPIError, ArgumentError, psycopg.Error) as error:
            raise _failure(self.name, error) from None

    def load(self, connection: Connection, table: Table, rows: Sequence[Row]) -> None:
        driver = connection.connection.driver_connection
        assert driver
        columns = ", ".join(f'"{column.name}"' for column in table.c)
        with (
            driver.cursor() as cursor,
            cursor.copy(f'COPY "{table.name}" ({columns}) FROM STDIN') as copy,
        ):
            for row in rows:
                copy.write_row(row)

    def loaded(self, connection: Connection, table: Table) -> None:
        connection.exec_driver_sql(f'ANALYZE "{table.name}"')

    def insert(self, table: Table) -> postgresql.Insert:
        return postgresql.insert(table)

    def purge(self, tables: Collection[str]) -> None:
        """Nothing: the server vacuums by itself."""


class _SQLite:
    def __init__(self, path: Path) -> None:
        self.name = str(path)

    @contextmanager
    def transaction(self, prefix: str) -> Iterator[Connection]:
        try:
            with self._connected() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection
                connection.commit()
        except DBAPIError as error:
            raise _failure(self.name, error) from None

    def load(self, connection: Connection, table: Table, rows: Sequence[Row]) -> None:
        connection.exec_driver_sql(str(table.insert().compile(connection)), list(rows))

    def loaded(self, connection: Connection, table: Table) -> None:
        """Nothing: statistics would be written to a table that is not the copy's."""

    def insert(self, table: Table) -> sqlite.Insert:
        return sqlite.insert(table)

    def purge(self, tables: Collection[str]) -> None:
        # secure_delete misses the stale copy of a row that was once moved to another page.
        try:
            with self._connected() as connection:
                if set(inspect(connection).get_table_names()) <= set(tables):
                    connection.exec_driver_sql("VACUUM")
                    return
                # VACUUM would rewrite the user's own tables too, and may renumber their rows.
                for table in tables:
                    connection.exec_driver_sql(f'REINDEX "{table}"')
        except DBAPIError as error:
            raise FramekbError(
                f"{self.name} is up to date, but may hold traces of what was removed"
                f" ({error.orig}); put that right and run this again with --replace"
            ) from None

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        # Left to itself, the driver would run CREATE TABLE outside the transaction.
        engine = create_engine(
            URL.create("sqlite", database=self.name),
            poolclass=NullPool,
            connect_args={"isolation_level": None, "timeout": PATIENCE},
        )
        with engine.connect() as connection:
            for setting in ("secure_delete = ON", "foreign_keys = ON", "cache_size = -65536"):
                connection.exec_driver_sql(f"PRAGMA {setting}")
            yield connection
            # If the file has a write-ahead log, the old pages stay until it is emptied.
            connection.exec_driver_sql("PRAGMA main.wal_checkpoint(TRUNCATE)")


def _failure(name: str, error: Exception) -> FramekbError:
    reason = str(error.orig if isinstance(error, DBAPIError) else error)
    message = f"cannot publish to {name}: {reason}"
    if password := os.environ.get("PGPASSWORD"):
        message = message.replace(password, "***")
    return FramekbError(
        f"{' '.join(message.split()).rstrip('.')}. Nothing is half done;"
        " put that right and run this again"
    )
