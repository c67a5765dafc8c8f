"""Giving a knowledge base its authorities, and linking its stored articles again."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from framekb.kb import articles
from framekb.kb.deriving import catch_up, derive
from framekb.kb.erasure.screening import screened_records
from framekb.kb.erasure.tombstones import tombstones
from framekb.kb.linking.index import AUTHORITY, WIKIDATA, open_index
from framekb.kb.linking.linker import authorities
from framekb.kb.rdf.projector import project
from framekb.kb.store import Store
from framekb.ontology.authority import Record
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError, Notice, Report
from framekb.pipeline.formats.authority import read_authority

ARTICLES_A_TRANSACTION = 500
RECORDS_A_NOTE = 250_000
PENDING = "relink after"
"""The setting that holds the key of the last article relinked, while others have yet to be."""


class Linked(Struct, frozen=True):
    """People, organisations and places, and how many of them have a link."""

    entities: int
    linked: int


def require_authority(path: Path) -> Path:
    if not path.is_file():
        raise FramekbError(f"no such authority file: {path}")
    return path


def adopt_authority(store: Store, path: Path, report: Report) -> None:
    """Index the file in place of the last, unless it is that one. A failure keeps the last."""
    index, partial = store.folder / AUTHORITY, store.folder / f"{AUTHORITY}.partial"
    origin = digest(bytes(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns)
    for left in store.folder.glob(f"{partial.name}*"):  # by a run that was killed
        left.unlink()
    if index.exists():
        with open_index(index) as old:
            if old.has(origin):
                return
    try:
        with open_index(partial) as new:
            records = screened_records(tombstones(store), read_authority(path, report))
            if not new.add(_counted(records, path, report), [origin]):
                raise FramekbError(f"{path} has no record of a person, organisation or place")
        store.set(PENDING, "0")
        partial.replace(index)
    finally:
        partial.unlink(missing_ok=True)


def _counted(records: Iterable[Record], path: Path, report: Report) -> Iterator[Record]:
    """A large file takes minutes, before there is any article to count."""
    for number, record in enumerate(records, 1):
        yield record
        if number % RECORDS_A_NOTE == 0:
            report(Notice(str(path), f"{number:,} records indexed so far"))


def ask_wikidata(
    store: Store, endpoint: str, contact: str, progress: Callable[[int, int], None]
) -> None:
    """Fetch the records for each name that has not been asked about before."""
    from framekb.kb.linking.wikidata import ENDPOINT, NAMES_A_REQUEST, Wikidata

    contact = contact or store.setting("contact")
    service = Wikidata(endpoint or ENDPOINT, contact)
    store.set("contact", contact)
    rows = store.db.execute(
        "SELECT DISTINCT i.name FROM identities i JOIN entities e ON e.id = i.entity"
        " WHERE i.uses AND e.type IN ('PER', 'ORG', 'LOC') ORDER BY i.name"
    )
    with open_index(store.folder / WIKIDATA) as cache:
        names = [name for (name,) in rows if not cache.has(name)]
        for start in range(0, len(names), NAMES_A_REQUEST):
            progress(start, len(names))
            batch = names[start : start + NAMES_A_REQUEST]
            records = service.records(batch)
            store.set(PENDING, "0")
            cache.add(screened_records(tombstones(store), records), batch)


def finish_relinking(store: Store, progress: Callable[[int, int], None]) -> None:
    """Link the articles that were stored before the authorities last changed. Then `catch_up`."""
    done = total = 0
    while after := store.setting(PENDING):
        rows = store.db.execute(
            "SELECT key, id FROM articles WHERE key > ? ORDER BY key LIMIT ?",
            [int(after), ARTICLES_A_TRANSACTION],
        ).fetchall()
        with store.transaction(), authorities(store.folder):
            for _, article_id in rows:
                articles.relink(store, article_id)
            derive(store, in_bulk=True)
            store.set(PENDING, str(rows[-1][0]) if rows else "")
        done += len(rows)
        total = total or store.db.execute("SELECT count(*) FROM articles").fetchone()[0]
        progress(done, total)


def relink(store: Store, progress: Callable[[int, int], None]) -> Linked:
    """Link every stored article again, and publish the result."""
    store.set(PENDING, "0")
    finish_relinking(store, progress)
    catch_up(store)
    project(store)
    query = (
        "SELECT count(*), count(nullif(links, '[]')) FROM entities"
        " WHERE mentioned AND type IN ('PER', 'ORG', 'LOC')"
    )
    return Linked(*store.db.execute(query).fetchone())
