"""Entities that may be two: a person whom articles put in walks of life that never meet."""

from collections.abc import Iterable, Iterator

from framekb.kb.identity.groups import members_of
from framekb.kb.identity.partition import Member
from framekb.kb.linking.context import fields_of
from framekb.kb.review.records import Lead
from framekb.kb.store import Store
from framekb.ontology.digest import digest

_APART = frozenset({"sport", "trades"})
"""The other walks of life lead into each other: a general or an actor becomes a president."""


def leads(store: Store, entities: Iterable[str]) -> Iterator[Lead]:
    for entity in entities:
        if found := walks(store, entity):
            yield Lead(
                id=f"k-{digest('maybe_two', entity)}",
                kind="merge",
                topic="maybe_two",
                reason=f"Some articles place this person in {' and others in '.join(found)}",
                sides=(entity,),
                parties=(entity,),
            )


def walks(store: Store, entity: str) -> dict[str, list[Member]]:
    """The commonest walk of life and one that is far from it and shares no tie, if there is one."""
    if not store.row("SELECT 1 FROM entities WHERE id = ? AND type = 'PER'", entity):
        return {}
    by_field: dict[str, list[Member]] = {}
    for member in members_of(store, entity):
        # A "driver" or a "leader" could be in several.
        told = (fields for tie in member.identity.ties if len(fields := fields_of([tie])) == 1)
        for field in set().union(*told):
            by_field.setdefault(field, []).append(member)
    ranked = sorted(by_field, key=lambda field: (-sum(m.uses for m in by_field[field]), field))
    ties = {field: {tie for m in by_field[field] for tie in m.identity.ties} for field in ranked}
    for field in ranked[1:]:
        if _APART & {field, ranked[0]} and not ties[field] & ties[ranked[0]]:
            return {own: by_field[own] for own in (ranked[0], field)}
    return {}
