"""Choosing the mentions that stand for an entity in a decision, or for a part of one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import chain, islice, zip_longest

from msgspec import Struct, msgpack

from framekb.kb import articles
from framekb.kb.decisions.passages import anchors_in, locate
from framekb.kb.decisions.records import Anchor, Party
from framekb.kb.identity.groups import reach
from framekb.kb.identity.records import Identity
from framekb.kb.identity.replay import modelled
from framekb.kb.store import Store

ANCHORS = 20
"""How many mentions stand for a whole entity. The decision lasts while any one of them does."""


class Use(Struct, frozen=True, gc=False):
    """A referent of an article or, with no article, a newcomer and the decision that has it."""

    article: str
    referent: int
    key: int
    identity: Identity


def uses_of(store: Store, entity: str) -> list[Use]:
    """In the order in which their articles were stored."""
    db = store.db
    rows = db.execute("SELECT key, identity FROM identities WHERE entity = ? AND uses", [entity])
    identities = {key: msgpack.decode(packed, type=Identity) for key, packed in rows}
    rows = db.execute(
        "SELECT a.id, r.number, i.key FROM identities i CROSS JOIN referents r"
        " ON r.identity = i.key CROSS JOIN articles a ON a.key = r.article WHERE i.entity = ?"
        " ORDER BY a.key, r.number",
        [entity],
    )
    newcomers = db.execute(
        "SELECT '', n.decision, i.key FROM newcomers n CROSS JOIN identities i"
        " ON i.key = n.identity WHERE i.entity = ?",
        [entity],
    )
    return [Use(article, n, key, identities[key]) for article, n, key in chain(rows, newcomers)]


def party(store: Store, entity: str, uses: Iterable[Use], signs: Collection[str] = ()) -> Party:
    """`entity` as it is now, with an anchor for each of `uses`."""
    query = "SELECT id FROM entities WHERE redirect = ? ORDER BY id"
    absorbed = tuple(own for (own,) in store.db.execute(query, [entity]))
    anchors = tuple(_anchor(store, entity, use) for use in uses)
    return Party(entity, anchors, tuple(sorted(signs)), absorbed)


def core(store: Store, uses: list[Use]) -> list[Use]:
    """A sample of the largest part that the model itself takes for one.

    What an earlier merge brought in is left out, so that undoing that merge still takes it away.
    """
    named = [use for use in uses if not use.identity.bare_in]
    if not named:
        return uses[:1]
    rows = [row for row in reach(store, {use.key for use in named}) if row.member.uses]
    keys = {row.member.digest: row.key for row in rows}
    groups = enumerate(modelled(row.member for row in rows))
    part = {keys[member.digest]: number for number, group in groups for member in group}
    [(largest, _)] = Counter(part[use.key] for use in named).most_common(1)
    return sample(use for use in named if part[use.key] == largest)


def sample(uses: Iterable[Use]) -> list[Use]:
    """Some of each identity in turn."""
    by_identity = defaultdict(list)
    for use in uses:
        by_identity[use.identity.unmarked()].append(use)
    return list(islice(filter(None, chain(*zip_longest(*by_identity.values()))), ANCHORS))


def signs_of(uses: Iterable[Use], but: Iterable[Use]) -> set[str]:
    """What some show and the others do not, by which later mentions can be told."""
    own, others = (
        {sign for identity in {use.identity for use in side} for sign in chain(*identity.signs())}
        for side in (uses, but)
    )
    return own - others


def _anchor(store: Store, entity: str, use: Use) -> Anchor:
    if not use.article:
        query = "SELECT placeholder FROM newcomers WHERE decision = ? AND identity = ?"
        [placeholder] = store.db.execute(query, [use.referent, use.key]).fetchone()
        return Anchor("", placeholder, (0, 0), use.identity.name, entity)
    stored = articles.as_extracted(store, use.article)
    assert stored
    now = anchors_in(*stored, [str(number) for number in range(len(stored[1].referents))])
    own = [anchor for anchor in now if anchor.entity == str(use.referent)]
    found = next((anchor for anchor in own if locate(anchor, now) == anchor.entity), own[0])
    return Anchor(found.article, found.sentence, found.span, found.words, entity)
