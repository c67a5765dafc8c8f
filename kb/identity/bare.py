"""A bare surname or first name: it joins the full name that keeps the same company, or nobody."""

from collections import defaultdict
from collections.abc import Iterable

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
