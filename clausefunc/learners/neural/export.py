"""From trained modules to the files of a model."""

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


def to_onnx(module: nn.Module, inputs: Mapping[str, Tensor], free_axes: int) -> bytes:
    """The module with 8-bit weights. The first axes of each input may have any size."""
    axes = {name: {axis: f"axis{axis}" for axis in range(free_axes)} for name in inputs}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exact, quantised = Path(folder, "exact.onnx"), Path(folder, "quantised.onnx")
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            exact,
            input_names=list(inputs),
            dynamic_axes=axes,
            dynamo=False,  # the newer exporter fixes an LSTM's length
        )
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
