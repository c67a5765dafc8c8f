"""Looking for what belongs in the queue, among all entities or around some."""

import json
from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct

from framekb.kb.facts.relations import relations_of
from framekb.kb.publishing.withheld import ENOUGH_SOURCES
from framekb.kb.review import doubles, mixtures
from framekb.kb.review.records import Lead
from framekb.kb.store import Store
from framekb.ontology.digest import digest

DEATHS = ("died_on", "died_in")
"""A death is published unasked, unlike a killing, but a wrong one hurts as much."""
BETWEEN_NAMESAKES = ("namesakes", "one_link_two_dates")
"""The findings whose sides are facts about two entities that may be one."""


class Changed(Struct, frozen=True):
    entities: set[str]
    """The ends of the facts that have changed, and the `altered`."""
    altered: set[str]
    """Those whose name, type, links or dates have changed, with their namesakes."""
    suspects: set[str]
    """The parties to the conflicts that any of `entities` had."""


def leads(store: Store, changed: Changed | None) -> list[Lead]:
    """Those that have any of the changed entities as a party, or all."""

    def asked() -> Iterable[str]:
        everyone = "SELECT id FROM entities WHERE mentioned AND NOT bare ORDER BY name"
        return changed.entities if changed else (own for (own,) in store.db.execute(everyone))

    found = (
        *_conflicts(store, changed),
        *doubles.leads(store, asked()),
        *mixtures.leads(store, asked()),
        *_harmful(store, changed.entities if changed else None),
    )
    return list({lead.id: lead for lead in found}.values())


def _conflicts(store: Store, changed: Changed | None) -> Iterator[Lead]:
    from framekb.kb.checking.checker import check, recheck

    for found in (
        recheck(store, changed.altered, changed.entities | changed.suspects)
        if changed
        else check(store)
    ):
        parties = {party for side in found.sides for party in side.parties}
        if changed and changed.entities.isdisjoint(parties):
            continue
        subjects = {fact.subject.id or "" for fact in found.facts}
        if found.kind == "namesakes" and doubles.all_kept_apart(store, subjects):
            continue
        yield Lead(
            id=found.id,
            kind="conflict",
            topic=found.kind,
            severity=found.severity,
            reason=found.message.partition(": ")[0],
            sides=tuple(side.id for side in found.sides),
            parties=tuple(sorted(parties)),
        )


def _harmful(store: Store, entities: Collection[str] | None) -> Iterator[Lead]:
    harmful = [name for name, r in relations_of(store).items() if r.harmful or name in DEATHS]
    given = "IN (SELECT value FROM json_each(:given))"
    rows = store.db.execute(
        "SELECT id, relation, subject FROM assertions WHERE NOT is_claim AND NOT approved"
        f" AND sources < {ENOUGH_SOURCES} AND +relation IN (SELECT value FROM json_each(:harmful))"
        + ("" if entities is None else f" AND subject {given}"),
        {"harmful": json.dumps(harmful), "given": json.dumps(list(entities or ()))},
    )
    for fact, relation, subject in rows:
        yield Lead(
            id=f"k-{digest('harmful', fact)}",
            kind="harmful",
            topic=relation,
            severity="info" if relation in DEATHS else "warning",
            reason="This would hurt if it were wrong, and has one source",
            sides=(fact,),
            parties=(subject,),
        )
