"""What has changed since a copy was made. The RDF view and published copies all follow it."""

import uuid
from collections.abc import Iterator

from framekb.kb.store import Kind, Store


def latest(store: Store) -> int:
    """The serial number of the last change."""
    return int(store.db.execute("SELECT coalesce(max(serial), 0) FROM changes").fetchone()[0])


def changed(store: Store, kind: Kind, since: int) -> Iterator[str]:
    """The ids of what was added, changed or removed after the change `since`."""
    query = "SELECT id FROM changes WHERE serial > ? AND +kind = ? ORDER BY serial"
    return (own for (own,) in store.db.execute(query, [since, kind]))


def bookmark(store: Store) -> str:
    """A name for the present moment, which a copy can keep. Take it before reading the store.

    A serial number alone would mean something else to a restored backup, or to another store.
    """
    name = uuid.uuid4().hex
    with store.transaction():
        store.db.execute("INSERT INTO bookmarks VALUES (?, ?)", [name, latest(store)])
    return name


def serial_of(store: Store, name: str) -> int | None:
    """The last change before a bookmark, unless this store never made it."""
    row = store.row("SELECT serial FROM bookmarks WHERE name = ?", name)
    return int(row[0]) if row else None
