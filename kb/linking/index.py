"""An authority's records on disk, found by name."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path

from msgspec import json, msgpack
from msgspec.structs import replace

from framekb.kb.linking.spellings import loose_key
from framekb.ontology.authority import Record
from framekb.ontology.name_keys import name_key

AUTHORITY, WIKIDATA = "authority.sqlite", "wikidata.sqlite"
CANDIDATES = 50
"""The most records that are read for one name: the most popular."""

_SCHEMA = """
CREATE TABLE IF NOT EXISTS records (id TEXT PRIMARY KEY, record BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS names (
    name TEXT NOT NULL, rank REAL NOT NULL, id TEXT NOT NULL, PRIMARY KEY (name, rank, id)
) WITHOUT ROWID;
-- Where the records came from: a file, or each name that Wikidata has answered for.
CREATE TABLE IF NOT EXISTS origins (origin TEXT PRIMARY KEY) WITHOUT ROWID;
"""
_decode = msgpack.Decoder(Record).decode


@lru_cache(maxsize=20_000)
def index_key(name: str, is_person: bool) -> str:
    key = name_key(name, "PER" if is_person else "ORG", "en")
    return (key if is_person else loose_key(key, "en")).replace(" ", "")


class Index:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def find(self, key: str) -> list[Record]:
        rows = self._db.execute(
            "SELECT record FROM names JOIN records USING (id) WHERE name = ? ORDER BY rank LIMIT ?",
            [key, CANDIDATES],
        )
        return [_decode(packed) for (packed,) in rows]

    def has(self, origin: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM origins WHERE origin = ?", [origin]).fetchone())

    def add(self, records: Iterable[Record], origins: Iterable[str]) -> int:
        """Add all of `records`, or none if reading them fails. Returns how many there were."""
        db, count = self._db, 0
        with db:
            for record in records:
                count += 1
                record = self._with_earlier(record)
                packed = msgpack.encode(record)
                db.execute("INSERT OR REPLACE INTO records VALUES (?, ?)", [record.id, packed])
                names = (record.name, *record.aliases)
                keys = {index_key(name, record.type == "PER") for name in names} - {""}
                db.executemany(
                    "INSERT OR IGNORE INTO names VALUES (?, ?, ?)",
                    [(key, -(record.popularity or 0), record.id) for key in keys],
                )
            db.executemany("INSERT OR IGNORE INTO origins VALUES (?)", [(o,) for o in origins])
        return count

    def revise(
        self, revised: Callable[[Record], Record | None], forget: Callable[[str], bool]
    ) -> None:
        """Change or drop records, forget origins, and leave no trace of either in the file."""
        db = self._db
        stored = (_decode(packed) for (packed,) in db.execute("SELECT record FROM records"))
        changed = {old.id: new for old in stored if (new := revised(old)) != old}
        origins = [row for row in db.execute("SELECT origin FROM origins") if forget(row[0])]
        db.executemany("DELETE FROM origins WHERE origin = ?", origins)
        for table in ("names", "records"):
            query = f"DELETE FROM {table} WHERE id IN (SELECT value FROM json_each(?))"
            db.execute(query, [json.encode(list(changed)).decode()])
        self.add(filter(None, changed.values()), [])  # which commits all of it
        db.execute("VACUUM")

    def _with_earlier(self, record: Record) -> Record:
        """An id that comes again adds its names to the first record."""
        row = self._db.execute("SELECT record FROM records WHERE id = ?", [record.id]).fetchone()
        if not row:
            return record
        first: Record = _decode(row[0])
        names = dict.fromkeys((*first.aliases, record.name, *record.aliases))
        return replace(first, aliases=tuple(names))


@contextmanager
def open_index(path: Path) -> Iterator[Index]:
    """The index in `path`, which is made if need be."""
    with closing(sqlite3.connect(path)) as db:
        db.executescript(_SCHEMA)
        yield Index(db)
