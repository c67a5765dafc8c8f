"""The loss of a batch: annotation where there is some, and elsewhere a teacher's view, if any."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from math import ceil
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from framekb.pipeline.parser.lexicon import Kind, Matches
from framekb.pipeline.training.network import Network, RoleScores
from framekb.pipeline.training.tuning.lessons import UNSAID, Lesson
from framekb.pipeline.training.tuning.tutor import Tutor, padded

_HIDDEN_SHARE = 0.15
"""Of sentences are read without the lexicon, so that words which it lacks can evoke frames."""
_LIKELY_TARGET = 0.2
_TARGET_WEIGHT = 3.0


class Hold(NamedTuple):
    """How a batch is held to the teacher."""

    role_passes: float
    """How many of the teacher's targets a sentence, on average, get the costly role pass."""
    exactly: bool = False
    """Whether word vectors and raw role scores are copied too. Probabilities near 0 and 1 hide a
    drift that shows only on harder text."""


TAUGHT = Hold(2)
BESIDE_REPLAY = Hold(0.5)
REPLAYED = Hold(3, exactly=True)
_VECTOR_WEIGHT, _SCORE_WEIGHT = 5.0, 0.5


class RoleGoals(NamedTuple):
    """The weight of each answer, in the shapes of `RoleScores`. A role with none is not taught."""

    start: Tensor
    end: Tensor
    absent: Tensor
    in_target: Tensor


class Batch:
    """Lessons as a network reads them."""

    def __init__(
        self, network: Network, tutor: Tutor, lessons: Sequence[Lesson], hold: Hold | None = TAUGHT
    ) -> None:
        """With no `hold`, only the annotation counts."""
        self._network, self._lessons, self._hold = network, lessons, hold
        self._device = tutor.device
        self._words, self._old = tutor.words(network, [lesson.passage for lesson in lessons])
        self._mask = padded([[True] * len(own.passage.words) for own in lessons], self._device)
        hidden = torch.rand(len(lessons)) < _HIDDEN_SHARE * network.training
        self._matches = [
            _hidden(lesson.matches) if hide else lesson.matches
            for lesson, hide in zip(lessons, hidden, strict=True)
        ]
        self._old_matches = [lesson.old_matches for lesson in lessons]
        self._old_targets = torch.zeros(self._mask.shape, device=self._device)
        if self._old:
            best = padded([matches.best for matches in self._old_matches], self._device)
            self._old_targets = self._old.network.targets(self._old.words, best).sigmoid()
        self._gold = [(row, t) for row, lesson in enumerate(lessons) for t in lesson.targets]
        self._free = self._mask & ~padded([own.unfamiliar for own in lessons], self._device)
        """The words where the teacher's view of targets and frames stands."""
        for row, target in self._gold:
            self._free[row, target.words] = False

    def loss(self) -> Tensor:
        parts = [*self._syntax(), _TARGET_WEIGHT * self._targets()]
        parts += [*self._annotated_frames(), *self._remembered_frames()]
        if self._old and self._hold and self._hold.exactly:
            parts.append(_VECTOR_WEIGHT * _distance(self._words, self._old.words, self._free))
        return torch.stack(parts).sum()

    def target_goals(self) -> tuple[Tensor, Tensor]:
        """[passage, word]: the chance that a target starts there, and how much that counts."""
        complete = self._tensor([lesson.complete for lesson in self._lessons])[:, None]
        goals = self._old_targets * ~complete
        weights = torch.where(complete, self._mask, self._free & bool(self._hold)).float()
        if not self._old:
            weights = self._tensor([own.coverage for own in self._lessons])[:, None] * self._mask
        for row, target in self._gold:
            # With nothing to say where targets are not, every word would become one.
            if self._old or self._lessons[row].coverage:
                goals[row, target.words[0]], weights[row, target.words[0]] = 1, target.weight
        return goals, weights

    def _tensor(self, values: Sequence[float]) -> Tensor:
        return torch.tensor(values, device=self._device)

    def _targets(self) -> Tensor:
        best = padded([matches.best for matches in self._matches], self._device)
        logits = self._network.targets(self._words, best)
        return _binary(logits, *self.target_goals()) / self._mask.sum()

    def _syntax(self) -> Iterator[Tensor]:
        """Names, tags and the tree."""
        tags = padded([lesson.tags for lesson in self._lessons], self._device, UNSAID)
        heads = padded([lesson.heads for lesson in self._lessons], self._device, UNSAID)
        relations = padded([lesson.relations for lesson in self._lessons], self._device, UNSAID)
        guessed = self._old.network.syntax(self._old.words, self._mask)[0] if self._old else None
        chosen = torch.where(heads == UNSAID, 0 if guessed is None else guessed.argmax(-1), heads)
        sizes = [len(values) for values in self._network.labels.tags.values()]

        def scores(network: Network, words: Tensor) -> list[Tensor]:
            return [
                *network.tagger(words).split(sizes, -1),
                *network.syntax(words, self._mask, chosen),
            ]

        views = [old.softmax(-1) for old in scores(*self._old)] if self._old and self._hold else []
        for logits, gold, view in zip_longest(
            scores(self._network, self._words), [*tags.unbind(-1), heads, relations], views
        ):
            marked = functional.one_hot(gold.clamp(min=0), logits.shape[-1])
            goals = torch.where((gold == UNSAID)[..., None], 0 if view is None else view, marked)
            yield -(goals * logits.log_softmax(-1))[self._mask].sum() / self._mask.sum()

    def _frame_logits(
        self, network: Network, words: Tensor, matches: list[Matches], rows: Tensor, firsts: Tensor
    ) -> Tensor:
        count, places = len(network.labels.frames), zip(rows.tolist(), firsts.tolist(), strict=True)
        kinds = np.concatenate([matches[row].kinds([first], count) for row, first in places])
        return network.frames(words[rows, firsts], torch.from_numpy(kinds).to(self._device))

    def _annotated_frames(self) -> Iterator[Tensor]:
        if not self._gold:
            return
        rows = self._tensor([row for row, _ in self._gold])
        targets = [target for _, target in self._gold]
        firsts, frames = (
            self._tensor([t.words[0] for t in targets]),
            self._tensor([t.frame for t in targets]),
        )
        weights = self._tensor([target.weight for target in targets])
        logits = self._frame_logits(self._network, self._words, self._matches, rows, firsts)
        yield (weights * functional.cross_entropy(logits, frames, reduction="none")).mean()

        scores = self._network.roles(self._words, self._mask, rows, firsts, frames)
        goals = RoleGoals(*(torch.zeros(part.shape) for part in scores))
        for index, target in enumerate(targets):
            goals.in_target[index, target.words] = 1
            for role, first, last, weight in target.fillers:
                goals.start[index, role, first] = goals.end[index, role, last] = weight
            for role, weight in target.absent:
                goals.absent[index, role] = weight
        goals = RoleGoals(*(part.to(self._device) for part in goals))
        yield _roles(scores, goals, weights[:, None] * self._mask[rows])

    def _remembered_frames(self) -> Iterator[Tensor]:
        rows, firsts = (self._free & (self._old_targets > _LIKELY_TARGET)).nonzero().unbind(1)
        if not (self._old and self._hold and len(rows)):
            return
        teacher, old_words = self._old
        old = self._frame_logits(teacher, old_words, self._old_matches, rows, firsts)
        logits = self._frame_logits(self._network, self._words, self._matches, rows, firsts)
        yield -(old.softmax(-1) * logits.log_softmax(-1)[:, : old.shape[1]]).sum(1).mean()

        passes = ceil(self._hold.role_passes * len(self._lessons))
        some = torch.randperm(len(rows))[:passes].to(self._device)
        asked = self._mask, rows[some], firsts[some], old.argmax(-1)[some]
        before = teacher.roles(old_words, *asked)
        goals = _chances(before)
        real = teacher.own_rows[asked[-1]] > 0
        start, end, absent, in_target = self._network.roles(self._words, *asked)
        known = real.shape[1]
        now = RoleScores(start[:, :known], end[:, :known], absent[:, :known], in_target)
        if self._hold.exactly:
            places = real[..., None] & self._mask[rows[some], None]
            for new, old_scores, own in zip(now, before, (places, places, real), strict=False):
                yield _SCORE_WEIGHT * _distance(new, old_scores, own)
        yield _roles(
            now,
            RoleGoals(
                goals.start * real[..., None],
                goals.end * real[..., None],
                goals.absent * real,
                goals.in_target,
            ),
            self._mask[rows[some]].float(),
        )


def _hidden(matches: Matches) -> Matches:
    return Matches([[] for _ in matches.at], np.full_like(matches.best, Kind.NO_LEXICON))


def _distance(new: Tensor, old: Tensor, mask: Tensor) -> Tensor:
    """The mean squared difference where `mask` is true."""
    squares = (new - old)[mask].square()
    return squares.sum() / max(squares.numel(), 1)


def _binary(logits: Tensor, goals: Tensor, weights: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, goals, weights, reduction="sum")


def _log_total(scores: RoleScores) -> Tensor:
    """[target, role]: the normaliser of one softmax over all of a role's spans and its absence."""
    spans = (scores.start.logcumsumexp(-1) + scores.end).logsumexp(-1)
    return torch.logaddexp(spans, scores.absent)


def _chances(scores: RoleScores) -> RoleGoals:
    """That a role starts, and that it ends, at each word: all that distilling a span needs."""
    total = _log_total(scores)
    later_ends = scores.end.flip(-1).logcumsumexp(-1).flip(-1)
    return RoleGoals(
        (scores.start + later_ends - total[..., None]).exp(),
        (scores.start.logcumsumexp(-1) + scores.end - total[..., None]).exp(),
        (scores.absent - total).exp(),
        scores.in_target.sigmoid(),
    )


def _roles(scores: RoleScores, goals: RoleGoals, word_weights: Tensor) -> Tensor:
    """The cross-entropy of the roles' spans and of the target's own words, for a mean target."""
    wanted = (goals.start * scores.start + goals.end * scores.end).sum(-1)
    wanted = wanted + goals.absent * scores.absent
    spans = (goals.start.sum(-1) + goals.absent) * _log_total(scores) - wanted
    return (spans.sum() + _binary(scores.in_target, goals.in_target, word_weights)) / len(spans)
