"""From trained modules to the files of a model."""

import io
import logging
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from clausefunc.arrays import Floats

OPSET = 17


def traced(
    module: nn.Module, inputs: Mapping[str, Tensor], free_axes: int, *, fold_constants: bool = True
) -> bytes:
    """The module as an ONNX model. The first axes of each input may have any size."""
    axes = {
        name: {axis: f"{name}{axis}" for axis in range(min(free_axes, inputs[name].dim()))}
        for name in inputs
    }
    model = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            model,  # type: ignore[arg-type]
            input_names=list(inputs),
            dynamic_axes=axes,
            opset_version=OPSET,
            do_constant_folding=fold_constants,
            dynamo=False,  # the newer exporter fixes an LSTM's length
        )
    return model.getvalue()


def to_onnx(module: nn.Module, inputs: Mapping[str, Tensor], free_axes: int) -> bytes:
    """As `traced`, with 8-bit weights."""
    with tempfile.TemporaryDirectory() as folder:
        exact, quantised = Path(folder, "exact.onnx"), Path(folder, "quantised.onnx")
        exact.write_bytes(traced(module, inputs, free_axes))
        logging.disable(logging.WARNING)
        try:
            # Seven bits: processors without VNNI would overflow on eight, and give other results.
            quantize_dynamic(
                exact,
                quantised,
                op_types_to_quantize=["LSTM", "MatMul"],
                per_channel=True,
                reduce_range=True,
            )
        finally:
            logging.disable(logging.NOTSET)
        return quantised.read_bytes()


def to_arrays(module: nn.Module) -> dict[str, Floats]:
    """The weights from which training can go on."""
    return {name: value.numpy().astype(np.float16) for name, value in module.state_dict().items()}
