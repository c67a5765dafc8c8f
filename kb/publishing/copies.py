"""What every published copy has in common, whatever holds it."""

import uuid

from msgspec import Struct

from framekb.kb import journal
from framekb.kb.store import Store
from framekb.ontology.errors import FramekbError


class Published(Struct, frozen=True, kw_only=True):
    """What one publication did. The counts are of what was written or removed."""

    target: str
    """Where it went, without credentials."""
    full: bool
    """Whether the copy was made anew, and not only brought up to date."""
    articles: int
    entities: int
    assertions: int
    """Facts and claims."""
    held_back: tuple[str, ...]
    """The ids of all the facts that wait for approval or a second source."""
    held_instances: int
    """The frame instances that were held back from the articles written."""


def own_id(store: Store) -> str:
    """What tells this knowledge base's copies from another's. Call it outside a transaction."""
    if not store.setting("id"):
        with store.transaction():
            store.db.execute("INSERT OR IGNORE INTO settings VALUES ('id', ?)", [uuid.uuid4().hex])
    return store.setting("id")


def require_own(store: Store, owner: str, target: str, *, replace: bool) -> None:
    """Refuse a copy whose `owner` is another knowledge base, unless the user said to replace it."""
    if owner and owner != own_id(store) and not replace:
        raise FramekbError(
            f"{target} holds a copy of another knowledge base than {store.folder}, and is left as "
            "it is; publish somewhere else, or overwrite it with --replace"
        )


def resume_from(store: Store, bookmark: str) -> int | None:
    """The last change that a copy with `bookmark` has, or None if it must be made anew."""
    since = journal.serial_of(store, bookmark)
    # Other relations may make other things harmful, in any article.
    if since is None or any(journal.changed(store, "relation", since)):
        return None
    return since
