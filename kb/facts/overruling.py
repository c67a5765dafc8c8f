"""What decisions make of an article's statements: each is struck, corrected, promoted or left."""

from collections.abc import Sequence

from msgspec.structs import replace

from framekb.kb.decisions import log
from framekb.kb.decisions.records import Edit, Promote
from framekb.kb.facts import additions
from framekb.kb.facts.records import Assertion, Stated
from framekb.kb.facts.timeline import agree
from framekb.kb.store import Store
from framekb.ontology.annotation import Span
from framekb.ontology.extraction import Extraction

Ruling = tuple[int, str, str]
"""A statement's number, the assertion that was judged, and the verdict."""


class Overruler:
    def __init__(
        self, store: Store, article_id: str, extraction: Extraction, entities: Sequence[str]
    ) -> None:
        self._store, self._article = store, article_id
        self._extraction, self._entities = extraction, entities
        self.rulings: list[Ruling] = []

    def apply(self, number: int, stated: Stated) -> Stated | None:
        """What a decision makes can be judged by a later one, but never by an earlier."""
        now: Stated | None = stated
        decision = 0
        while now and (verdict := self._verdict(now.assertion.id, decision)):
            decision, kind = verdict
            if kind == "approve":
                break
            self.rulings.append((number, now.assertion.id, kind))
            if kind == "promote":
                now = _promoted(now)
            elif kind == "edit" and self._was_seen(decision):
                now = self._corrected(number, now, additions.stated_by(self._store, decision))
            else:
                now = None
        return now

    def _verdict(self, assertion_id: str, after: int) -> tuple[int, str] | None:
        """A promotion comes first: any other verdict was on the repeats that stayed a claim."""
        rows = self._store.db.execute(
            "SELECT decision, kind FROM verdicts WHERE assertion = ? AND decision > ?"
            " ORDER BY kind = 'promote' DESC, decision DESC",
            [assertion_id, after],
        ).fetchall()
        return next((row for row in rows if row[1] != "promote" or self._was_seen(row[0])), None)

    def _was_seen(self, decision: int) -> bool:
        """Whether the editor had this article before them. Nobody has read a later one."""
        action = log.action_of(self._store, decision)
        return isinstance(action, Edit | Promote) and self._article in action.articles

    def _corrected(self, number: int, stated: Stated, right: Assertion | None) -> Stated | None:
        """As evidence for the right fact, if its sentence names all that the fact does."""
        wrong, evidence = stated.assertion, stated.evidence
        spans = self._spans(self._extraction.statements[number].sentence, evidence.sentence_start)
        spans |= {wrong.subject: evidence.subject_span, wrong.object: evidence.object_span}
        if not right or not spans.keys() >= set(right.entities):
            return None
        if right.is_dated:
            day = min(wrong.day, right.day, key=len)
            if not day or not agree(wrong.day, right.day):
                return None
            right, spans[day] = replace(right, object=day), evidence.object_span
        if right.relation != wrong.relation:
            evidence = replace(evidence, start="", end="", ended=False)
        evidence = replace(
            evidence,
            subject_span=spans[right.subject],
            object_span=spans[right.object],
            date=right.day,
            instance=None,
            methods=("edited",),
        )
        return Stated(right, evidence, stated.marks)

    def _spans(self, sentence: int, start: int) -> dict[str, Span]:
        """Where the sentence first mentions each entity, in the article's text."""
        return {
            self._entities[own.referent]: (start + own.span[0], start + own.span[1])
            for own in sorted(self._extraction.mentions, key=lambda own: own.span, reverse=True)
            if own.sentence == sentence
        }


def _promoted(stated: Stated) -> Stated:
    """However many outlets carry one claim, it is one source."""
    claim, evidence = stated.assertion, stated.evidence
    mark = int((claim.year or claim.id)[-11:], 16)
    evidence = replace(evidence, methods=(*evidence.methods, "promoted"))
    return Stated(claim.as_fact(), evidence, (*stated.marks, mark))
