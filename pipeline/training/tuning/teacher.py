"""The starting model: it runs the frozen layers, and says what should not be forgotten."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from framekb.pipeline.parser.passages import Passage
from framekb.pipeline.parser.runtime import Runtime
from framekb.pipeline.training.network import Network
from framekb.pipeline.training.tuning.tutor import Tutor, View, padded


class Reading(NamedTuple):
    """A padded batch as the starting model reads it."""

    states: Tensor
    """[passage, piece, width]: what the frozen layers give."""
    piece_mask: Tensor
    lengths: Tensor
    """[passage, word]: each word's number of pieces."""
    words: Tensor
    """[passage, word, width]: after all the layers."""


class Teacher(Tutor):
    frozen: int

    def __init__(self, network: Network, model: Path, frozen: int, device: torch.device) -> None:
        super().__init__(device)
        self.network = network.eval().requires_grad_(False).to(device)
        self.frozen = frozen
        # On a CPU the integer encoder is the faster, and it is what the tuned layers will be fed.
        self._runtime = Runtime(model) if device.type == "cpu" else None

    def words(self, student: Network, passages: Sequence[Passage]) -> tuple[Tensor, View]:
        reading = self.read(passages)
        states = student.encoder(reading.states, reading.piece_mask, self.frozen)
        return student.pool(states, reading.lengths), View(self.network, reading.words)

    def read(self, passages: Sequence[Passage]) -> Reading:
        mask, lengths = self._layout(passages)
        if self._runtime:
            layers = (self.frozen, self.network.sizes.layers)
            found = [self._runtime.states([passage], *layers) for passage in passages]
            lower, top = (padded([own[i][0] for own in found], self.device) for i in (0, 1))
        else:
            lower, top = self.in_floats(passages, mask)
        return Reading(lower, mask, lengths, self.network.pool(top, lengths))

    def in_floats(self, passages: Sequence[Passage], mask: Tensor) -> tuple[Tensor, Tensor]:
        """The pieces' states after the frozen layers and after the last."""
        pieces, cases = self._inputs(passages)
        lower = self.network.encoder(self.network.embed(pieces, cases), mask, 0, self.frozen)
        return lower, self.network.encoder(lower, mask, self.frozen)
