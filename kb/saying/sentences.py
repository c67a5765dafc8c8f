"""A fact or a claim as an English sentence. A claim's opens with its stance, whatever follows."""

import re
from collections.abc import Iterator

from msgspec import Struct

from framekb.kb.facts.listing import Claim, Fact
from framekb.kb.facts.records import Named
from framekb.kb.saying.wording import around_post, natural_date, on_date, takes_the, wording
from framekb.ontology.relations import Relation, Relations

_SLOT = re.compile(r"\{(subject|object|at|speaker)\}")
_VERB = re.compile(r"(?<=^\{subject\} )\w+")
_UNREAL = {"planned": "would", "hypothetical": "might", "conditional": "would"}


class Part(Struct, frozen=True, omit_defaults=True):
    """A stretch of a sentence. If it names an entity, `entity` is the id."""

    text: str
    entity: str | None = None


def statement(found: Fact | Claim, relations: Relations, *, past: bool = False) -> str:
    """The sentence with no capital or full stop of its own, for a label or a longer message."""
    first, *rest = _unstopped(found, relations, past=past)
    opening = first.text if first.entity else first.text[0].lower() + first.text[1:]
    return opening + "".join(part.text for part in rest)


def parts_of(found: Fact | Claim, relations: Relations, *, past: bool = False) -> tuple[Part, ...]:
    parts = _unstopped(found, relations, past=past)
    return parts if parts[-1].text.endswith(".") else (*parts, Part("."))


def _unstopped(found: Fact | Claim, relations: Relations, *, past: bool) -> tuple[Part, ...]:
    relation = relations[found.relation]
    if isinstance(found, Claim):
        template = f"{_opening(found)} {_claimed(found, relation)}"
    else:
        template = _clause(found, relation, past=past or found.ended)
        if relation.harmful and found.sources < 2 and not found.approved:
            template = f"One source, unconfirmed, reports that {template}"
    first, *rest = (part for part in _filled(template, found) if part.text)
    if first == Part("the "):
        first = Part("The ")
    return (first, *rest)


def _clause(found: Fact | Claim, relation: Relation, *, past: bool) -> str:
    template = (past and relation.said) or relation.says
    if found.object.type is None:
        day = found.object.name
        template = re.sub(r"\b(on|in) \{object\}", on_date(day), template)
        template = template.replace("{object}", natural_date(day))
    if found.at:
        article, preposition = around_post(found.object, found.at)
        template = template.replace("{object}", f"{article}{{object}} {preposition} {{at}}")
    if found.object.type is None:
        return template
    if isinstance(found, Fact) and found.start and not found.end and not past:
        verb = _verb(relation.said)
        if verb in wording().infinitives:
            perfect = _VERB.sub("has been" if verb == "was" else f"has {verb}", template)
            return f"{perfect} since {natural_date(found.start)}"
    return template + _when(found, relation)


def _verb(template: str) -> str:
    return found[0] if (found := _VERB.search(template)) else ""


def _when(found: Fact | Claim, relation: Relation) -> str:
    start, end = found.start, found.end
    lasts = relation.said or relation.covers_past or relation.says.startswith("{subject} is ")
    if not lasts or (start and start == end):
        return f" {on_date(day)}" if (day := start or end) else ""
    if start and end:
        return f" from {natural_date(start)} to {natural_date(end)}"
    if start:
        return f" from {natural_date(start)}"
    return f" until {natural_date(end)}" if end else ""


def _opening(claim: Claim) -> str:
    by, according = (" by {speaker}", ", according to {speaker},") if claim.speaker else ("", "")
    return wording().stances[claim.modality or "negated"].format(by=by, according=according)


def _claimed(claim: Claim, relation: Relation) -> str:
    modal, negated = _UNREAL.get(claim.modality or ""), claim.polarity == "negative"
    clause = _clause(claim, relation, past=claim.ended)
    verb = _verb(clause)
    if not (infinitive := wording().infinitives.get(verb)):
        return f"it is not so that {clause}" if negated else clause
    # What is planned or negated of something that has an end is that end: "will not resign".
    ceases = claim.ended and relation.said and not claim.start and not claim.end
    if modal:
        verb = f"{modal}{' not' * negated}{' cease to' if ceases else ''} {infinitive}"
    elif negated and ceases:
        verb = f"did not cease to {infinitive}"
    elif negated and infinitive == "be":
        verb = f"{verb} not"
    elif negated:
        verb = f"{'does' if verb.endswith('s') else 'did'} not {infinitive}"
    elif ceases and claim.modality in ("denied", "asked"):
        verb = f"ceased to {infinitive}"
    return _VERB.sub(verb, clause)


def _filled(template: str, found: Fact | Claim) -> Iterator[Part]:
    for number, piece in enumerate(_SLOT.split(template)):
        if number % 2 == 0:
            yield Part(piece)
            continue
        named: Named = getattr(found, piece)
        if takes_the(named):
            yield Part("the ")
        # A speaker who is no entity is the article's own words, which may be a mere "he".
        is_quoted = piece == "speaker" and not named.type
        yield Part(f"“{named.name}”" if is_quoted else named.name, named.id)
