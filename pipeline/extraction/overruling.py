"""Words and constructions find facts without any frame. Where an editor has spoken, they yield."""

from framekb.ontology.relations import Relation
from framekb.pipeline.extraction.candidates import Candidate
from framekb.pipeline.extraction.discourse import Discourse


def standing(discourse: Discourse, relation: Relation, group: list[Candidate]) -> list[Candidate]:
    """Of candidates that propose one statement, those that no correction speaks against."""
    kept = [own for own in group if not _is_overruled(discourse, relation, own)]
    # A construction is no second witness: it may be the same words, by another path.
    return kept if len(kept) == len(group) or any(map(_is_worded, kept)) else []


def _is_worded(candidate: Candidate) -> bool:
    return "construction" not in candidate.signs


def _is_overruled(discourse: Discourse, relation: Relation, candidate: Candidate) -> bool:
    correction = discourse.corrected.get((candidate.sentence, candidate.trigger))
    # What was read from the corrected frame has heeded its roles.
    if not correction or not correction.is_disputed or candidate.instance is not None:
        return False
    if not _is_worded(candidate):
        return True  # or "born in Leeds", less its Place, would come to say that one lives there
    # A hiring that is now a firing has the same relation, but not the same event.
    ways = [w for w in relation.ways if correction.frame in w.frames and w.event == candidate.event]
    if ways:
        return any(not correction.roles.isdisjoint(way.subject + way.object) for way in ways)
    return any(not correction.denied.isdisjoint(way.frames) for way in relation.ways)
