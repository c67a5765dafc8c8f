"""What is kept of an erased person: salted hashes, which answer only "is it this?"."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from secrets import token_hex
from typing import Literal

from msgspec import msgpack

from framekb.kb.store import Store

Kind = Literal[
    # Forms of the words of their names. A `sole` surname is nobody else's, and no common word.
    "given", "family", "sole", "whole", "particle", "initial",
    # Their whole names, and those of others that resemble them.
    "key", "middle", "other key",
    # A referent, by its article and key, that is or is not they.
    "article", "referent", "other referent",
    # What tells them from a namesake.
    "gender", "dated", "year", "tie", "company", "link", "other year", "other tie", "other link",
    # How the erasure was asked for, so that asking again erases nobody else.
    "asked",
]  # fmt: skip
Mark = tuple[Kind, *tuple[str, ...]]

SALT = "erasure salt"
_PSEUDONYM = re.compile("erased-[0-9a-f]{24}")
_NOBODY: frozenset[int] = frozenset()


class Tombstones:
    """Those of one knowledge base. They share a salt, so that a word is hashed once for all."""

    def __init__(self, salt: str, rows: Iterable[tuple[bytes, int]] = ()) -> None:
        self.salt = salt
        self._bearers: defaultdict[bytes, frozenset[int]] = defaultdict(frozenset)
        for hashed, erasure in rows:
            self._bearers[hashed] |= {erasure}
        self.having = lru_cache(maxsize=200_000)(self._having)

    def _having(self, *mark: str) -> frozenset[int]:
        """The erasures that left this mark."""
        return self._bearers.get(self.hashed(*mark), _NOBODY)

    def hashed(self, *mark: str) -> bytes:
        return blake2b(msgpack.encode(mark), key=bytes.fromhex(self.salt), digest_size=12).digest()

    def pseudonym(self, article_id: str) -> str:
        """The id under which an article is stored if its own spells an erased name."""
        is_one = _PSEUDONYM.fullmatch(article_id)
        return article_id if is_one else f"erased-{self.hashed('id', article_id).hex()}"


class Tombstone:
    """One person's. `erasure` is the number of the decision."""

    def __init__(self, among: Tombstones, erasure: int) -> None:
        self.among, self.erasure = among, erasure

    def has(self, kind: Kind, *parts: str) -> bool:
        return self.erasure in self.among.having(kind, *parts)


def tombstones(store: Store) -> Tombstones | None:
    """None until somebody is erased."""
    if not (salt := store.setting(SALT)):
        return None
    # A copy of the folder shares the salt, and may since have erased somebody else.
    state = store.setting("erasure state")
    if state not in _LATEST:
        loaded = Tombstones(salt, store.db.execute("SELECT mark, erasure FROM tombstones"))
        _LATEST.clear()
        _LATEST[state] = loaded
        return loaded
    return _LATEST.get(state) or tombstones(store)


_LATEST: dict[str, Tombstones] = {}


def unsaved(store: Store) -> Tombstones:
    """An empty set with the store's salt, or a new one."""
    return Tombstones(store.setting(SALT) or token_hex(16))


def tombstone_of(marks: Iterable[Mark], salted: Tombstones) -> Tombstone:
    rows = ((salted.hashed(*mark), 0) for mark in marks)
    return Tombstone(Tombstones(salted.salt, rows), 0)


def save(store: Store, marks: Iterable[Mark], salted: Tombstones, erasure: int) -> None:
    store.set(SALT, salted.salt)
    store.set("erasure state", token_hex(8))
    rows = ((salted.hashed(*mark), erasure) for mark in marks)
    store.db.executemany("INSERT OR IGNORE INTO tombstones VALUES (?, ?)", rows)
