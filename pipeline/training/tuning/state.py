"""A run's state on disk, as plain tensors, so that it can be taken up again."""

from collections import defaultdict
from math import inf
from pathlib import Path

import msgspec
import torch
from msgspec import Struct
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from framekb.ontology.errors import FramekbError


class Place(Struct):
    """How far a run has come."""

    run: str
    """A hash of all that decides its result."""
    step: int = 0
    best_step: int = 0
    best_loss: float | None = None
    misses: int = 0
    """Checks on dev since the best."""


def save_whole(tensors: dict[str, Tensor], file: Path, metadata: dict[str, str]) -> None:
    """An interruption leaves `file` as it was."""
    draft = file.with_suffix(".draft")
    try:
        save_file(tensors, draft, metadata)
        draft.replace(file)
    except (OSError, SafetensorError) as error:
        raise FramekbError(f"cannot write {file}: {error}") from error
    finally:
        draft.unlink(missing_ok=True)


class State:
    def __init__(
        self, file: Path, run: str, tuned: dict[str, nn.Parameter], optimiser: torch.optim.Optimizer
    ) -> None:
        self._file, self._tuned, self._optimiser = file, tuned, optimiser
        self.place = Place(run)
        self._best: dict[str, Tensor] = {}
        if file.exists():
            self._load()

    def checked(self, loss: float) -> None:
        """Note the loss on dev, and keep the weights if it is the lowest so far."""
        place = self.place
        place.misses += 1
        if loss < (inf if place.best_loss is None else place.best_loss):
            place.best_step, place.best_loss, place.misses = place.step, loss, 0
            self._best = {name: own.detach().cpu().clone() for name, own in self._tuned.items()}

    def restore_best(self) -> None:
        self._set(self._best)

    def _set(self, weights: dict[str, Tensor]) -> None:
        for name, value in weights.items():
            self._tuned[name].data.copy_(value)

    def save(self) -> None:
        tensors = {f"best/{name}": value for name, value in self._best.items()}
        for name, own in self._tuned.items():
            tensors[f"weights/{name}"] = own.detach()
            tensors |= {f"{kind}/{name}": x for kind, x in self._optimiser.state[own].items()}
        save_whole(tensors, self._file, {"place": msgspec.json.encode(self.place).decode()})

    def _load(self) -> None:
        remedy = "Delete that file to start afresh, or name another folder."
        try:
            with safe_open(self._file, "pt") as file:
                place = msgspec.json.decode((file.metadata() or {}).get("place", ""), type=Place)
            tensors = load_file(self._file)
        except (OSError, SafetensorError, msgspec.DecodeError) as error:
            raise FramekbError(f"{self._file} is damaged ({error}). {remedy}") from error
        if place.run != self.place.run:
            raise FramekbError(f"{self._file} is of a run with other data or options. {remedy}")
        kinds: dict[str, dict[str, Tensor]] = defaultdict(dict)
        for key, value in tensors.items():
            kind, _, name = key.partition("/")
            kinds[kind][name] = value
        self.place, self._best = place, kinds.pop("best", {})
        self._set(kinds.pop("weights"))
        for kind, values in kinds.items():
            for name, value in values.items():
                own = self._tuned[name]
                self._optimiser.state[own][kind] = value.to(own.device, copy=True)
