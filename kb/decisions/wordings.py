"""Tying an assertion to the text when a decision is made, and finding what that means now."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import msgpack

from framekb.kb.decisions import anchors, log, parties
from framekb.kb.decisions.records import Anchor, Stating, Wording
from framekb.kb.facts import additions
from framekb.kb.facts.records import Assertion, Stated
from framekb.kb.facts.relations import relations_of
from framekb.kb.search.lookup import by_id
from framekb.kb.store import Store

ARTICLES_ANCHORED = 50
_NAMINGS_ANCHORED = 9
SUPPORT = (
    "FROM assertions a CROSS JOIN sources s ON s.assertion = a.key"
    " CROSS JOIN evidence e ON e.source = s.key WHERE a.id = ?"
)


def statements_for(store: Store, assertion_id: str) -> Iterator[Stated]:
    rows = store.db.execute(f"SELECT e.stated {SUPPORT} ORDER BY e.key", [assertion_id])
    return (msgpack.decode(packed, type=Stated) for (packed,) in rows)


def entries_for(store: Store, assertion_id: str) -> list[Stating]:
    """The decisions by which editors state it."""
    actions = (log.action_of(store, own.decision) for own in additions.to(store, assertion_id))
    return [action for action in actions if isinstance(action, Stating)]


def wordings_of(store: Store, assertion_id: str) -> tuple[Wording, ...]:
    """How editors and some articles word it: at least one for each date that was merged into it."""
    by_date: dict[Assertion, dict[str, None]] = {}
    for stated in statements_for(store, assertion_id):
        by_date.setdefault(stated.assertion, {})[stated.evidence.article] = None
    found = [
        Wording(assertion, tuple(map(anchors.Text(store, article).anchor, assertion.entities)))
        for assertion, stating in by_date.items()
        for article in islice(stating, ARTICLES_ANCHORED)
    ]
    return (*found, *(action.entry.wording for action in entries_for(store, assertion_id)))


def anchors_for(store: Store, entity: str) -> Iterator[Anchor]:
    """Its namings in some articles, or its id alone if there are none."""
    rows = store.db.execute(
        "SELECT DISTINCT a.id FROM identities i CROSS JOIN referents r ON r.identity = i.key"
        " CROSS JOIN articles a ON a.key = r.article WHERE i.entity = ? ORDER BY i.bare LIMIT ?",
        [entity, _NAMINGS_ANCHORED],
    ).fetchall()
    yield from (anchors.Text(store, article).anchor(entity) for (article,) in rows)
    if not rows:
        yield Anchor("", "", (0, 0), "", entity)


def meant(
    store: Store, decision: int, wordings: Sequence[Wording], watched: Sequence[Anchor] = ()
) -> list[Assertion]:
    """Each wording's assertion as entities are now. The articles of `watched` are followed too."""
    named = parties.introduce(store, decision, {n: None for w in wordings for n in w.newcomers})
    all_anchors = [anchor for wording in wordings for anchor in wording.anchors]
    entities = iter(anchors.bind(store, decision, [*all_anchors, *watched]))
    found, relations = [], relations_of(store)
    for wording in wordings:
        votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for anchor in wording.anchors:
            votes[anchor.entity][next(entities)] += 1
        now = named | {then: _heir(store, then, heirs) for then, heirs in votes.items()}
        found.append(wording.assertion.renamed(now).in_order(relations))
    return found


def _heir(store: Store, entity: str, heirs: Counter[str]) -> str:
    """Where its namings have parted, the side that kept its id, or else the one with most."""
    own = by_id(store, entity) if len(heirs) > 1 else None
    return own.id if own and own.id and own.id in heirs else heirs.most_common(1)[0][0]
