"""A bare surname or first name: it joins the full name that keeps the same company, or nobody."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial

from msgspec import json, msgpack

from framekb.kb.identity.ledger import Ledger
from framekb.kb.identity.partition import Member
from framekb.kb.identity.records import Identity, Traits, conflicts
from framekb.kb.identity.replay import Group
from framekb.kb.store import Store
from framekb.ontology.digest import digest

SURNAME, FIRST_NAME = 1.0, 2.0
"""The support needed. An organisation or a person in the same sentence gives 1."""
LEAD = 2.0
"""How many times the runner-up's support the best must have."""


def rouse(store: Store) -> None:
    """Mark the bare names that changes of company could move. Call it once bearers are known."""
    db = store.db
    parted = (
        "SELECT word, other, name_key FROM met CROSS JOIN company USING (word, other, name_key)"
        " WHERE NOT uses"
    )
    db.execute(
        f"INSERT OR IGNORE INTO unresolved SELECT identity FROM ({parted})"
        " CROSS JOIN waiting USING (word, other)"
    )
    db.execute(f"DELETE FROM company WHERE (word, other, name_key) IN ({parted})")
    # More support for its own entity moves nobody, nor does too little for another.
    gains = db.execute(
        "SELECT DISTINCT w.identity, e.bare, b.entity, b.name_key FROM met m"
        " CROSS JOIN bearers b USING (name_key) CROSS JOIN waiting w USING (word, other)"
        " CROSS JOIN identities i ON i.key = w.identity CROSS JOIN entities e ON e.id = i.entity"
        " WHERE b.entity IS NOT i.entity AND i.key NOT IN unresolved"
    )
    names = cache(partial(_names_of, store))
    for key, is_alone, entity, name_key in gains.fetchall():
        [weight] = db.execute(
            "SELECT total(weight) FROM waiting w WHERE identity = ? AND EXISTS (SELECT 1 FROM"
            " json_each(?) own CROSS JOIN company c"
            " ON (c.word, c.other, c.name_key) = (w.word, w.other, own.value))",
            [key, names(entity, name_key)],
        ).fetchone()
        most = weight / min(SURNAME, FIRST_NAME)
        if most >= 1 or (not is_alone and LEAD * most > 1):
            db.execute("INSERT OR IGNORE INTO unresolved VALUES (?)", [key])
    db.execute("DELETE FROM met")


def _names_of(store: Store, entity: str | None, name_key: str) -> str:
    """The full names whose support counts together with that of `name_key`, as JSON."""
    query = "SELECT name_key FROM identities WHERE entity = ? AND bare = 0 UNION SELECT ?"
    return json.encode([own for (own,) in store.db.execute(query, [entity, name_key])]).decode()


def settle(store: Store, key: int, ledger: Ledger) -> None:
    content, packed, uses, had, formerly = store.db.execute(
        "SELECT digest, identity, uses, entity, formerly FROM identities WHERE key = ?", [key]
    ).fetchone()
    identity, own = msgpack.decode(packed, type=Identity), f"e-{content}"
    # A decision can have passed its id on to a group that it has since left.
    while store.row("SELECT 1 FROM entities WHERE id = ? AND mentioned AND NOT bare", own):
        own = f"e-{digest(own)}"
    entity = (_supported(store, key, identity) or own) if uses else None
    if entity == own:
        ledger.describe(own, Group([Member(content, identity, uses)]), bare=True)
    if had and had != entity:
        ledger.vacate(had, bare=True)
    if entity:
        ledger.assign(key, had, formerly, entity)


def _supported(store: Store, key: int, identity: Identity) -> str | None:
    rows = store.db.execute(
        "SELECT c.name_key, b.entity, b.traits, w.other, w.weight FROM waiting w"
        " JOIN company c USING (word, other) JOIN bearers b USING (name_key) WHERE w.identity = ?",
        [key],
    )
    return best_supported(identity, rows)


def best_supported(
    identity: Identity, rows: Iterable[tuple[str, str | None, str, str, float]]
) -> str | None:
    """A row is a full name, its bearer, their traits, a name seen with both, and its weight."""
    *initial, word = identity.keys[0].split()
    shared: defaultdict[tuple[str | None, str], dict[str, float]] = defaultdict(dict)
    for name_key, entity, traits, other, weight in rows:
        if initial and not (name_key.startswith(initial[0]) and name_key.endswith(f" {word}")):
            continue
        if identity.is_party and " " not in name_key:  # a firm's or a village's name
            continue
        if entity and conflicts(frozenset(identity.traits), json.decode(traits, type=Traits)):
            continue
        support = shared[entity, "" if entity else name_key]
        needed = SURNAME if name_key.split()[-1] == word else FIRST_NAME
        support[other] = max(support.get(other, 0), weight / needed)
    scores = sorted((sum(support.values()), who[0] or "") for who, support in shared.items())
    if not scores or scores[-1][0] < 1 or (scores[1:] and scores[-1][0] < LEAD * scores[-2][0]):
        return None
    return scores[-1][1] or None
