"""The network as four ONNX graphs.

They are written by hand because a traced export carries masks, padding and shape arithmetic
that the runtime has no use for: the encoder gets sentences of one length, and the other graphs
get one sentence.
"""

from collections.abc import Callable

import numpy as np

from framekb.pipeline.parser.lexicon import Kind
from framekb.pipeline.training import network
from framekb.pipeline.training.builder import FUSED, Builder
from framekb.pipeline.training.network import ARC_WIDTH, FAR, NEAR, Network


def _places(g: Builder, x: str, axis: int) -> str:
    length = g("Gather", g("Shape", x), g.constant(axis))
    return g("Range", g.constant(0), length, g.constant(1))


def _offsets(g: Builder, origins: str, places: str, limit: int) -> str:
    offsets = g("Sub", places, g("Unsqueeze", origins, g.constant([1])))
    return g("Add", g("Clip", offsets, g.constant(-limit), g.constant(limit)), g.constant(limit))


def _attend(g: Builder, qkv: str, width: int, heads: int, bias: str | None = None) -> str:
    size = width // heads
    by_head = g("Reshape", qkv, g.constant([0, 0, 3 * heads, size]))
    query, key, value = g.several(3, "Split", by_head, axis=2)
    query, value = (g("Transpose", x, perm=[0, 2, 1, 3]) for x in (query, value))
    scores = g("FusedMatMul", query, g("Transpose", key, perm=[0, 2, 3, 1]), alpha=size**-0.5)
    weights = g("Softmax", g("Add", scores, bias) if bias else scores, axis=-1)
    attended = g("Transpose", g("MatMul", weights, value), perm=[0, 2, 1, 3])
    return g("Reshape", attended, g.constant([0, 0, width]))


def _encoder(g: Builder, net: Network) -> dict[str, str]:
    """The state of each piece before the first layer and after every layer."""
    sizes = net.sizes
    pieces = g.input("pieces", np.float32, "sentence", "piece", sizes.width)
    cases = g.input("cases", np.int64, "sentence", "piece")

    def output(x: str, residual: str, name: str) -> str:
        total = g("Add", g.linear(x, f"{name}.dense"), residual)
        return g.norm(total, f"{name}.LayerNorm", sizes.epsilon)

    places = g.lookup(_places(g, cases, 1), "encoder.embeddings.position_embeddings")
    places = g("Add", places, g.lookup(g.constant(0), "encoder.embeddings.token_type_embeddings"))
    x = g("Add", g("Add", pieces, g.times(g.lookup(cases, "casing"), network.CASE_WEIGHT)), places)
    states = [g.norm(x, "encoder.embeddings.LayerNorm", sizes.epsilon)]
    for index in range(sizes.layers):
        x, layer = states[-1], f"encoder.encoder.layer.{index}"
        attended = _attend(g, g.linear(x, f"{layer}.attention.{FUSED}"), sizes.width, sizes.heads)
        x = output(attended, x, f"{layer}.attention.output")
        wide = g.gelu(g.linear(x, f"{layer}.intermediate.dense"))
        states.append(output(wide, x, f"{layer}.output"))
    return {f"layer{index}": state for index, state in enumerate(states)}


def _words(g: Builder, net: Network) -> dict[str, str]:
    """Everything that is scored for each word before any choice is made."""
    means = g.input("means", np.float32, "word", net.sizes.width)
    best_kinds = g.input("best_kinds", np.int64, "word")
    words, places = g.norm(means, "word_norm"), _places(g, means, 0)

    arc_from, as_dependent = g.several(2, "Split", g.perceptron(words, "as_dependent"), axis=1)
    arc_to, as_head = g.several(2, "Split", g.perceptron(words, "as_head"), axis=1)
    nearness = g.lookup(_offsets(g, places, places, NEAR), "arc_distance")
    nearness = g.times(g("Squeeze", nearness, g.constant([2])), network.ARC_DISTANCE_WEIGHT)
    arcs = g("FusedMatMul", arc_from, arc_to, transB=1, alpha=network.ARC_WEIGHT)

    targets = g.perceptron(g("Add", words, g.lookup(best_kinds, "match_kind")), "is_target")
    frames = g.linear(g.norm(g.gelu(g.linear(words, "frame.0")), "frame.2"), "frame.4")
    by_kind = [network.MATCH_WEIGHT * (kind != Kind.NONE) for kind in range(len(net.match_bonus))]
    return {
        "words": words,
        "tags": g.perceptron(words, "tagger"),
        "arcs": g("LogSoftmax", g("Add", arcs, nearness), axis=-1),
        "as_dependent": as_dependent,
        "as_head": as_head,
        "targets": g("Sigmoid", g("Squeeze", targets, g.constant([1]))),
        "frames": frames,
        "bonuses": g("Mul", g.parameter("match_bonus"), g.constant(by_kind, np.float32)),
    }


def _relations(g: Builder, net: Network) -> dict[str, str]:
    """Each word's relation to the head that the tree gives it."""
    as_dependent = g.input("as_dependent", np.float32, "word", ARC_WIDTH)
    as_head = g.input("as_head", np.float32, "word", ARC_WIDTH)
    of_heads = g("Gather", as_head, g.input("heads", np.int64, "word"))
    return {"relations": g.linear(g.gelu(g("Add", as_dependent, of_heads)), "relation")}


def _roles(g: Builder, net: Network) -> dict[str, str]:
    """`Network.roles` for the targets of one sentence."""
    sizes = net.sizes
    words = g.input("words", np.float32, "word", sizes.width)
    anchors, frames = g.input("anchors", np.int64, "target"), g.input("frames", np.int64, "target")
    places, second = _places(g, words, 0), g.constant([1])

    target = g.linear(g("Gather", words, anchors), "from_target")
    target = g("Unsqueeze", g("Add", target, g.lookup(frames, "from_frame")), second)
    x = g("Add", g.lookup(_offsets(g, anchors, places, FAR), "from_offset"), target)
    x = g("Add", x, g.linear(words, "from_word"))
    offsets = _offsets(g, places, places, NEAR)
    for index in range(sizes.role_layers):
        layer = f"role_layers.{index}"
        bias = g("Transpose", g.lookup(offsets, f"{layer}.distance"), perm=[2, 0, 1])
        qkv = g.linear(g.norm(x, f"{layer}.attention_norm"), f"{layer}.qkv")
        attended = _attend(g, qkv, sizes.role_width, sizes.role_heads, bias)
        x = g("Add", x, g.linear(attended, f"{layer}.mix"))
        x = g("Add", x, g.perceptron(g.norm(x, f"{layer}.feed_norm"), f"{layer}.feed"))
    x = g.norm(x, "role_norm")

    by_name = g.lookup(g("Gather", g.constant(net.name_rows, np.int32), frames), "role_name")
    own = g.lookup(g("Gather", g.constant(net.own_rows, np.int32), frames), "role_own")
    queries = g.times(g("Add", by_name, own), network.role_scale(sizes))
    starts, ends = g.several(2, "Split", g.linear(x, "edges"), axis=2)
    any_role = g("Transpose", g.linear(x, "any_role"), perm=[0, 2, 1])
    any_start, any_end, in_target = g.several(3, "Split", any_role, axis=1)
    at_anchor = g("GatherND", x, g("Unsqueeze", anchors, second), batch_dims=1)
    absence = g("Unsqueeze", g.linear(at_anchor, "absent"), g.constant([2]))
    absent = g("Squeeze", g("MatMul", queries, absence), g.constant([2]))
    return {
        "start": g("Add", g("FusedMatMul", queries, starts, transB=1), any_start),
        "end": g("Add", g("FusedMatMul", queries, ends, transB=1), any_end),
        "absent": g("Add", absent, g.constant(network.ABSENCE_BONUS, np.float32)),
        "in_target": g("Squeeze", in_target, second),
    }


WRITERS: dict[str, Callable[[Builder, Network], dict[str, str]]] = {
    "encoder": _encoder,
    "words": _words,
    "relations": _relations,
    "roles": _roles,
}
"""For each graph, what writes its nodes and names its outputs."""
