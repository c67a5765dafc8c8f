"""A fact or a claim as a clause, with the dates that may be what is wrong with it."""

import re

from framekb.kb.facts.listing import Claim, Fact
from framekb.ontology.relations import Relation


def said(found: Fact | Claim, relation: Relation) -> str:
    template = relation.said if found.ended and relation.said else relation.says
    if not found.object.id and found.object.name.count("-") < 2:
        template = template.replace(" on {object}", " in {object}")
    names = {"subject": found.subject.name, "object": found.object.name}
    parts = (
        re.sub(r"\{(subject|object)\}", lambda slot: names[slot[1]], template),
        found.at and f"of {found.at.name}",
        found.start and f"from {found.start}",
        found.end and f"until {found.end}",
    )
    clause = " ".join(part for part in parts if part)
    if isinstance(found, Fact):
        return clause
    is_denial = (found.polarity == "negative") != (found.modality == "denied")
    speaker = f" by {found.speaker.name}" if found.speaker else ""
    return f"it is {'denied' if is_denial else 'claimed'}{speaker} that {clause}"
