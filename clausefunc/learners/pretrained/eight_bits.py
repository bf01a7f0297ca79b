"""The product of activations and frozen weights in 8-bit integers, twice as fast as in floats.

Each row of activations has its own scale, so no result depends on the rest of the batch.
"""

from typing import Any

import numpy as np
import onnx
import onnx.parser
import torch
from torch import Tensor

from clausefunc.learners.neural.export import OPSET
from clausefunc.learners.neural.runtime import open_session
from clausefunc.learners.pretrained.merging import quantise

DOMAIN = "clausefunc"
PRODUCT = onnx.parser.parse_function(f"""
<domain: "{DOMAIN}", opset_import: ["": {OPSET}, "com.microsoft": 1]>
Product (rows, weights, weight_scales) => (result) {{
    tiny = Constant <value = float {{1e-30}}> ()
    step = Constant <value = float {{{1 / 127}}}> ()
    zero = Constant <value = uint8 {{128}}> ()
    sizes = Abs (rows)
    largest = ReduceMax <axes = [-1]> (sizes)
    scales = Max (largest, tiny)
    scaled = Div (rows, scales)
    integers = QuantizeLinear (scaled, step, zero)
    product = com.microsoft.MatMulIntegerToFloat (integers, weights, step, weight_scales, zero)
    result = Mul (product, scales)
}}""")


def with_product(graph: onnx.GraphProto) -> bytes:
    """A model of a graph that calls `PRODUCT`."""
    opsets = [*PRODUCT.opset_import, onnx.helper.make_opsetid(DOMAIN, 1)]
    model = onnx.helper.make_model(graph, functions=[PRODUCT], opset_imports=opsets, ir_version=8)
    return model.SerializeToString()


class Multiplier:
    """Multiplies by one matrix (inputs, outputs) while training on a processor."""

    def __init__(self, matrix: Tensor) -> None:
        names = "weights", "weight_scales"
        graph = onnx.helper.make_graph(
            [onnx.helper.make_node("Product", ["rows", *names], ["result"], domain=DOMAIN)],
            "multiplier",
            [onnx.helper.make_tensor_value_info("rows", onnx.TensorProto.FLOAT, [None, None])],
            [onnx.helper.make_tensor_value_info("result", onnx.TensorProto.FLOAT, [None, None])],
            list(map(onnx.numpy_helper.from_array, quantise(matrix.numpy()), names)),
        )
        self._session = open_session(with_product(graph), keeps_memory=False)

    def __call__(self, rows: Tensor) -> Tensor:
        given = np.ascontiguousarray(rows.detach().float().numpy())
        return torch.from_numpy(self._session.run(None, {"rows": given})[0])


class ExportedProduct(torch.autograd.Function):
    """Becomes a call of `PRODUCT` in an exported graph."""

    @staticmethod
    def forward(context: Any, rows: Tensor, weights: Tensor, scales: Tensor) -> Tensor:
        return rows @ (weights * scales)

    @staticmethod
    def symbolic(graph: Any, rows: Any, weights: Any, scales: Any) -> Any:
        result = graph.op(f"{DOMAIN}::Product", rows, weights, scales)
        return result.setType(rows.type().with_sizes([None, weights.type().sizes()[1]]))


class FrozenProduct(torch.autograd.Function):
    """The gradient of the rows is a product too, with the transposed matrix."""

    @staticmethod
    def forward(context: Any, rows: Tensor, matrix: Multiplier, transposed: Multiplier) -> Tensor:
        context.transposed = transposed
        return matrix(rows)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.transposed(gradient), None, None
