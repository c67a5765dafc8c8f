"""Finding targets and choosing their frames."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from framekb.pipeline.lexicon.lemmas import target_words
from framekb.pipeline.methods.choosers import Answered, Chooser, Question, best
from framekb.pipeline.methods.classifiers import NONE
from framekb.pipeline.methods.table import FrameMethod
from framekb.pipeline.methods.targets import Target, WordVectors, describe
from framekb.pipeline.methods.units import Units
from framekb.pipeline.tree import Tree

FULLY_ANNOTATED = 2
"""With fewer frames, a sentence is taken for one word's example and gives no "no frame" ones."""
POOLED_A_FRAME = 50
NO_UNITS = Units({}, {})


class Seen(NamedTuple):
    """A candidate in the training corpus, with its frame or `NONE`."""

    tree: Tree
    words: Sequence[int]
    target: Target
    frame: str


class Asker(Struct, frozen=True):
    """Turns targets into questions."""

    method: FrameMethod
    units: dict[str, Units]
    vectors: WordVectors | None

    def known(self, tree: Tree) -> Units:
        return self.units.get(tree.lang, NO_UNITS)

    def __call__(self, tree: Tree, words: Sequence[int], unit: str) -> Question:
        return self.about(tree, words, _target(self.known(tree), tree, words, unit))

    def about(self, tree: Tree, words: Sequence[int], target: Target) -> Question:
        context = self.method.context
        vector = self.vectors.around(tree, words, context) if self.vectors and context else None
        return Question(target, self.known(tree).frames[target.unit], vector)


class FrameChooser(Struct, frozen=True):
    chooser: Chooser

    @classmethod
    def fit(cls, ask: Asker, seen: Sequence[Seen], seed: int) -> Self:
        answers = [(ask.about(tree, words, target), frame) for tree, words, target, frame in seen]
        pooled = list(_pooled(ask, answers)) if ask.method.pool_below else []
        return cls(Chooser.fit(ask.method, answers, seed, pooled))

    def is_target(self, method: FrameMethod, question: Question) -> float:
        """The score of its evoking some frame, or 0 if it more likely evokes none."""
        if method.gate:
            chance = self.chooser.chance_of_any(method, question)
            return chance if chance >= 0.5 else 0.0
        scores = self.chooser.scores(method, question, none=True)
        return 0.0 if best(scores)[0] == NONE else 1 - scores.get(NONE, 0.0)

    def frame(self, method: FrameMethod, question: Question) -> tuple[str, float]:
        """The best of its frames or, where nothing was learned, the commonest."""
        scores = self.chooser.scores(method, question)
        return best(scores) if scores else (question.options[0], 1 / len(question.options))


def examples(units: Units, tree: Tree) -> Iterator[Seen]:
    taken: set[int] = set()
    for instance in tree.sentence.frames:
        if words := target_words(tree, instance):
            taken |= set(words)
            unit = units.of(tree, instance)
            yield Seen(tree, words, _target(units, tree, words, unit), instance.frame)
    if len(tree.sentence.frames) >= FULLY_ANNOTATED:
        for words, unit in units.find(tree):
            if not taken.issuperset(words):
                yield Seen(tree, words, _target(units, tree, words, unit), NONE)


def _target(units: Units, tree: Tree, words: Sequence[int], unit: str) -> Target:
    return describe(tree, words, unit, units.frames[unit][0])


def _pooled(ask: Asker, answers: Sequence[Answered]) -> Iterator[Answered]:
    """For each rare unit with several frames, other units' examples of those frames."""
    by_frame: dict[str, list[Question]] = defaultdict(list)
    counts: Counter[str] = Counter()
    for question, frame in answers:
        if frame != NONE:
            by_frame[frame].append(question)
            counts[question.candidate.unit] += 1
    for units in ask.units.values():
        for unit, frames in units.frames.items():
            if len(frames) > 1 and counts[unit] < ask.method.pool_below:
                for frame in frames:
                    own = by_frame[frame]
                    for other in own[:: len(own) // POOLED_A_FRAME + 1]:
                        lent = replace(other.candidate, unit=unit)
                        yield Question(lent, frames, other.vector), frame
