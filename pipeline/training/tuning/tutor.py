"""How a network in training reads a batch, and whose view stands where annotation is silent."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from msgspec.structs import replace
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from framekb.ontology.errors import FramekbError
from framekb.pipeline.parser.passages import Passage
from framekb.pipeline.parser.pieces import Segmenter, encoder_input
from framekb.pipeline.training.checkpoint import Checkpoint
from framekb.pipeline.training.network import Network


class View(NamedTuple):
    """A teacher, and its vectors of a batch: [passage, word, width]."""

    network: Network
    words: Tensor


class Tutor:
    """All of the student learns but its word pieces, and from annotation alone."""

    frozen: int | None = None
    """How many of the student's layers stay as they are, with all its embeddings."""

    def __init__(self, device: torch.device, bfloat16: bool = False) -> None:
        self.device, self._bfloat16 = device, bfloat16

    def words(self, student: Network, passages: Sequence[Passage]) -> tuple[Tensor, View | None]:
        """The student's vectors, [passage, word, width], and the teacher's view if there is one."""
        return self._encode(student, passages), None

    def _inputs(self, passages: Sequence[Passage]) -> tuple[Tensor, Tensor]:
        """[passage, piece]: the pieces, and their cases."""
        inputs = [encoder_input(passage.words, passage.pieces) for passage in passages]
        pieces, cases = (padded(rows, self.device) for rows in zip(*inputs, strict=True))
        return pieces, cases

    def _layout(self, passages: Sequence[Passage]) -> tuple[Tensor, Tensor]:
        """Which pieces are real, and how many each word has."""
        mask = padded([[True] * passage.length for passage in passages], self.device)
        return mask, padded([list(map(len, passage.pieces)) for passage in passages], self.device)

    def _encode(self, network: Network, passages: Sequence[Passage]) -> Tensor:
        mask, lengths = self._layout(passages)
        # The layers above keep 32 bits: they sum over all spans, which 8 bits of mantissa spoil.
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._bfloat16):
            states = network.encoder(network.embed(*self._inputs(passages)), mask)
        return network.pool(states.float(), lengths)


class Distiller(Tutor):
    """Has a teacher with the student's labels, but with any encoder and word pieces."""

    def __init__(self, teacher: Checkpoint, device: torch.device, bfloat16: bool = False) -> None:
        super().__init__(device, bfloat16)
        self._network = teacher.network.eval().requires_grad_(False).to(device)
        self._segment = Segmenter(teacher.vocabulary)

    def words(self, student: Network, passages: Sequence[Passage]) -> tuple[Tensor, View]:
        seen = self._encode(self._network, [self._respelled(passage) for passage in passages])
        return self._encode(student, passages), View(self._network, seen)

    def _respelled(self, passage: Passage) -> Passage:
        """The same words in the teacher's pieces. If those are too many, the longest lose some."""
        pieces = [self._segment(word) for word in passage.words]
        markers = passage.length - sum(map(len, passage.pieces))
        while (length := markers + sum(map(len, pieces))) > self._network.sizes.positions:
            most = max(map(len, pieces)) - 1
            pieces = [own[:most] for own in pieces]
        return replace(passage, pieces=pieces, length=length)


def padded(rows: Sequence[ArrayLike], device: torch.device, filler: float = 0) -> Tensor:
    tensors = [torch.as_tensor(row) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=filler).to(device)


def choose_device(name: str) -> torch.device:
    """The device of that name, once it has answered. With no name, a GPU if there is one."""
    name = name or ("cuda" if torch.cuda.is_available() else "cpu")
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).partition("\n")[0]
        raise FramekbError(f"cannot train on device {name!r} ({reason}); try cpu") from error
    return device
