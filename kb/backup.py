"""Copying a knowledge base while it is in use."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from framekb.kb.linking.index import AUTHORITY, WIKIDATA
from framekb.kb.store import DATABASE, Store, open_store
from framekb.ontology.errors import FramekbError


class Backup(Struct, frozen=True):
    folder: str
    articles: int
    decisions: int
    size: int
    """In bytes."""


def back_up(store: Store, target: Path) -> Backup:
    """The copy is made beside `target`, and gets that name only when it is whole.

    The RDF view is left out, since the copy's first query makes it again.
    """
    place = target.resolve()
    if place.is_relative_to(store.folder.resolve()):
        raise FramekbError(f"{target} is inside {store.folder}; name a folder outside it")
    if place.exists() and not (place.is_dir() and not any(place.iterdir())):
        raise FramekbError(f"{target} exists, and is left as it is; name a new or empty folder")
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(".partial", f"{place.name}.", place.parent) as beside:
            copy = Path(beside, "copy")
            copy.mkdir()
            shutil.copymode(store.folder, copy)
            _fill(store.folder, copy)
            articles, decisions = _counts(copy)
            size = sum(file.stat().st_size for file in copy.iterdir())
            if place.exists():
                place.rmdir()  # which fails, as the renaming does, if it was filled meanwhile
            copy.rename(place)
    except (OSError, sqlite3.Error) as error:
        raise FramekbError(f"cannot back up to {target}: {error}; no backup was made") from error
    return Backup(str(target), articles, decisions, size)


def _fill(folder: Path, copy: Path) -> None:
    """Start again if another authority is adopted meanwhile, since links must fit their index."""
    while True:
        authority = _identity(folder / AUTHORITY)
        for name in (DATABASE, AUTHORITY, WIKIDATA):
            if (folder / name).exists():
                _copy_database(folder / name, copy / name)
        if authority == _identity(folder / AUTHORITY):
            return


def _identity(path: Path) -> int | None:
    return path.stat().st_ino if path.exists() else None


def _copy_database(source: Path, target: Path) -> None:
    """As of one moment, without holding up a writer, and without the free pages."""
    target.unlink(missing_ok=True)
    with closing(sqlite3.connect(source, timeout=60)) as db:
        db.execute("VACUUM INTO CAST(? AS TEXT)", [os.fsencode(target)])
    if target.name == DATABASE:
        with closing(sqlite3.connect(target)) as db:
            db.execute("PRAGMA journal_mode = WAL")
    with target.open("r+b") as file:
        os.fsync(file.fileno())
    shutil.copymode(source, target)


def _counts(copy: Path) -> tuple[int, int]:
    with open_store(copy) as store:
        query = "SELECT (SELECT count(*) FROM articles), (SELECT count(*) FROM decisions)"
        articles, decisions = store.db.execute(query).fetchone()
    return articles, decisions
