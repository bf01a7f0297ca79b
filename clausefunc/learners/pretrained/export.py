"""The encoder as an ONNX graph without its weights, which are merged where it is to run."""

import onnx
import torch

from clausefunc.learners.neural.export import traced
from clausefunc.learners.pretrained.eight_bits import with_product
from clausefunc.learners.pretrained.encoder import Config, WordEncoder
from clausefunc.learners.pretrained.merging import Weights
from clausefunc.learners.pretrained.subwords import EncoderInput


def graph_without_weights(
    merged: Weights, config: Config, layers: int, sample: EncoderInput
) -> tuple[bytes, list[str]]:
    """The graph, and the names of the weights that it must be given."""
    encoder = WordEncoder.to_export(merged, config, layers)
    for name, buffer in list(encoder.named_buffers()):  # the exporter names only these
        owner, _, term = name.rpartition(".")
        encoder.get_submodule(owner).register_buffer(term, buffer, persistent=True)
    inputs = {name: torch.from_numpy(values) for name, values in sample._asdict().items()}
    graph = onnx.load_from_string(traced(encoder, inputs, free_axes=2, fold_constants=False)).graph
    for weights in graph.initializer:
        onnx.external_data_helper.set_external_data(weights, location="merged")
        weights.ClearField("raw_data")
    return with_product(graph), [weights.name for weights in graph.initializer]
