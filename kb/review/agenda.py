"""The leads that were found at the last look, brought up to date by the journal."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from msgspec import Struct, json

from framekb.kb import journal
from framekb.kb.review.leads import Changed, leads
from framekb.kb.review.records import Lead
from framekb.kb.store import Store

SEEN = "reviewed up to"
"""The setting that holds the serial number of the last change that the kept leads take in."""
_GIVEN = "(SELECT value FROM json_each(:given))"
_PATIENCE = 100
"""Milliseconds to wait for a running build before leaving the leads for the next look to keep."""
_decode = json.Decoder(Lead).decode


class Agenda(Struct, frozen=True):
    leads: dict[str, Lead]
    kept: dict[str, Lead]
    """Those in the table."""
    since: str
    until: str


def look(store: Store) -> Agenda:
    """Every lead as the store is now, dismissed or not. Nothing is written."""
    since, until = store.setting(SEEN), str(journal.latest(store))
    kept = {id_: _decode(lead) for id_, lead in store.db.execute("SELECT id, lead FROM leads")}
    if since == until:
        return Agenda(kept, kept, since, until)
    changed = _changed(store, int(since), kept.values()) if since else None
    still = (k for k in kept.values() if changed and changed.entities.isdisjoint(k.parties))
    found = leads(store, changed) if not changed or changed.entities else ()
    return Agenda({lead.id: lead for lead in (*still, *found)}, kept, since, until)


def keep(store: Store, agenda: Agenda) -> None:
    """Save the next look some work, unless the store is busy, read-only or has moved on."""
    if agenda.since == agenda.until:
        return
    with _briefly(store), suppress(sqlite3.OperationalError), store.transaction():
        if store.setting(SEEN) != agenda.since:
            return
        gone = agenda.kept.keys() - agenda.leads.keys()
        store.db.executemany("DELETE FROM leads WHERE id = ?", ([own] for own in gone))
        new = (lead for lead in agenda.leads.values() if lead != agenda.kept.get(lead.id))
        rows = ((lead.id, json.encode(lead).decode()) for lead in new)
        store.db.executemany("REPLACE INTO leads VALUES (?, ?)", rows)
        store.set(SEEN, agenda.until)


@contextmanager
def _briefly(store: Store) -> Iterator[None]:
    [before] = store.db.execute("PRAGMA busy_timeout").fetchone()
    store.db.execute(f"PRAGMA busy_timeout = {_PATIENCE}")
    try:
        yield
    finally:
        store.db.execute(f"PRAGMA busy_timeout = {before}")


def _changed(store: Store, since: int, kept: Iterable[Lead]) -> Changed | None:
    """None if it may be any entity."""
    if next(journal.changed(store, "relation", since), None):
        return None
    pairs = [pair.split(" ") for pair in journal.changed(store, "pair", since)]
    dated = (end for pair in pairs if any(own[0].isdigit() for own in pair) for end in pair)
    altered = _with_namesakes(store, [*dated, *journal.changed(store, "entity", since)])
    entities = altered | _with_namesakes(store, [end for pair in pairs for end in pair])
    had = (own for own in kept if own.kind == "conflict" and not entities.isdisjoint(own.parties))
    return Changed(entities, altered, {party for own in had for party in own.parties})


def _with_namesakes(store: Store, ids: list[str]) -> set[str]:
    rows = store.db.execute(
        f"SELECT id FROM entities WHERE id IN {_GIVEN} UNION SELECT id FROM entities"
        f" WHERE mentioned AND name IN (SELECT name FROM entities WHERE id IN {_GIVEN})",
        {"given": json.encode(ids).decode()},
    )
    return {entity for (entity,) in rows}
