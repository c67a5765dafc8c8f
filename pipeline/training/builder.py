"""Writing the network's layers as ONNX nodes, and reading their weights back by name."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from google.protobuf.message import DecodeError
from numpy.typing import ArrayLike, DTypeLike
from onnx import helper, numpy_helper
from torch import Tensor

from framekb.pipeline.parser.folder import damaged
from framekb.pipeline.training.quantise import Inputs, IntegerLinear, quantise_linear, quantise_rows

FUSED, PROJECTIONS = "self.qkv", ("self.query", "self.key", "self.value")
"""An encoder layer's three projections are stored, and computed, as one."""
TAGS = "tagger.2"
"""It stays in floats however wide it grows, so that a new tag set leaves the others alone."""

_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = {"FastGelu", "FusedMatMul", "MatMulIntegerToFloat"}
_FEWEST_INTEGER_OUTPUTS = 64
_LARGEST_FLOAT_TABLE = 200_000


class Builder:
    """One graph. A value is known by its name, and a weight keeps its name in PyTorch."""

    def __init__(
        self,
        weights: Mapping[str, Tensor],
        calibration: Mapping[str, Inputs],
        rounded: Mapping[str, IntegerLinear],
    ) -> None:
        """A layer that is `rounded` already needs no calibration."""
        self._weights, self._calibration, self._rounded = weights, calibration, rounded
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._stored: dict[str, onnx.TensorProto] = {}

    def input(self, name: str, kind: DTypeLike, *shape: str | int) -> str:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(kind))
        self._inputs.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def finish(self, name: str, **outputs: str) -> bytes:
        renamed = {value: output for output, value in outputs.items()}
        for node in self._nodes:
            node.input[:] = [renamed.get(value, value) for value in node.input]
            node.output[:] = [renamed.get(value, value) for value in node.output]
        results = [helper.make_tensor_value_info(o, onnx.TensorProto.FLOAT, None) for o in outputs]
        stored = list(self._stored.values())
        graph = helper.make_graph(self._nodes, name, self._inputs, results, stored)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_DOMAIN, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=8)
        return bytes(model.SerializeToString())

    def __call__(self, operator: str, *inputs: str, **attributes: float | list[int]) -> str:
        return self.several(1, operator, *inputs, **attributes)[0]

    def several(
        self, count: int, operator: str, *inputs: str, **attributes: float | list[int]
    ) -> list[str]:
        outputs = [f"{operator}{len(self._nodes)}:{index}" for index in range(count)]
        domain = _RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else ""
        node = helper.make_node(operator, inputs, outputs, domain=domain)
        node.attribute.extend(helper.make_attribute(*pair) for pair in attributes.items())
        self._nodes.append(node)
        return outputs

    def constant(self, value: ArrayLike, kind: DTypeLike = np.int64) -> str:
        return self._store(f"constant:{len(self._stored)}", np.asarray(value, kind))

    def _store(self, name: str, value: ArrayLike | Tensor) -> str:
        self._stored[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def parameter(self, name: str) -> str:
        return self._store(name, self._weights[name])

    def times(self, x: str, factor: float) -> str:
        return self("Mul", x, self.constant(factor, np.float32))

    def gelu(self, x: str) -> str:
        """By tanh, which is quicker than erf and differs by far less than the rounding after it."""
        return self("FastGelu", x)

    def norm(self, x: str, name: str, epsilon: float = 1e-5) -> str:
        scale, bias = self.parameter(f"{name}.weight"), self.parameter(f"{name}.bias")
        return self("LayerNormalization", x, scale, bias, epsilon=epsilon)

    def lookup(self, rows: str, name: str) -> str:
        name += ".weight"
        if self._weights[name].numel() <= _LARGEST_FLOAT_TABLE:
            return self("Gather", self.parameter(name), rows)
        codes, steps = quantise_rows(self._weights[name])
        found = self("Gather", self._store(f"{name}:rows", codes), rows)
        found = self("Cast", found, to=onnx.TensorProto.FLOAT)
        return self("Mul", found, self("Gather", self._store(f"{name}:steps", steps), rows))

    def linear(self, x: str, name: str) -> str:
        parts = _parts(name)
        weight = torch.cat([self._weights[f"{part}.weight"] for part in parts]).T
        bias = torch.cat([self._weights[f"{part}.bias"] for part in parts])
        if len(bias) < _FEWEST_INTEGER_OUTPUTS or name == TAGS:
            product = self("MatMul", x, self("Transpose", self.parameter(f"{name}.weight")))
            return self("Add", product, self.parameter(f"{name}.bias"))
        layer = self._rounded.get(parts[0]) or quantise_linear(
            weight, bias, self._calibration[parts[0]]
        )
        one, zero = self.constant(1, np.float32), self.constant(layer.zero, np.uint8)
        scaled = self("Mul", x, self._store(f"{name}.weight:gain", layer.gain))
        y = self(
            "MatMulIntegerToFloat",
            self("QuantizeLinear", scaled, one, zero),
            self._store(f"{name}.weight:codes", layer.codes),
            one,
            self._store(f"{name}.weight:steps", layer.steps),
            zero,
            "",
            self._store(f"{name}.bias", layer.bias),
        )
        # One channel at a time, as a product of floats over several may round by the batch's size.
        for channel, row in zip(layer.outliers.tolist(), layer.exact, strict=True):
            column = self("Gather", x, self.constant([channel]), axis=-1)
            y = self(
                "Add", y, self("Mul", column, self._store(f"{name}.weight:exact:{channel}", row))
            )
        return y

    def perceptron(self, x: str, name: str) -> str:
        return self.linear(self.gelu(self.linear(x, f"{name}.0")), f"{name}.2")


def _parts(name: str) -> list[str]:
    return [name.replace(FUSED, part) for part in PROJECTIONS] if FUSED in name else [name]


def _read(file: Path) -> tuple[onnx.GraphProto, dict[str, Tensor]]:
    try:
        graph = onnx.load(file, load_external_data=False).graph
    except DecodeError as error:
        raise damaged(file, error) from error
    return graph, {t.name: torch.tensor(numpy_helper.to_array(t)) for t in graph.initializer}


def stored_layers(file: Path) -> dict[str, IntegerLinear]:
    """The integer layers in a graph that `Builder` wrote, as it takes them back."""
    graph, stored = _read(file)
    layers = {}
    for node in graph.node:
        if node.op_type == "MatMulIntegerToFloat":
            _, codes, _, steps, zero, _, bias = node.input
            name = bias.removesuffix(".bias")
            prefix = f"{name}.weight:exact:"
            exact = {int(k.removeprefix(prefix)): stored[k] for k in stored if k.startswith(prefix)}
            layers[_parts(name)[0]] = IntegerLinear(
                gain=stored[f"{name}.weight:gain"],
                zero=int(stored[zero]),
                codes=stored[codes],
                steps=stored[steps],
                bias=stored[bias],
                outliers=torch.tensor(list(exact)),
                exact=torch.stack(list(exact.values())) if exact else torch.empty(0),
            )
    return layers


def stored_weights(file: Path) -> dict[str, Tensor]:
    """The weights in a graph that `Builder` wrote, as floats under their names in PyTorch."""
    stored = {k: value for k, value in _read(file)[1].items() if not k.startswith("constant:")}
    weights: dict[str, Tensor] = {}
    for key, value in stored.items():
        name, _, form = key.partition(":")
        if form == "codes":
            value = value * stored[f"{name}:steps"] * stored[f"{name}:gain"][:, None]
            for channel in range(len(value)):
                if (row := stored.get(f"{name}:exact:{channel}")) is not None:
                    value[channel] = row
            value = value.T
        elif form == "rows":
            value = value * stored[f"{name}:steps"]
        elif form:
            continue
        parts = _parts(name)
        weights.update(zip(parts, value.contiguous().chunk(len(parts)), strict=True))
    return weights
