"""The latest version of each story that has come, which keeps earlier ones out."""

from msgspec import Struct
from msgspec.structs import replace

from framekb.kb.packing import pack, unpack
from framekb.kb.store import Store
from framekb.ontology.annotation import Article

_STORED = "SELECT parsed, key FROM articles JOIN contents ON article = key WHERE id = ?"


class _Versioned(Struct, frozen=True):
    version: str = ""


def latest_version(store: Store, article_id: str) -> str:
    """That of the stored article or of a retracted one. Empty if there is none."""
    query = f"{_STORED} UNION ALL SELECT parsed, NULL FROM retracted WHERE id = ?"
    rows = store.db.execute(query, [article_id, article_id])
    return max((unpack(parsed, _Versioned).version for parsed, _ in rows), default="")


def note_version(store: Store, article_id: str, version: str) -> None:
    """A stored article has come again, the same but for its version."""
    if version <= latest_version(store, article_id):
        return
    with store.transaction():
        for parsed, key in store.db.execute(_STORED, [article_id]).fetchall():
            newer = pack(replace(unpack(parsed, Article), version=version))
            store.db.execute("UPDATE contents SET parsed = ? WHERE article = ?", [newer, key])
