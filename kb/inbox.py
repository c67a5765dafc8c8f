"""Articles that wait, on disk, to be parsed.

Gathering them first settles which copy of a resent story is the last, lets a damaged file be
withdrawn whole, and gives the progress bar its total.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Literal

from framekb.kb.erasure.tombstones import SALT
from framekb.kb.packing import pack, unpack
from framekb.kb.store import Store
from framekb.ontology.annotation import Article

Work = Literal["parse", "extract", "none"]


class Inbox:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        db.executescript(
            "PRAGMA synchronous = OFF;"
            " CREATE TABLE inbox (id TEXT UNIQUE, digest TEXT, work TEXT, article BLOB)"
        )

    def add(self, entries: Iterable[tuple[Article, str, Work]]) -> None:
        """Take each article with its digest and the work it needs; or none, if `entries` fails."""
        rows = (
            (article.id, digest, work, pack(article) if work == "parse" else None)
            for article, digest, work in entries
        )
        with self._db:
            self._db.executemany("INSERT OR REPLACE INTO inbox VALUES (?, ?, ?, ?)", rows)

    def count(self, work: Work) -> int:
        query = "SELECT count(*) FROM inbox WHERE work = ?"
        return int(self._db.execute(query, [work]).fetchone()[0])

    def ids(self, work: Work) -> Iterator[str]:
        query = "SELECT id FROM inbox WHERE work = ? ORDER BY rowid"
        return (row[0] for row in self._db.execute(query, [work]))

    def to_parse(self) -> Iterator[Article]:
        query = "SELECT article FROM inbox WHERE work = 'parse' ORDER BY rowid"
        return (unpack(row[0], Article) for row in self._db.execute(query))

    def digest(self, article_id: str) -> str:
        query = "SELECT digest FROM inbox WHERE id = ?"
        return str(self._db.execute(query, [article_id]).fetchone()[0])


@contextmanager
def open_inbox(store: Store) -> Iterator[Inbox]:
    """An empty inbox. It lies in the store's folder, since a temporary one may be in memory."""
    path = store.folder / "inbox.sqlite"
    for leftover in store.folder.glob(f"{path.name}*"):
        leftover.unlink()
    # Erased names must not lie in the folder even for a while. A file with no name goes with us.
    is_nameless = bool(store.setting(SALT))
    try:
        with closing(sqlite3.connect("" if is_nameless else path)) as db:
            yield Inbox(db)
    finally:
        path.unlink(missing_ok=True)
