"""Training a small span network, and the files that come of it. Needs PyTorch."""

from dataclasses import replace

import torch

from clausefunc.learners.neural import export, fitting
from clausefunc.learners.neural.embedding import TableEmbedding
from clausefunc.learners.neural.span_network import SpanNetwork
from clausefunc.models import Model, Parts
from clausefunc.taggers.learner import Training
from clausefunc.taggers.spans.curriculum import Curriculum, ExamplesOf
from clausefunc.taggers.spans.teaching import lessons
from clausefunc.taggers.vocabulary import embedding_parts, new_embedding

_SHAPE = ("embedding_size", "hidden_size", "layers")


def train_small(training: Training, examples_of: ExamplesOf) -> Parts:
    start_from = training.start_from
    earlier = start_from.json("classes") if start_from else {}
    settings = replace(training.settings, **earlier.get("shape", {}))
    curriculum = Curriculum.of_treebank(replace(training, settings=settings), examples_of, earlier)
    if training.text is not None:
        taught = lessons(training.text, training, examples_of)
        curriculum = curriculum.with_lessons(taught, settings.text_ratio)

    fitting.begin(settings)
    lexicon, embedding = new_embedding(curriculum.words, settings, start_from)
    by_code = TableEmbedding(embedding, lexicon.rows(curriculum.spellings))
    network = SpanNetwork(by_code, settings, curriculum.classes)
    head = torch.nn.ModuleDict({"encoder": network.encoder, "labeller": network.labeller})
    if start_from:
        _load_weights(head, start_from)
    graphs = curriculum.train(network, training.journal)
    classes = {
        **curriculum.classes,
        "taught": bool(training.text or earlier.get("taught")),
        "shape": {name: getattr(settings, name) for name in _SHAPE},
    }
    return {
        **graphs,
        **embedding_parts(lexicon, embedding),
        "classes.json": classes,
        "weights.npz": export.to_arrays(head),
    }


def _load_weights(head: torch.nn.Module, model: Model) -> None:
    """Output layers may have grown by new classes; the stored rows come first."""
    weights = model.arrays("weights")
    for name, parameter in head.state_dict().items():
        parameter[: len(weights[name])] = torch.from_numpy(weights[name])
