"""When a relation began and ended, where its sentence says."""

from framekb.pipeline.extraction.arguments import is_verb, titling_event, titling_verb
from framekb.pipeline.extraction.candidates import Candidate
from framekb.pipeline.extraction.discourse import Discourse
from framekb.pipeline.extraction.periods import Dated
from framekb.pipeline.extraction.predicates import Predicate


def tenure(discourse: Discourse, candidate: Candidate) -> tuple[str, str, bool]:
    """The start and the end, if given, and whether it has ended."""
    if isinstance(candidate.object, Dated):
        return "", "", False
    tree, event = discourse.trees[candidate.sentence], candidate.event
    predicates = [Predicate(discourse, candidate.sentence, candidate.trigger)]
    if not is_verb(tree, candidate.trigger):
        verb = titling_verb(tree, candidate.trigger)
        if verb is not None:
            event = titling_event(tree, verb) or event
            predicates.append(Predicate(discourse, candidate.sentence, verb))
    start = end = ""
    for dated in (dated for predicate in predicates for dated in predicate.dates()):
        marker = dated.marker
        if marker == "at" and dated.period.start == dated.period.end:
            marker = "since" if event == "start" else "until" if event == "end" else "at"
        start = dated.period.start if marker in ("since", "between") else start
        end = dated.period.end if marker in ("until", "between") else end
    today = discourse.article.date
    is_over = bool(end) and (not today or end <= today)
    return start, end, event == "end" or is_over or any(p.is_former for p in predicates)
