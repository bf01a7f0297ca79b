"""Training the networks on examples, and the files that come of it. Needs PyTorch."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch

from clausefunc.arrays import Ints, Mask, Symbols, offsets_of, owners
from clausefunc.features.brackets import BracketExamples
from clausefunc.features.surroundings import LABEL_VALUES, surroundings
from clausefunc.features.words import Lexicon, frequent_words
from clausefunc.learners.neural import export, fitting, span_training
from clausefunc.learners.neural.embedding import Embedding, pretrained_pieces
from clausefunc.learners.neural.modules import NodeClassifier
from clausefunc.learners.neural.runtime import Table
from clausefunc.learners.neural.settings import NetworkSettings
from clausefunc.learners.neural.span_network import Sentences, SpanNetwork
from clausefunc.learners.neural.span_training import SpanData
from clausefunc.syntax.labels import tag_names
from clausefunc.taggers.learner import Training
from clausefunc.taggers.model import Model, Parts

_SHAPE = ("embedding_size", "hidden_size", "layers")
_RARE = 4  # in a large treebank, labels seen less often are mostly slips of the annotators


def train_spans(examples: BracketExamples, training: Training) -> Parts:
    settings, start_from = training.settings, training.start_from
    earlier = start_from.json("classes") if start_from else {}
    classes: dict[str, Any] = {
        name: _classes(labels, earlier.get(name, []))
        for name, labels in (
            ("tokens", examples.token_labels),
            ("chains", examples.chain),
            ("tags", examples.tags),
        )
    }
    if start_from:
        settings = replace(settings, **earlier["shape"])
    words, alike = examples.words, _alike(classes["tags"], settings)
    data = treebank = _as_numbers(examples, training.supplementary, classes, settings)
    if training.text:
        from clausefunc.learners.neural.teacher import Teacher  # takes seconds to import

        words = Symbols.concat([words, training.text.words])
        text = Sentences(np.diff(training.text.offsets), words.codes[len(examples.words) :])
        teacher = Teacher(words.names, settings, classes)
        teacher.learn(treebank, alike, training.journal.part("teacher"))
        share = settings.text_ratio * len(treebank.words) / len(text.words)
        data = SpanData.concat([treebank, teacher.teach(text, share)])

    fitting.begin(settings)
    lexicon, embedding = _new_embedding(words, settings, start_from)
    network = SpanNetwork(embedding, lexicon.rows(words.names), settings, classes)
    body = torch.nn.ModuleDict({"encoder": network.encoder, "labeller": network.labeller})
    if start_from:
        _load_weights(body, start_from)
    span_training.train(network, data, alike, settings, training.journal)

    pairs = {*zip(treebank.chain.tolist(), treebank.tags.tolist(), strict=True)}
    pairs |= {(chain, tags) for chain, tags in earlier.get("pairs", [])}
    classes["pairs"] = sorted(pair for pair in pairs if min(pair) >= 0)
    classes["shape"] = {name: getattr(settings, name) for name in _SHAPE}
    vectors = torch.zeros(5, 2, settings.embedding_size)
    ends = torch.zeros(3, 4 * settings.hidden_size)
    return {
        **_embedding_parts(lexicon, embedding),
        "classes.json": classes,
        "encoder.onnx": export.to_onnx(network.encoder, {"vectors": vectors}, free_axes=2),
        "labeller.onnx": export.to_onnx(network.labeller, {"ends": ends}, free_axes=1),
        "weights.npz": export.to_arrays(body),
    }


def train_nodes(training: Training) -> Parts:
    corpus, settings = training.corpus, training.settings
    nodes, names = surroundings(corpus), tag_names(corpus.trees.tags)
    supplementary = training.supplementary[corpus.sentence_of[corpus.trees.start]]
    tag_sets = _classes(names, [""])
    classes = names.encode({name: number for number, name in enumerate(tag_sets)}, unknown=0)
    alike = _alike(tag_sets, settings)
    fitting.begin(settings)
    lexicon, embedding = _new_embedding(nodes.words, settings)
    words = nodes.word_codes()
    rows = np.pad(lexicon.rows(nodes.words.names), ((0, 1), (0, 0)))
    slots = words.shape[1], nodes.labels.shape[1], nodes.flags(slice(1)).shape[1]
    classifier = NodeClassifier(settings, slots, LABEL_VALUES, len(tag_sets))

    def inputs_of(batch: Ints) -> dict[str, torch.Tensor]:
        distinct, places = np.unique(words[batch].ravel(), return_inverse=True)
        vectors = embedding(torch.as_tensor(rows[distinct]))
        vectors = vectors.index_select(0, torch.as_tensor(places))
        return {
            "vectors": vectors.view(len(batch), -1),
            "labels": torch.as_tensor(nodes.labels[batch]).long(),
            "flags": torch.as_tensor(nodes.flags(batch)),
        }

    def loss_of(batch: Ints) -> torch.Tensor:
        logits = classifier(**inputs_of(batch))
        return fitting.tag_loss(logits, classes[batch], supplementary[batch], alike)

    def draw_batches(random: np.random.Generator) -> list[Ints]:
        drawn = fitting.draw(fitting.shares(supplementary, settings), random)
        return np.array_split(drawn, len(drawn) // settings.batch_size + 1)

    network = torch.nn.ModuleList([embedding, classifier])
    fitting.fit(network, loss_of, draw_batches, settings, training.journal)
    return {
        **_embedding_parts(lexicon, embedding),
        "classes.json": tag_sets,
        "classifier.onnx": export.to_onnx(
            classifier, inputs_of(np.zeros(2, np.int64)), free_axes=1
        ),
    }


def _new_embedding(
    words: Symbols, settings: NetworkSettings, start_from: Model | None = None
) -> tuple[Lexicon, Embedding]:
    if start_from:
        lexicon = Lexicon(**start_from.json("lexicon"))
        table = Table(**start_from.arrays("table")).in_full()
        return lexicon, Embedding.resume(table, len(lexicon.pieces), settings.word_dropout)
    pieces, vectors = pretrained_pieces(settings.vectors)
    lexicon = Lexicon(pieces, frequent_words(words, at_least=4 if pieces else 2))
    return lexicon, Embedding(vectors, len(lexicon), settings.embedding_size, settings.word_dropout)


def _embedding_parts(lexicon: Lexicon, embedding: Embedding) -> Parts:
    return {
        "lexicon.json": {"pieces": lexicon.pieces, "words": lexicon.words},
        "table.npz": Table.of(embedding.table()).arrays(),
    }


def _classes(labels: Symbols, earlier: list[str]) -> list[str]:
    """The labels worth learning. Earlier ones keep their numbers."""
    labels = labels.distinct()
    counts = np.bincount(labels.codes, minlength=len(labels.names))
    common = np.flatnonzero(counts >= (_RARE if len(labels) > 20_000 else 1))
    return list(dict.fromkeys([*earlier, *(labels.names[code] for code in common.tolist())])) or [
        ""
    ]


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


def _alike(tag_sets: list[str], settings: NetworkSettings) -> Mask:
    """Which sets of tags the supplement's annotators would have written the same."""

    def as_in_supplement(tags: str) -> str:
        nodes = (
            set(node.split("-")) - {"", *settings.supplement_lacks} for node in tags.split(" ")
        )
        return " ".join("-".join(sorted(node)) for node in nodes).rstrip()

    reduced = np.array([as_in_supplement(tags) for tags in tag_sets])
    return np.equal.outer(reduced, reduced)
