"""What the model would say of targets and frames that somebody else chose."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from framekb.ontology.annotation import Sentence
from framekb.pipeline.parser.folder import Labels
from framekb.pipeline.parser.lexicon import Lexicon, Matches
from framekb.pipeline.parser.runtime import Runtime, WordScores

Chances = NDArray[np.float64]


class Scored(NamedTuple):
    """A passage's scores, before anything is chosen."""

    first: int
    scores: WordScores
    matches: Matches


class Opinion:
    """A parsed sentence, and the probabilities behind it. Indices are those of its `words`."""

    def __init__(
        self,
        sentence: Sentence,
        passages: Sequence[Scored],
        runtime: Runtime,
        labels: Labels,
        lexicon: Lexicon,
    ) -> None:
        self.sentence, self.lexicon = sentence, lexicon
        self._passages, self._runtime, self._labels = passages, runtime, labels

    def targets(self) -> Chances:
        """[word]: the probability that a target starts there."""
        return np.concatenate([np.empty(0), *(part.scores.targets for part in self._passages)])

    def frames(self) -> Chances:
        """[word, frame]: the probability of each of `frame_names`, given a target there."""
        count = len(self.frame_names)
        rows = (
            scores.frames + scores.bonuses[matches.kinds(range(len(scores.frames)), count)]
            for _, scores, matches in self._passages
        )
        logits = np.concatenate([np.empty((0, count)), *rows])
        odds: Chances = np.exp(logits - logits.max(1, keepdims=True))
        odds /= odds.sum(1, keepdims=True)
        return odds

    @property
    def frame_names(self) -> list[str]:
        return self._labels.frames

    def roles(self, word: int, frame: str) -> dict[str, Chances]:
        """For each role of a target that starts at `word`, [first, last]: its spans' probabilities.

        What they lack of 1 is that of the role's absence. A frame unknown to the model has none.
        """
        if frame not in self.frame_names:
            return {}
        number = self.frame_names.index(frame)
        place = bisect_right(self._passages, word, key=lambda passage: passage.first) - 1
        first, scores, _ = self._passages[place]
        found = self._runtime.roles(scores, np.array([word - first]), np.array([number]))
        margins = (first, len(self.sentence.words) - first - len(scores.targets))
        chances = {}
        for role, start, end, absent in zip(
            self._labels.roles[number], found.start[0], found.end[0], found.absent[0], strict=False
        ):
            best = start.max() + end.max()
            odds = np.triu(np.exp(start[:, None] + end - best, dtype=np.float64))
            odds /= odds.sum() + np.exp(absent - best, dtype=np.float64)
            chances[role] = np.pad(odds, margins) if any(margins) else odds
        return chances
