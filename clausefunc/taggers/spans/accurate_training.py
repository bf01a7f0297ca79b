"""Training an adapter and its span network, and the files that come of it. Needs PyTorch."""

from dataclasses import replace

import numpy as np
import torch

from clausefunc.learners.neural import export, fitting
from clausefunc.learners.neural.span_network import SpanNetwork
from clausefunc.learners.pretrained.base import Base
from clausefunc.learners.pretrained.embedding import ContextualEmbedding
from clausefunc.learners.pretrained.encoder import WordEncoder
from clausefunc.learners.pretrained.export import graph_without_weights
from clausefunc.learners.pretrained.merging import merge
from clausefunc.models import Parts
from clausefunc.taggers.learner import Training
from clausefunc.taggers.spans.curriculum import Curriculum, ExamplesOf

_CENTRING_SENTENCES = 100


def train_accurate(training: Training, examples_of: ExamplesOf) -> Parts:
    base = Base.find(training.settings.base)
    layers = min(training.settings.base_layers, base.config["num_hidden_layers"])
    settings, frozen = replace(training.settings, base_layers=layers), base.weights(layers)
    curriculum = Curriculum.of_treebank(training, examples_of, earlier={})

    fitting.begin(settings)
    encoder = WordEncoder.to_train(frozen, base.config, settings)
    embedding = ContextualEmbedding(encoder, base.tokeniser, curriculum.spellings)
    network = SpanNetwork(embedding, settings, curriculum.classes)
    last = len(curriculum.data.lengths) - 1
    sample = curriculum.data.take(np.linspace(0, last, _CENTRING_SENTENCES).astype(np.int64))
    with torch.no_grad():
        embedding(sample)  # the first batch sets the centres, so it should be a varied one
    graphs = curriculum.train(network, training.journal)

    adapter, few = export.to_arrays(encoder), sample.take(np.arange(2))
    graph, weight_names = graph_without_weights(
        merge(frozen, adapter), base.config, layers, embedding.subwords.of(few.words, few.lengths)
    )
    return {
        **graphs,
        "words.onnx": graph,
        "adapter.npz": adapter,
        "base.json": {"pin": base.pin, "layers": layers, "weights": weight_names},
        "classes.json": curriculum.classes,
    }
