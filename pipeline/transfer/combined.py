"""The default method: both of Tonelli and Pianta's algorithms, the links and the parser all vote.

Every word of the translation is a candidate for a target, and every span for an element, so an
element needs neither an aligned head nor to hang on the target. A candidate's score is a weighted
sum of its evidence, and its confidence is its share of a softmax over the candidates.
"""

from functools import cached_property

import numpy as np

from framekb.ontology.annotation import Element, FrameInstance
from framekb.pipeline.parser.opinion import Chances
from framekb.pipeline.transfer.evidence import Evidence, SpanEvidence, TargetEvidence
from framekb.pipeline.transfer.methods import Found, WordBased, is_incorporated
from framekb.pipeline.transfer.records import Cause

TARGET_WEIGHTS = TargetEvidence(linked=3.0, rival=-1.5, evokes=0.2, frame=0.5, beside=1.5)
SPAN_WEIGHTS = SpanEvidence(
    recall=2.0,
    rivals=-0.8,
    hull=1.5,
    role=0.2,
    any_role=0.3,
    head=0.5,
    dependent=0.1,
    phrase=0.1,
    on_target=-0.6,
)
LEAST_UNLINKED = 0.05
"""How likely the parser must find a frame at a word for it to be a target without a link."""
NO_ELEMENT = -0.5
"""The score that a span must beat."""


def _softmax(scores: Chances) -> Chances:
    odds: Chances = np.exp(scores - scores.max())
    odds /= odds.sum()
    return odds


class Combined(WordBased):
    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.bitext, self.opinion, self.wholes.units)

    def target(self, instance: FrameInstance) -> Found | None:
        evidence = self.evidence.for_target(instance)
        likely = np.exp(evidence.evokes + evidence.frame)
        allowed = (evidence.linked > 0) | ((likely > LEAST_UNLINKED) & (evidence.rival == 0))
        if not allowed.any():
            return None
        chances = _softmax(np.tensordot(TARGET_WEIGHTS, evidence, 1))
        best = int(np.where(allowed, chances, -1).argmax())
        return Found(self._expression(instance, best, evidence.linked), chances.item(best))

    def _expression(self, instance: FrameInstance, best: int, linked: Chances) -> list[int]:
        """The unit `best`, and the counterparts of the other words of a target that has several."""
        several = len(self.bitext.covered(instance.target)) > 1
        chosen = {best, *(np.flatnonzero(linked).tolist() if several else ())}
        return [word for unit in sorted(chosen) for word in self.wholes.units[unit]]

    def elements(self, instance: FrameInstance, target: Found) -> list[Found | Cause]:
        """The surest elements choose first, and the others keep clear of them."""
        units, place = self.wholes.units, self.wholes.unit_of[target.words[0]]
        found: dict[Element, Found | Cause] = {}
        scores: dict[Element, Chances] = {}
        for element, evidence in self.evidence.for_elements(instance, target.words):
            if (element.span,) == instance.target:
                found[element] = target
                continue
            # A compound may be both the target and an element, but only on the links' word.
            shares = evidence.recall[place, place] > 0 or is_incorporated(element, instance)
            allowed = self.evidence.clear_of(() if shares else target.words)
            scores[element] = np.where(allowed, np.tensordot(SPAN_WEIGHTS, evidence, 1), -np.inf)
            aligned = evidence.recall.any()
            found[element] = Cause.NO_PHRASE if aligned else Cause.ELEMENT_UNALIGNED
        while scores:
            element = max(scores, key=lambda one: scores[one].max())
            own = scores.pop(element)
            if own.max() <= NO_ELEMENT:
                break
            first, last = divmod(int(own.argmax()), len(units))
            words = range(units[first].start, units[last].stop)
            found[element] = Found(words, _softmax(np.append(own, NO_ELEMENT)).max().item())
            clear = self.evidence.clear_of(words)
            for other, theirs in scores.items():
                # Elements that overlap in the source, such as a victim and "his arm", may here.
                if other.span[1] <= element.span[0] or element.span[1] <= other.span[0]:
                    theirs[~clear] = -np.inf
        return [found[element] for element in instance.elements]
