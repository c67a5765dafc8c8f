"""How a story's fact or claim bears on those known with its subject and relation."""

from collections.abc import Sequence
from typing import Literal

from framekb.kb.facts.hindsight import Known
from framekb.kb.facts.listing import Claim, Fact
from framekb.kb.facts.records import Named
from framekb.kb.facts.timeline import agree
from framekb.kb.search.index import initials_of

Kind = Literal[
    "contradiction", "new_fact", "ending", "finer_date", "new_claim", "confirmation", "repetition"
]
Bearing = tuple[Kind, Sequence[Known], str]
"""Its kind, what shows that, and a note."""


def fact_against(own: Fact, known: list[Known]) -> Bearing:
    same = [k for k in known if same_object(own, k.assertion)]
    facts = [k for k in same if is_fact(k)]
    if not facts:
        if rivals := [k for k in known if is_fact(k)]:
            return "contradiction", rivals, "there can be only one"
        if denials := [k for k in same if _denies(k.assertion) and k.assertion.ended == own.ended]:
            return "contradiction", denials, "this had been denied"
        return "new_fact", same, "it had only been claimed" if same else ""
    best = max(facts, key=lambda k: len(k.assertion.object.name))
    old = best.assertion
    dates = [(own.start or "", old.start or ""), (own.end or "", old.end or "")]
    if own.object.type is None:
        dates = [(own.object.name, old.object.name)]
    if own.ended and not old.ended:
        return "ending", [best], ""
    if (
        old.ended
        and own.start
        and old.end
        and own.start > old.end
        and not agree(own.start, old.end)
    ):
        return "new_fact", [best], "a further spell"
    if not all(agree(*pair) for pair in dates):
        return "contradiction", [best], "the dates differ"
    if any(len(new) > len(had) for new, had in dates):
        return "finer_date", [best], ""
    is_later = (own.last_reported or "~") > (old.last_reported or "")
    if old.ended and not own.ended and not own.start and is_later:
        return "contradiction", [best], "it had been reported to be over"
    return "confirmation" if any(k.is_independent for k in facts) else "repetition", [best], ""


def claim_against(own: Claim, known: list[Known]) -> Bearing:
    same = [k for k in known if same_object(own, k.assertion)]
    facts = [k for k in same if is_fact(k)]
    if _denies(own) and (denied := [k for k in facts if k.assertion.ended == own.ended]):
        return "contradiction", denied, "the article only reports a denial"
    if repeated := [k for k in same if _stance(k.assertion) == _stance(own)]:
        return "repetition", repeated, ""
    return "new_claim", facts, ""


def is_fact(known: Known) -> bool:
    return isinstance(known.assertion, Fact)


def same_object(own: Fact | Claim, other: Fact | Claim) -> bool:
    if own.object.type is None:
        return agree(own.object.name, other.object.name)
    if own.object.type == "POST":
        return not _titles(own.object).isdisjoint(_titles(other.object))
    return own.object.id == other.object.id


def _titles(post: Named) -> set[str]:
    """A CEO is a chief executive officer."""
    return {post.name.lower(), *(short for short in initials_of(post.name) if len(short) > 2)}


def _denies(found: Fact | Claim) -> bool:
    if not isinstance(found, Claim) or found.modality not in (None, "said", "alleged", "denied"):
        return False
    return (found.polarity == "negative") != (found.modality == "denied")


def _stance(found: Fact | Claim) -> tuple[object, ...]:
    if not isinstance(found, Claim):
        return ()
    speaker = found.speaker and (found.speaker.id or found.speaker.name.lower())
    return found.polarity, found.modality, found.ended, speaker
