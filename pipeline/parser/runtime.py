"""The network in ONNX Runtime.

A sentence's numbers do not depend on its company, down to the last bit. The encoder gets only
sentences of one length, so nothing is padded; its products across rows are in integers, with
fixed scales; and the other graphs get one sentence at a time.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from framekb.pipeline.parser import gpu
from framekb.pipeline.parser.folder import GRAPHS, damaged, read_manifest
from framekb.pipeline.parser.passages import Passage
from framekb.pipeline.parser.pieces import Floats, Integers, Table, encoder_input


class WordScores(NamedTuple):
    words: Floats
    """[word, width]: the vectors that the role pass reads."""
    tags: Floats
    """[word, tag]: logits of all the tag sets, side by side."""
    arcs: Floats
    """[word, head]: log probabilities. The root is its own head."""
    as_dependent: Floats
    as_head: Floats
    targets: Floats
    """[word]: the probability that a target starts here."""
    frames: Floats
    """[word, frame]: logits for a target that starts here, before the lexicon's say."""
    bonuses: Floats
    """[kind]: what a match in the lexicon adds to its frame's logit."""


class RoleScores(NamedTuple):
    """The span from word i to word j scores `start[i] + end[j]`, against `absent`."""

    start: Floats
    """[target, role, word]"""
    end: Floats
    absent: Floats
    """[target, role]"""
    in_target: Floats
    """[target, word]: the logit that the word is part of the target."""


def _session(file: Path, on_gpu: bool) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Whole batches side by side use the cores better than one batch spread over them.
    options.intra_op_num_threads = 1
    # The graphs are fused already, and the runtime's own fusions are slower.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    # A memory plan is kept for every shape of input, and here shapes seldom repeat.
    options.enable_mem_pattern = False
    try:
        if on_gpu:
            return onnxruntime.InferenceSession(gpu.in_floats(file), options, gpu.PROVIDERS)
        return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors have no base class of their own.
        raise damaged(file, error) from error


class Runtime:
    """Any number of threads may call it at once."""

    def __init__(self, folder: Path) -> None:
        self.layers = read_manifest(folder).architecture.layers
        self._table = Table(folder)
        # Only the encoder gets batches. The other graphs are small, and stay on the CPU.
        self._graphs = {
            name: _session(folder / file, on_gpu=name == "encoder" and gpu.has_gpu())
            for name, file in GRAPHS.items()
        }

    def states(self, batch: Sequence[Passage], *layers: int) -> list[Floats]:
        """For passages of one length, [passage, piece, width] after each number of layers."""
        inputs = np.array([encoder_input(p.words, p.pieces) for p in batch], np.int64)
        feed = {"pieces": self._table[inputs[:, 0]], "cases": inputs[:, 1]}
        states: list[Floats] = self._graphs["encoder"].run([f"layer{n}" for n in layers], feed)
        return states

    def encode(self, batch: Sequence[Passage], layer: int) -> list[Floats]:
        """For passages of one length, the mean of each word's pieces after `layer` layers."""
        [states] = self.states(batch, layer)
        means: list[Floats] = []
        for passage, own in zip(batch, states[:, 1:-1], strict=True):
            lengths = np.array([len(pieces) for pieces in passage.pieces])
            sums = np.add.reduceat(own, lengths.cumsum() - lengths)
            means.append(np.divide(sums, lengths[:, None], dtype=np.float32))
        return means

    def words(self, means: Floats, best_kinds: Integers) -> WordScores:
        feed = {"means": means, "best_kinds": best_kinds}
        return WordScores(*self._graphs["words"].run(WordScores._fields, feed))

    def relations(self, scores: WordScores, heads: Sequence[int]) -> Floats:
        """[word, relation]: logits, given each word's head."""
        feed = {
            "as_dependent": scores.as_dependent,
            "as_head": scores.as_head,
            "heads": np.array(heads, np.int64),
        }
        logits: Floats = self._graphs["relations"].run(None, feed)[0]
        return logits

    def roles(self, scores: WordScores, anchors: Integers, frames: Integers) -> RoleScores:
        """Score the roles of targets, each given as its first word and its frame."""
        feed = {"words": scores.words, "anchors": anchors, "frames": frames}
        return RoleScores(*self._graphs["roles"].run(RoleScores._fields, feed))
