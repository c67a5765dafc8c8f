"""Putting gold sentences to a system, and keeping its counts sentence by sentence."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import get_args

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from framekb.ontology.annotation import FrameInstance, Sentence
from framekb.pipeline.evaluation import frames
from framekb.pipeline.evaluation.frames import Choices, GoldSentence, Marks, target_of
from framekb.pipeline.evaluation.scores import Score, Scores, credited
from framekb.pipeline.systems import SENTENCES_A_BATCH, Given, System

Table = NDArray[np.float64]
"""[sentence, count]: what is right, what was predicted, and what is in the gold."""


class Scorecard:
    """One system's counts. Sentences are named by their index in `gold`."""

    def __init__(self, gold: Sequence[GoldSentence], choices: Sequence[Choices]) -> None:
        self._gold, self._choices = gold, choices
        self.tables: dict[str, Table] = defaultdict(lambda: np.zeros((len(gold), 3)))
        self._by_frame: dict[str, dict[str, Table]] = defaultdict(
            lambda: defaultdict(lambda: np.zeros(3))
        )

    def examine(
        self, system: System, indices: Sequence[int], settings: Sequence[Given] = get_args(Given)
    ) -> None:
        """Ask `system` about these sentences with nothing given, with targets and with frames."""
        for first in range(0, len(indices), SENTENCES_A_BATCH):
            batch = indices[first : first + SENTENCES_A_BATCH]
            for given in settings:
                questions = [_question(self._gold[index], given) for index in batch]
                for index, answer in zip(batch, system.annotate(questions, given), strict=True):
                    self.mark(index, answer, given)

    def mark(self, index: int, answer: Sentence, given: Given = "nothing") -> None:
        gold, choices = self._gold[index], self._choices[index]
        wanted, found = gold.marks(), Marks(gold.sentence.text, answer.frames)
        if given == "nothing":
            measured = frames.from_text(gold, found, choices)
            self._count_frames("end to end: frames", wanted.labelled, found.labelled)
            self._count_frames("end to end: roles", wanted.roles, found.roles)
        elif given == "targets":
            measured = frames.given_targets(gold, found, choices)
            self._count_frames("gold targets: frames", wanted.labelled, found.labelled)
        else:
            measured = frames.given_frames(gold, found)
            self._count_frames("gold frames: roles", wanted.roles, found.roles)
        for measure, counts in measured:
            self.tables[measure][index] = counts

    def scores(self) -> Scores:
        """Every measure, but those by head if the gold marks no heads."""
        has_heads = any(gold.heads for gold in self._gold)
        return {
            measure: score_of(table.sum(0))
            for measure, table in self.tables.items()
            if has_heads or not measure.endswith("by head")
        }

    def by_frame(self) -> dict[str, Scores]:
        """The frames that are commonest in the gold come first."""
        scores = {frame: _scored(counts) for frame, counts in sorted(self._by_frame.items())}
        return dict(sorted(scores.items(), key=lambda pair: -_instances(pair[1])))

    def _count_frames(
        self, measure: str, wanted: Set[tuple[object, ...]], found: Set[tuple[object, ...]]
    ) -> None:
        for frame, counts in frames.by_frame(wanted, found):
            self._by_frame[frame][measure] += counts


def _instances(scores: Scores) -> float:
    """How many gold instances lie behind one frame's scores."""
    return scores["end to end: frames"].gold if "end to end: frames" in scores else 0


def score_of(counts: Iterable[float]) -> Score:
    right, predicted, gold = (int(n) if n == int(n) else float(n) for n in counts)
    return replace(credited(right, predicted, right, gold), right=right)


def _scored(counts: Mapping[str, Table]) -> Scores:
    return {measure: score_of(own) for measure, own in counts.items()}


def _question(gold: GoldSentence, given: Given) -> Sentence:
    """The sentence and its tree, with no more of the answer than is `given`."""
    sentence = gold.sentence
    shown = {"nothing": (), "targets": sentence.frames, "frames": gold.with_roles()}[given]
    asked = {}
    for instance in shown:
        frame = instance.frame if given == "frames" else ""
        blank = FrameInstance(frame, instance.target, instance.lu, origin=instance.origin)
        asked[target_of(sentence.text, instance.target), frame] = blank
    return Sentence(sentence.text, sentence.lang, frames=(*asked.values(),), words=sentence.words)
