"""Getting a network in floats: from a bare encoder, a training run's files or a model folder."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from framekb.ontology.errors import FramekbError
from framekb.pipeline.parser import folder
from framekb.pipeline.parser.folder import Architecture, Labels, Vocabulary, read_compressed
from framekb.pipeline.parser.pieces import Table
from framekb.pipeline.training.builder import stored_weights
from framekb.pipeline.training.network import PIECE_TABLE, Network
from framekb.pipeline.training.pretrained import Pretrained

WEIGHTS = "weights.safetensors"


class Checkpoint(NamedTuple):
    network: Network
    vocabulary: Vocabulary
    encoder: str
    """The pretrained model that training started from."""


def recover_weights(model: Path = folder.SHIPPED) -> dict[str, Tensor]:
    """The weights that a model folder computes with, as floats under their names in PyTorch."""
    folder.read_manifest(model)
    table = Table(model)
    weights = {PIECE_TABLE: torch.from_numpy(table[np.arange(len(table))])}
    for file in folder.GRAPHS.values():
        weights |= stored_weights(model / file)
    return weights


def from_model(model: Path = folder.SHIPPED) -> Checkpoint:
    """A model folder as a network to train further. It needs no download."""
    manifest = folder.read_manifest(model)
    vocabulary = read_compressed(model / folder.VOCABULARY, Vocabulary)
    labels = read_compressed(model / folder.LABELS, Labels)
    network = Network(manifest.architecture, labels, len(vocabulary.pieces))
    network.load_state_dict(recover_weights(model))
    return Checkpoint(network.eval(), vocabulary, manifest.encoder)


def from_training(run: Path, encoder: str) -> Checkpoint:
    """The weights and labels in `run`, with the frozen word pieces of `encoder`.

    `encoder` is a folder or the name of a model on the Hugging Face hub.
    """
    for name in (WEIGHTS, folder.LABELS):
        if not (run / name).is_file():
            raise FramekbError(
                f"{run} has no {name}. Name a folder with {WEIGHTS} and {folder.LABELS}."
            )
    pretrained = Pretrained(encoder)
    vocabulary, table = pretrained.vocabulary, pretrained.weights()[PIECE_TABLE]
    network = Network(Architecture(), read_compressed(run / folder.LABELS, Labels), len(table))
    try:
        network.load_state_dict(load_file(run / WEIGHTS) | {PIECE_TABLE: table})
    except (SafetensorError, RuntimeError) as error:
        raise FramekbError(
            f"{run / WEIGHTS} does not fit {folder.LABELS} beside it and {encoder}: {error}"
        ) from error
    return Checkpoint(network.eval(), vocabulary, encoder)


def from_encoder(encoder: Pretrained, sizes: Architecture, labels: Labels) -> Checkpoint:
    """A network that has learned nothing yet, over the first `sizes.layers` layers of `encoder`."""
    network, weights = Network(sizes, labels, len(encoder.rows)), encoder.weights()
    network.initialise()
    try:
        own = {name: weights[f"encoder.{name}"] for name in network.encoder.state_dict()}
        network.encoder.load_state_dict(own)
    except (KeyError, RuntimeError) as error:
        reason = str(error).rpartition("\n")[2].strip()
        raise encoder.refusal(f"its weights do not fit its config.json: {reason}") from error
    return Checkpoint(network.eval(), encoder.vocabulary, encoder.name)
