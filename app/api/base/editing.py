"""Facts that editors state: added, edited, or promoted from claims."""

from typing import Unpack

from framekb.api.base.curating import Curating, Signed, sign
from framekb.kb.decisions import log
from framekb.kb.decisions.records import Add, Decision, Edit
from framekb.kb.facts import listing
from framekb.kb.facts.listing import Claim, Fact
from framekb.kb.facts.records import Tenure
from framekb.kb.facts.relations import relations_of
from framekb.kb.store import Store, open_store
from framekb.ontology.errors import FramekbError
from framekb.ontology.relations import Relation


class Editing(Curating):
    def fact(self, id: str) -> Fact | Claim:
        """The fact or claim with this id, with all of its evidence."""
        with open_store(self.folder) as store, store.reading():
            return listing.required(store, id)

    def relations(self) -> dict[str, Relation]:
        """The relations that a fact can have here, by name, with the types of their ends."""
        with open_store(self.folder) as store:
            return dict(relations_of(store))

    def add_fact(
        self,
        subject: str,
        relation: str,
        object: str,
        *,
        at: str = "",
        start: str = "",
        end: str = "",
        ended: bool = False,
        **signed: Unpack[Signed],
    ) -> Decision:
        """State a fact on an editor's word. The decision's `fact` is its id.

        An entity is an id or a name. One that no article names is `new:NAME`, or `new:ORG:NAME`
        where the relation allows several types. `at` is where a post is held.
        """
        from framekb.kb.decisions import entries

        typed = entries.Typed(subject, relation, object, at)
        tenure = Tenure(start or None, end or None, ended or None)
        with self._deciding() as store:
            return _state(store, entries.addition(store, typed, tenure), "", signed)

    def edit_fact(
        self,
        id: str,
        *,
        subject: str | None = None,
        relation: str | None = None,
        object: str | None = None,
        at: str | None = None,
        start: str | None = None,
        end: str | None = None,
        ended: bool | None = None,
        **signed: Unpack[Signed],
    ) -> Decision:
        """Replace a wrong fact. What is given changes, and "" clears `at` or a date."""
        from framekb.kb.decisions import entries

        given = {"subject": subject, "relation": relation, "object": object, "at": at}
        changes = {name: value for name, value in given.items() if value is not None}
        with self._deciding() as store:
            old = listing.required(store, id)
            action = entries.edit(store, old, changes, Tenure(start, end, ended))
            return _state(store, action, f"{_said(store, old)} → ", signed)

    def promote(self, claim: str, **signed: Unpack[Signed]) -> Decision:
        """Make a claim an approved fact. What later articles allege stays a claim."""
        from framekb.kb.decisions import entries

        with self._deciding() as store:
            found = listing.required(store, claim)
            return sign(store, entries.promotion(store, found), _said(store, found), signed)


def _state(store: Store, action: Add | Edit, opening: str, signed: Signed) -> Decision:
    from framekb.kb.decisions.entries import require_new

    decision = sign(store, action, opening, signed)
    require_new(store, decision.id, action.entry)
    if not decision.fact:
        raise FramekbError("the subject and the object are the same entity")
    stated = _said(store, listing.required(store, decision.fact))
    return log.reword(store, decision.id, opening + stated)


def _said(store: Store, found: Fact | Claim) -> str:
    from framekb.queries.verbalising import sentence

    return sentence(found, relations_of(store))
