"""Writing a network as a model folder."""

import hashlib
import io
import lzma
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import torch
from torch import Tensor

from framekb.ontology.annotation import Sentence
from framekb.pipeline.model_writing import writing
from framekb.pipeline.parser import folder
from framekb.pipeline.parser.pieces import Rows, unpack
from framekb.pipeline.training.builder import Builder, stored_layers
from framekb.pipeline.training.calibration import calibrate
from framekb.pipeline.training.checkpoint import Checkpoint
from framekb.pipeline.training.graphs import WRITERS
from framekb.pipeline.training.network import PIECE_TABLE, TYPE_TABLE
from framekb.pipeline.training.quantise import IntegerLinear, quantise_pieces

_LICENCE = "LICENSE.md"
_COMMON_PIECES = 8000
"""As many as keep the model under 60 MB."""


class Parent(NamedTuple):
    """The model that a network was tuned from. What did not change is not rounded again."""

    folder: Path
    frozen: tuple[str, ...]
    """How the names of the unchanged layers begin."""
    tuning: folder.Tuning


def export(
    checkpoint: Checkpoint,
    sample: Iterable[Sentence],
    output: Path,
    parent: Parent | None = None,
    stages: tuple[folder.Tuning, ...] = (),
) -> folder.Manifest:
    """Write `checkpoint` to `output`, rounded so as to serve text like `sample` best.

    A network with no `parent` came from a bare encoder, by `stages`.
    """
    network = checkpoint.network.eval()
    weights, rounded = network.state_dict(), _unchanged(parent) if parent else {}
    calibration = calibrate(checkpoint, sample, skip=rounded)
    files = {folder.LABELS: packed(network.labels)}
    if parent:
        names = (folder.VOCABULARY, folder.TABLE, folder.REMAINDERS)
        files |= {name: (parent.folder / name).read_bytes() for name in names}
    else:
        # What all pieces share would waste their four bits. Every piece gets its type's vector too.
        shared = weights[PIECE_TABLE].mean(0)
        weights[TYPE_TABLE] = weights[TYPE_TABLE] + shared
        files |= _piece_files(checkpoint.vocabulary, weights[PIECE_TABLE] - shared)
    for name, write in WRITERS.items():
        builder = Builder(weights, calibration, rounded)
        files[folder.GRAPHS[name]] = builder.finish(name, **write(builder, network))
    return write_model(files, checkpoint.encoder, network.sizes, output, parent, stages)


def packed(content: msgspec.Struct) -> bytes:
    return lzma.compress(msgspec.json.encode(content))


def write_model(
    files: dict[str, bytes],
    encoder: str,
    sizes: folder.Architecture,
    output: Path,
    parent: Parent | None,
    stages: tuple[folder.Tuning, ...] = (),
) -> folder.Manifest:
    """Write `files` with their manifest, and the parent's licence."""
    manifest = folder.Manifest(
        format=folder.FORMAT,
        name=hashlib.sha256(b"".join(files.values())).hexdigest()[:12],
        encoder=encoder,
        architecture=sizes,
        sizes={name: len(content) for name, content in files.items()},
        tunings=(*folder.read_manifest(parent.folder).tunings, parent.tuning) if parent else stages,
    )
    files = dict(files)
    if parent and (parent.folder / _LICENCE).is_file():
        files[_LICENCE] = (parent.folder / _LICENCE).read_bytes()
    files[folder.MANIFEST] = msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"
    with writing(output):
        # The manifest goes first and comes back last, so that half a model is never taken for one.
        (output / folder.MANIFEST).unlink(missing_ok=True)
        for name, content in files.items():
            (output / name).write_bytes(content)
    return manifest


def _unchanged(parent: Parent) -> dict[str, IntegerLinear]:
    layers = stored_layers(parent.folder / folder.GRAPHS["encoder"])
    return {name: layer for name, layer in layers.items() if name.startswith(parent.frozen)}


def _piece_files(vocabulary: folder.Vocabulary, table: Tensor) -> dict[str, bytes]:
    rows = quantise_pieces(table)
    remainders = table[:_COMMON_PIECES] - torch.from_numpy(unpack(rows[:_COMMON_PIECES]))
    return {
        folder.VOCABULARY: packed(vocabulary),
        folder.TABLE: _npy(rows),
        folder.REMAINDERS: _npy(quantise_pieces(remainders)),
    }


def _npy(rows: Rows) -> bytes:
    file = io.BytesIO()
    np.save(file, rows, allow_pickle=False)
    return file.getvalue()
