"""Choosing the elements of a frame instance."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

from msgspec import Struct

from framekb.ontology.annotation import Element, FrameInstance
from framekb.ontology.inventory import framenet
from framekb.pipeline.methods.choosers import Chooser, Question, best
from framekb.pipeline.methods.classifiers import NONE
from framekb.pipeline.methods.phrases import Phrase, Phrases
from framekb.pipeline.methods.table import Reach, RoleMethod
from framekb.pipeline.tree import Tree


class Site(NamedTuple):
    """A frame instance in its tree."""

    tree: Tree
    phrases: Phrases
    words: list[int]
    unit: str
    instance: FrameInstance

    def candidates(self, reach: Reach) -> list[Phrase]:
        return self.phrases.around(self.words, self.instance.frame, self.unit, reach)

    def labelled(self, reach: Reach) -> list[tuple[Phrase, str]]:
        """Each candidate with the role whose words it has, if any."""
        within = self.tree.within
        roles = {within(element.span): element.name for element in self.instance.elements}
        return [(own, roles.get(within(own.span), NONE)) for own in self.candidates(reach)]


def roles_by_frame(instances: Iterable[FrameInstance]) -> dict[str, tuple[str, ...]]:
    """For each frame that occurs, FrameNet's roles and then any others that it has there."""
    roles: dict[str, dict[str, None]] = {}
    for instance in instances:
        own = roles.setdefault(instance.frame, dict.fromkeys(_listed(instance.frame)))
        own |= dict.fromkeys(element.name for element in instance.elements)
    return {frame: tuple(roles[frame]) for frame in sorted(roles)}


def _listed(frame: str) -> tuple[str, ...]:
    known = framenet().frames.get(frame)
    return tuple(known.elements) if known else ()


class RoleChooser(Struct, frozen=True):
    roles: dict[str, tuple[str, ...]]
    chooser: Chooser

    @classmethod
    def fit(
        cls,
        method: RoleMethod,
        sites: Sequence[Site],
        phrases: Sequence[tuple[Phrase, str]],
        seed: int,
    ) -> Self:
        roles = roles_by_frame(site.instance for site in sites)
        answers = [(Question(phrase, roles[phrase.frame]), role) for phrase, role in phrases]
        return cls(roles, Chooser.fit(method, answers, seed))

    def elements(self, method: RoleMethod, site: Site) -> tuple[Element, ...]:
        return compatible(sorted(self._offers(method, site), key=lambda e: -(e.confidence or 0)))

    def _offers(self, method: RoleMethod, site: Site) -> Iterator[Element]:
        frame = site.instance.frame
        options = self.roles.get(frame) or _listed(frame)
        for phrase in site.candidates(method.reach) if options else ():
            question = Question(phrase, options)
            if not method.gate:
                offers = [best(self.chooser.scores(method, question, none=True))]
            elif (chance := self.chooser.chance_of_any(method, question)) > method.threshold:
                scores = self.chooser.scores(method, question)
                offers = [(role, chance * score) for role, score in scores.items()]
            else:
                continue
            for role, score in offers:
                if role != NONE and score > method.threshold:
                    yield Element(role, phrase.span, round(score, 3))


def compatible(offers: Iterable[Element]) -> tuple[Element, ...]:
    """Those that share no role and no word with an earlier one, in the order of the text."""
    kept: list[Element] = []
    for offer in offers:
        start, end = offer.span
        if all(e.name != offer.name and (end <= e.span[0] or e.span[1] <= start) for e in kept):
            kept.append(offer)
    return tuple(sorted(kept, key=lambda element: element.span))
