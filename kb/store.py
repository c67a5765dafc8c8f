"""A knowledge base's folder and its SQLite database, which is the truth."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from errno import EDQUOT, EFBIG, ENOSPC
from importlib.resources import files
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from framekb.ontology.errors import FramekbError

DATABASE = "framekb.sqlite"
LOCK, TURN = "writer.lock", "turn.lock"
LONGEST_WAIT = 60
SECONDS_TO_CREATE = 5
LOG_BYTES_KEPT = 64 << 20
CACHE_KILOBYTES, LOG_PAGES = 128_000, 14_000
"""A build's transaction changes thousands of pages, many of which the next changes again."""
APPLICATION_ID = int.from_bytes(b"FrKB")
VERSION = 1
ERASING = "erasing"
"""The setting that says what an unfinished erasure has yet to clear."""

Kind = Literal["article", "entity", "assertion", "pair", "relation"]
"""What can change. A pair is the two ends of facts, in order, with a space between them."""


class BusyError(FramekbError):
    """Another process is writing to the knowledge base."""


class Store:
    """An open knowledge base. Get one from `open_store`."""

    def __init__(self, folder: Path, db: sqlite3.Connection) -> None:
        self.folder = folder
        self.db = db

    @contextmanager
    def writing(self, wait: float = 0) -> Iterator[None]:
        """Be the one writer, if need be after `wait` seconds. Readers are not held up.

        An erasure that was stopped is finished first.
        """
        with self.locked(wait):
            if self.setting(ERASING):
                from framekb.kb.erasure.files import finish  # which needs this module

                finish(self)
            yield

    @contextmanager
    def locked(self, wait: float = 0) -> Iterator[None]:
        lock = FileLock(self.folder / LOCK)
        try:
            lock.acquire(timeout=wait)
        except Timeout as error:
            raise BusyError(
                f"another process is writing to {self.folder}; run this again when it has finished"
            ) from error
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.db:
            # SQLite keeps no queue: a build could begin again and again while a decision sleeps.
            # Whoever waits holds this lock, and so goes next.
            with FileLock(self.folder / TURN).acquire(LONGEST_WAIT, poll_interval=0.005):
                self.db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        """See the store as it is now, whatever a writer does meanwhile."""
        with self.db:
            self.db.execute("BEGIN")
            yield

    def row(self, query: str, *values: object) -> sqlite3.Row | None:
        """The first row of an answer, with its columns by name."""
        cursor = self.db.execute(query, values)
        found = cursor.fetchone()
        return sqlite3.Row(cursor, found) if found else None

    def setting(self, name: str) -> str:
        row = self.db.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return str(row[0]) if row else ""

    def set(self, name: str, value: str) -> None:
        self.db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, value])

    def mark(self, kind: Kind, changed: str) -> None:
        """Record, with the change itself, that what derives from it is out of date."""
        self.db.execute("REPLACE INTO changes (kind, id) VALUES (?, ?)", [kind, changed])


@contextmanager
def open_store(folder: Path, *, create: bool = False) -> Iterator[Store]:
    """Open the knowledge base in `folder`. With `create`, a missing or empty folder becomes one."""
    try:
        if not (folder / DATABASE).is_file():
            _make_room(folder, create)
        with closing(
            sqlite3.connect(folder / DATABASE, timeout=LONGEST_WAIT, isolation_level=None)
        ) as db:
            store = Store(folder, db)
            _check_format(store, create)
            db.execute("PRAGMA foreign_keys = ON")
            # With NORMAL, a power cut could take back a decision that its editor saw made.
            db.execute("PRAGMA synchronous = FULL")
            db.execute(f"PRAGMA journal_size_limit = {LOG_BYTES_KEPT}")
            db.execute(f"PRAGMA cache_size = -{CACHE_KILOBYTES}")
            db.execute(f"PRAGMA wal_autocheckpoint = {LOG_PAGES}")
            yield store
    except (sqlite3.OperationalError, OSError) as error:
        if isinstance(error, BrokenPipeError):
            raise
        if _is_out_of_room(error):
            raise FramekbError(
                f"cannot write to {folder}, or to a temporary file: {error}. What was stored "
                "before is safe; make room on the disk, and run the same command to finish"
            ) from error
        raise FramekbError(f"cannot use the knowledge base in {folder}: {error}") from error
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            raise
        raise FramekbError(f"{folder / DATABASE} is damaged ({error}); restore a copy") from error


def _is_out_of_room(error: sqlite3.OperationalError | OSError) -> bool:
    if isinstance(error, sqlite3.OperationalError):
        # A quota or a limit on a file's size is a failed write to SQLite.
        failures = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
        return error.sqlite_errorname in failures
    # Oxigraph gives the words, and no number.
    return any(os.strerror(code) in str(error) for code in (ENOSPC, EDQUOT, EFBIG))


def _make_room(folder: Path, create: bool) -> None:
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
        if (folder / DATABASE).is_file():  # Another build has just begun it.
            return
        raise FramekbError(
            f"{folder} is not a knowledge base, and is left as it is; name a new or empty folder"
        )
    if not create:
        raise _missing(folder)
    folder.mkdir(parents=True, exist_ok=True)


def _missing(folder: Path) -> FramekbError:
    return FramekbError(
        f"there is no knowledge base in {folder}; make one with `framekb build FILE --kb {folder}`"
    )


def _check_format(store: Store, create: bool) -> None:
    db = store.db
    application, version, tables = db.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not tables and not application:
        if not create:
            raise _missing(store.folder)
        schema = files(__package__).joinpath("schema.sql").read_text("utf-8")
        with store.locked(SECONDS_TO_CREATE):
            if store.row("SELECT 1 FROM sqlite_schema"):  # Another build came first.
                return
            db.execute("PRAGMA journal_mode = WAL")
            db.executescript(
                f"BEGIN; {schema} PRAGMA application_id = {APPLICATION_ID};"
                f" PRAGMA user_version = {VERSION}; COMMIT;"
            )
    elif application != APPLICATION_ID:
        raise FramekbError(
            f"{store.folder / DATABASE} was not made by framekb; name another folder"
        )
    elif version > VERSION:
        raise FramekbError(
            f"{store.folder} has format version {version}, and this framekb knows {VERSION}; "
            "upgrade framekb"
        )
