"""Running a graph on an NVIDIA GPU, where ONNX Runtime was built for one and finds one."""

import sys
import warnings
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import onnxruntime

if TYPE_CHECKING:
    import onnx

CUDA = "CUDAExecutionProvider"
# TF32 is the default, and rounds a product's factors to ten bits.
PROVIDERS = [(CUDA, {"use_tf32": "0"}), "CPUExecutionProvider"]


@cache
def has_gpu() -> bool:
    """A build for CUDA lists it even on a machine with no card or no driver, so it is tried."""
    if CUDA not in onnxruntime.get_available_providers():
        return False
    try:
        from onnx import parser
    except ImportError:
        warnings.warn("parsing on a GPU needs onnx. Run: pip install onnx", stacklevel=1)
        return False
    with redirect_stdout(sys.stderr):  # It prints what is missing.
        onnxruntime.preload_dlls()
    trial = parser.parse_model(
        '<ir_version: 8, opset_import: ["": 17]> trial (float[1] x) => (float[1] y) {y = Neg(x)}'
    )
    try:
        session = onnxruntime.InferenceSession(
            trial.SerializeToString(), providers=PROVIDERS, enable_fallback=False
        )
        session.run(None, {"x": np.ones(1, np.float32)})
    except Exception:  # ONNX Runtime's errors have no base class of their own.
        return False
    return CUDA in session.get_providers()


def in_floats(file: Path) -> bytes:
    """The graph with its integer products, for which CUDA has no kernel, done in floats.

    The factors stay the same whole numbers, so each product is that of the CPU.
    """
    import onnx

    model = onnx.load(file, load_external_data=False)
    nodes = [
        new
        for node in model.graph.node
        for new in (_product(node) if node.op_type == "MatMulIntegerToFloat" else [node])
    ]
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    return bytes(model.SerializeToString())


def _product(node: "onnx.NodeProto") -> list["onnx.NodeProto"]:
    from onnx import TensorProto
    from onnx.helper import make_node

    (rounded, codes, one, steps, zero, _, bias), [result] = node.input, node.output
    left, right, product, scaled = (f"{result}:{step}" for step in range(4))
    return [
        make_node("DequantizeLinear", [rounded, one, zero], [left]),
        make_node("Cast", [codes], [right], to=TensorProto.FLOAT),
        make_node("MatMul", [left, right], [product]),
        make_node("Mul", [product, steps], [scaled]),
        make_node("Add", [scaled, bias], [result]),
    ]
