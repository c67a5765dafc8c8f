"""A fact or a claim as answers show it: in words, with what it rests on."""

from msgspec import Struct

from framekb.kb.facts.listing import Added, Claim, Fact
from framekb.kb.facts.records import Evidence
from framekb.kb.saying.sentences import Part, parts_of
from framekb.ontology.relations import Relations


class Said(Struct, frozen=True, kw_only=True):
    """A fact or a claim in words, with what it rests on."""

    id: str
    text: str
    parts: tuple[Part, ...]
    relation: str
    is_claim: bool
    sources: int
    confidence: float
    approved: bool
    first_reported: str | None
    last_reported: str | None
    evidence: Evidence | None
    """One of the sentences that state it."""
    added: Added | None = None


def verbalise(found: Fact | Claim, relations: Relations, *, past: bool = False) -> Said:
    """With `past`, a fact is said in the past tense though no end is known, as of the dead."""
    parts = parts_of(found, relations, past=past)
    return Said(
        id=found.id,
        text="".join(part.text for part in parts),
        parts=parts,
        relation=found.relation,
        is_claim=isinstance(found, Claim),
        sources=found.sources,
        confidence=found.confidence,
        approved=isinstance(found, Fact) and found.approved,
        first_reported=found.first_reported,
        last_reported=found.last_reported,
        evidence=max(found.evidence, key=lambda piece: piece.confidence, default=None),
        added=found.added if isinstance(found, Fact) else None,
    )


def sentence(found: Fact | Claim, relations: Relations) -> str:
    """Such as "Ada Moreno was director of Acme from 2019 to March 2021."."""
    return verbalise(found, relations).text
