"""The training loop. A step depends on the seed and its number, so a resumed run ends the same."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from math import ceil, isfinite
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor

from framekb.ontology.errors import FramekbError, Notice, Report
from framekb.pipeline.training.network import PIECE_TABLE, Network
from framekb.pipeline.training.tuning.lessons import Lesson
from framekb.pipeline.training.tuning.losses import BESIDE_REPLAY, REPLAYED, TAUGHT, Batch
from framekb.pipeline.training.tuning.settings import Settings
from framekb.pipeline.training.tuning.state import State
from framekb.pipeline.training.tuning.tutor import Tutor

Progress = Callable[[int, int], None]

SECONDS_BETWEEN_SAVES = 60
PATIENCE = 3
"""How many checks on dev in a row may fail to improve."""

_HEAD_RATE = 2.0
_NEW_ROW_RATE = 20.0
"""A new frame's or element's rows have far to go, at a pace that would ruin the old ones."""
_WARM_UP = 0.06
_CHECK_EVERY = range(10, 201)
"""Dev is checked after each epoch, but within these numbers of steps."""
_BATCHES_A_BUCKET = 20


class Course(NamedTuple):
    lessons: Sequence[Lesson]
    replay: Sequence[Lesson]
    dev: Sequence[Lesson]


def frozen_names(layers: int) -> tuple[str, ...]:
    """How the names of the weights begin that stay as they are."""
    lower = (f"encoder.encoder.layer.{index}." for index in range(layers))
    return "encoder.embeddings.", "casing.", *lower


def batches(lessons: Sequence[Lesson], size: int, seed: int) -> Iterator[Sequence[Lesson]]:
    """Epoch after epoch of shuffled batches, each of passages of about one length."""
    for epoch in count():
        random = Random(f"{seed} {epoch}")
        order, made = random.sample(lessons, len(lessons)), []
        for first in range(0, len(order), size * _BATCHES_A_BUCKET):
            bucket = order[first : first + size * _BATCHES_A_BUCKET]
            made += _by_length(bucket, size)
        yield from random.sample(made, len(made))


def _by_length(lessons: Sequence[Lesson], size: int) -> list[list[Lesson]]:
    order = sorted(lessons, key=lambda lesson: lesson.passage.length)
    return [order[first : first + size] for first in range(0, len(order), size)]


class Trainer:
    def __init__(
        self,
        network: Network,
        new_rows: dict[str, Tensor],
        teacher: Tutor,
        settings: Settings,
        head_rate: float = _HEAD_RATE,
        weight_decay: float = 0.0,
    ) -> None:
        """`head_rate` is how many times faster than the encoder the layers above it learn."""
        self._network, self._teacher = network.to(teacher.device), teacher
        self._settings, self._head_rate = settings, head_rate
        self._new_rows = {name: rows.to(teacher.device) for name, rows in new_rows.items()}
        frozen = (PIECE_TABLE,) if teacher.frozen is None else frozen_names(teacher.frozen)
        for name, weights in network.named_parameters():
            weights.requires_grad_(not name.startswith(frozen))
        self._tuned = {name: own for name, own in network.named_parameters() if own.requires_grad}
        groups = [
            {"params": [w for n, w in self._tuned.items() if n.startswith("encoder.") == encoder]}
            for encoder in (True, False)
        ]
        self._optimiser = torch.optim.AdamW(groups, weight_decay=weight_decay, fused=True)

    def run(self, course: Course, file: Path, run: str, progress: Progress, report: Report) -> int:
        """Train, or go on from `file`. The result is the step whose weights the network has."""
        size, seed = self._settings.batch_size, self._settings.seed
        steps = self._settings.steps(len(course.lessons))
        epoch = ceil(len(course.lessons) / size)
        check_every = min(max(epoch, _CHECK_EVERY[0]), _CHECK_EVERY[-1])
        state = State(file, run, self._tuned, self._optimiser)
        place, saved = state.place, time.monotonic()
        if place.step:
            report(Notice(str(file), f"going on from step {place.step:,} of {steps:,}"))
        streams = [batches(course.lessons, size, seed)]
        if course.replay:
            streams.append(batches(course.replay, ceil(size / 2), seed))
        for pair in islice(zip(*streams, strict=True), place.step, steps):
            if place.misses >= PATIENCE:
                break
            torch.manual_seed(Random(f"{seed} {place.step}").getrandbits(63))
            self._step(pair, _pace(place.step, steps))
            place.step += 1
            where = f"step {place.step:,} of {steps:,}"
            if course.dev and (place.step % check_every == 0 or place.step == steps):
                state.checked(loss := self._dev_loss(course.dev))
                report(Notice(where, f"loss on dev {loss:.3f}"))
            due = time.monotonic() - saved >= SECONDS_BETWEEN_SAVES
            if due or place.step == steps:
                state.save()
                saved = time.monotonic()
                report(Notice(where, "saved"))
            progress(place.step, steps)
        state.restore_best()
        return place.best_step or place.step

    def _step(self, groups: Sequence[Sequence[Lesson]], pace: float) -> None:
        """`groups` are a batch of lessons and, if there is any, one of replay text."""
        self._optimiser.zero_grad()
        holds = (BESIDE_REPLAY, REPLAYED) if len(groups) > 1 else (TAUGHT,)
        for lessons, hold in zip(groups, holds, strict=True):
            # With no dropout, replay text pulls only where the network has drifted.
            self._network.train(not hold.exactly)
            torch.autograd.backward(Batch(self._network, self._teacher, lessons, hold).loss())
        if not isfinite(torch.nn.utils.clip_grad_norm_(self._tuned.values(), 1.0)):
            rate = self._settings.learning_rate
            raise FramekbError(f"training diverged at a learning rate of {rate}; give a lower one")
        for group, factor in zip(self._optimiser.param_groups, (1, self._head_rate), strict=True):
            group["lr"] = self._settings.learning_rate * factor * pace
        before = {name: self._tuned[name].data[rows] for name, rows in self._new_rows.items()}
        self._optimiser.step()
        for name, rows in self._new_rows.items():
            table = self._tuned[name].data
            table[rows] = before[name].lerp(table[rows], _NEW_ROW_RATE)

    @torch.no_grad()
    def _dev_loss(self, dev: Sequence[Lesson]) -> float:
        self._network.eval()
        return sum(
            float(Batch(self._network, self._teacher, lessons, hold=None).loss()) * len(lessons)
            for lessons in _by_length(dev, self._settings.batch_size)
        ) / len(dev)


def _pace(step: int, steps: int) -> float:
    """The share of the learning rate: it rises to all of it, and falls evenly to none."""
    rising = ceil(_WARM_UP * steps)
    return min((step + 1) / rising, (steps - step) / (steps - rising + 1))
