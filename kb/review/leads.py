"""Looking for what belongs in the queue, among all entities or around some."""

import json
from collections.abc import Collection, Iterator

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


def leads(store: Store, entities: Collection[str] | None) -> list[Lead]:
    """Those that have any of `entities` as a party, or all."""
    everyone = "SELECT id FROM entities WHERE mentioned AND NOT bare"
    asked = [own for (own,) in store.db.execute(everyone)] if entities is None else entities
    found = (
        *_conflicts(store, entities),
        *doubles.leads(store, asked),
        *mixtures.leads(store, asked),
        *_harmful(store, entities),
    )
    return list({lead.id: lead for lead in found}.values())


def _conflicts(store: Store, entities: Collection[str] | None) -> Iterator[Lead]:
    from framekb.kb.checking.checker import check

    for found in check(store, entities):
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
            parties=tuple(sorted({party for side in found.sides for party in side.parties})),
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
