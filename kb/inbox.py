"""Articles that wait, on disk, to be parsed.

Gathering them first settles which copy of a resent story counts, lets a damaged file be withdrawn
whole, and gives the progress its total. A build that is stopped leaves the inbox behind, so that
the next need not read the same files again.
"""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import starmap
from pathlib import Path
from typing import Literal

from msgspec import Struct

from framekb.kb.erasure.tombstones import SALT
from framekb.kb.packing import pack, unpack
from framekb.kb.store import Store
from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError, Notice

SECONDS_A_COMMIT = 5

Work = Literal["parse", "extract", "none", "retracted"]

# A cache that holds the queue's index spares the journal a sync for each page that spills.
_SCHEMA = """
PRAGMA cache_size = -65536;
BEGIN;
CREATE TABLE IF NOT EXISTS files (stamp TEXT UNIQUE, start INTEGER, stop INTEGER, wanted INTEGER);
-- A file's items are a run of keys. One with no id is a notice.
CREATE TABLE IF NOT EXISTS items (
    key INTEGER PRIMARY KEY, id TEXT, digest TEXT, version TEXT, packed BLOB
);
CREATE INDEX IF NOT EXISTS items_by_id ON items (id);
UPDATE files SET wanted = 0;
DROP TABLE IF EXISTS queue;
CREATE TABLE queue (item INTEGER, id TEXT UNIQUE, digest TEXT, version TEXT, file TEXT, work TEXT);
"""
_WITHIN = "FROM items WHERE key >= ? AND key < ?"


class Copy(Struct, frozen=True, gc=False):
    """What tells one copy of a story from another."""

    id: str
    digest: str
    version: str = ""


Item = tuple[Copy, Article | None]
"""A copy comes without its article if that needs no parsing."""


class Inbox:
    """What was read from each file, and the queue of what this build does with it."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db, self._committed = db, time.monotonic()

    def take(self, stamp: str | None, items: Iterable[Item]) -> range:
        """Keep all of a file's items, or none if reading fails. `stamp` will recall them."""
        self._forget("stamp = ?", stamp)
        start = self._next_key()
        try:
            for copy, article in items:
                row = [copy.id, copy.digest, copy.version, pack(article) if article else None]
                self._db.execute("INSERT INTO items VALUES (NULL, ?, ?, ?, ?)", row)
        except FramekbError:
            self._db.execute("DELETE FROM items WHERE key >= ?", [start])
            raise
        file = range(start, self._next_key())
        self._db.execute("INSERT INTO files VALUES (?, ?, ?, 1)", [stamp, file.start, file.stop])
        if stamp and time.monotonic() - self._committed > SECONDS_A_COMMIT:
            self._commit()
        return file

    def note(self, notice: Notice) -> None:
        """Keep a notice with the file that is being taken."""
        self._db.execute("INSERT INTO items (packed) VALUES (?)", [pack(notice)])

    def recall(self, stamp: str | None) -> range | None:
        query = "UPDATE files SET wanted = 1 WHERE stamp = ? RETURNING start, stop"
        return next(starmap(range, self._db.execute(query, [stamp]).fetchall()), None)

    def notices(self, file: range) -> Iterator[Notice]:
        rows = self._db.execute(f"SELECT packed {_WITHIN} AND id IS NULL", [file.start, file.stop])
        return (unpack(packed, Notice) for (packed,) in rows)

    def copies(self, file: range, *, bare: bool = False) -> Iterator[tuple[int, Copy]]:
        """Each with its key. With `bare`, only those that came without their article."""
        query = f"SELECT key, id, digest, version {_WITHIN} AND id NOTNULL"
        rows = self._db.execute(query + " AND packed IS NULL" * bare, [file.start, file.stop])
        return ((key, Copy(*fields)) for key, *fields in rows)

    def waiting(self, article_id: str) -> Article | None:
        """The last copy that was taken, if it is to be parsed."""
        query = "SELECT packed FROM items WHERE id = ? ORDER BY key DESC LIMIT 1"
        row = self._db.execute(query, [article_id]).fetchone()
        return unpack(row[0], Article) if row and row[0] else None

    def queued(self, article_id: str) -> tuple[Copy, str] | None:
        """The copy that is in the queue, and the name of its file."""
        query = "SELECT file, id, digest, version FROM queue WHERE id = ?"
        row = self._db.execute(query, [article_id]).fetchone()
        return (Copy(*row[1:]), row[0]) if row else None

    def enqueue(self, key: int, copy: Copy, file: str, work: Work) -> None:
        row = [key, copy.id, copy.digest, copy.version, file, work]
        self._db.execute("INSERT OR REPLACE INTO queue VALUES (?, ?, ?, ?, ?, ?)", row)

    def seal(self) -> None:
        """All is gathered. What only an earlier build wanted goes, and the rest is made safe."""
        self._forget("wanted = ?", 0)
        if self.is_worth_keeping():
            self._commit()

    def is_worth_keeping(self) -> bool:
        return bool(self._db.execute("SELECT 1 FROM files WHERE stamp NOTNULL").fetchone())

    def count(self, work: Work) -> int:
        query = "SELECT count(*) FROM queue WHERE work = ?"
        return int(self._db.execute(query, [work]).fetchone()[0])

    def ids(self, work: Work) -> Iterator[str]:
        query = "SELECT id FROM queue WHERE work = ? ORDER BY rowid"
        return (row[0] for row in self._db.execute(query, [work]))

    def to_parse(self) -> Iterator[Article]:
        rows = self._db.execute(
            "SELECT packed FROM queue CROSS JOIN items ON key = item"
            " WHERE work = 'parse' AND packed NOTNULL ORDER BY queue.rowid"
        )
        return (unpack(packed, Article) for (packed,) in rows)

    def digest(self, article_id: str) -> str:
        query = "SELECT digest FROM queue WHERE id = ?"
        return str(self._db.execute(query, [article_id]).fetchone()[0])

    def _next_key(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(key), 0) + 1 FROM items").fetchone()[0])

    def _forget(self, condition: str, value: object) -> None:
        runs = self._db.execute(f"SELECT start, stop FROM files WHERE {condition}", [value])
        self._db.executemany(f"DELETE {_WITHIN}", runs)
        self._db.execute(f"DELETE FROM files WHERE {condition}", [value])

    def _commit(self) -> None:
        self._db.executescript("BEGIN")  # which commits first
        self._committed = time.monotonic()


@contextmanager
def open_inbox(store: Store) -> Iterator[Inbox]:
    """The inbox lies in the store's folder, since a temporary one may be in memory."""
    path, keep = store.folder / "inbox.sqlite", False
    # Erased names must not lie in the folder even for a while. A file with no name goes with us.
    if is_nameless := bool(store.setting(SALT)):
        _remove(path)
    try:
        with closing(_connect("") if is_nameless else _reopen(path)) as db:
            try:
                yield (inbox := Inbox(db))
            except BaseException as error:
                # The disk may be full, and the knowledge base needs some room even to be read.
                keep = not isinstance(error, OSError | sqlite3.Error) and inbox.is_worth_keeping()
                raise
    finally:
        if not keep:
            _remove(path)


def _reopen(path: Path) -> sqlite3.Connection:
    try:
        return _connect(path)
    except sqlite3.DatabaseError:  # It is damaged, and held nothing that the input lacks.
        _remove(path)
        return _connect(path)


def _connect(path: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(path)
    db.executescript(_SCHEMA)
    return db


def _remove(path: Path) -> None:
    for own in path.parent.glob(f"{path.name}*"):
        own.unlink()
