"""Training the span network on examples, and the files that come of it. Needs PyTorch."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch

from clausefunc.arrays import Ints, Mask, offsets_of, owners
from clausefunc.features.brackets import BracketExamples
from clausefunc.learners.neural import export, fitting, span_training
from clausefunc.learners.neural.settings import NetworkSettings
from clausefunc.learners.neural.span_network import Sentences, SpanNetwork
from clausefunc.learners.neural.span_training import SpanData
from clausefunc.models import Model, Parts
from clausefunc.symbols import Symbols
from clausefunc.taggers.learner import Training
from clausefunc.taggers.vocabulary import alike_tags, classes_in, embedding_parts, new_embedding

_SHAPE = ("embedding_size", "hidden_size", "layers")


def train_spans(examples: BracketExamples, training: Training) -> Parts:
    settings, start_from = training.settings, training.start_from
    earlier = start_from.json("classes") if start_from else {}
    classes: dict[str, Any] = {
        name: classes_in(labels, earlier.get(name, []))
        for name, labels in (
            ("tokens", examples.token_labels),
            ("chains", examples.chain),
            ("tags", examples.tags),
        )
    }
    if start_from:
        settings = replace(settings, **earlier["shape"])
    words, alike = examples.words, alike_tags(classes["tags"], settings)
    data = treebank = _as_numbers(examples, training.supplementary, classes, settings)
    if training.text:
        from clausefunc.learners.neural.teacher import Teacher  # takes seconds to import

        words = Symbols.concat([words, training.text.words])
        text = Sentences(np.diff(training.text.offsets), words.codes[len(examples.words) :])
        teacher = Teacher(words.names, settings, classes)
        teacher.learn(treebank, alike, training.journal.part("teacher"))
        share = settings.text_ratio * len(treebank.words) / len(text.words)
        data = SpanData.concat([treebank, teacher.teach(text, share)])
        del teacher

    fitting.begin(settings)
    lexicon, embedding = new_embedding(words, settings, start_from)
    network = SpanNetwork(embedding, lexicon.rows(words.names), settings, classes)
    body = torch.nn.ModuleDict({"encoder": network.encoder, "labeller": network.labeller})
    if start_from:
        _load_weights(body, start_from)
    span_training.train(network, data, alike, settings, training.journal)

    pairs = {*zip(treebank.chain.tolist(), treebank.tags.tolist(), strict=True)}
    pairs |= {(chain, tags) for chain, tags in earlier.get("pairs", [])}
    classes["pairs"] = sorted(pair for pair in pairs if min(pair) >= 0)
    classes["taught"] = bool(training.text or earlier.get("taught"))
    classes["shape"] = {name: getattr(settings, name) for name in _SHAPE}
    vectors = torch.zeros(5, 2, settings.embedding_size)
    ends = torch.zeros(3, 4 * settings.hidden_size)
    return {
        **embedding_parts(lexicon, embedding),
        "classes.json": classes,
        "encoder.onnx": export.to_onnx(network.encoder, {"vectors": vectors}, free_axes=2),
        "labeller.onnx": export.to_onnx(network.labeller, {"ends": ends}, free_axes=1),
        "weights.npz": export.to_arrays(body),
    }


def _load_weights(body: torch.nn.Module, model: Model) -> None:
    """Output layers may have grown by new classes; the stored rows come first."""
    weights = model.arrays("weights")
    for name, parameter in body.state_dict().items():
        parameter[: len(weights[name])] = torch.from_numpy(weights[name])


def _as_numbers(
    examples: BracketExamples,
    supplementary: Mask,
    classes: dict[str, Any],
    settings: NetworkSettings,
) -> SpanData:
    def numbers(labels: Symbols, name: str) -> Ints:
        return labels.encode({label: number for number, label in enumerate(classes[name])})

    has_label = ~examples.token_labels.among([""])
    offsets = offsets_of(examples.lengths)
    owner = owners(offsets)[examples.start]
    return SpanData(
        examples.lengths,
        examples.words.codes,
        share=fitting.shares(supplementary, settings),
        supplementary=supplementary,
        span_counts=np.bincount(owner, minlength=len(examples.lengths)),
        token_class=np.where(has_label, numbers(examples.token_labels, "tokens"), -1),
        start=examples.start - offsets[owner],
        end=examples.end - offsets[owner],
        certainty=np.ones(len(owner), np.float32),
        chain=numbers(examples.chain, "chains"),
        tags=numbers(examples.tags, "tags"),
    )
