"""Function tags for given trees, from a network over each node's surroundings."""

from dataclasses import replace

import numpy as np

from clausefunc.features.surroundings import surroundings
from clausefunc.features.words import Lexicon
from clausefunc.learners.neural.runtime import Table, open_session
from clausefunc.learners.neural.settings import NetworkSettings
from clausefunc.models import Model, Parts
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.labels import bits_of
from clausefunc.taggers.learner import Learner, Training
from clausefunc.taggers.spans.tagging import Parser

_NODES_PER_CALL = 256
_UNTAGGED_PENALTY = 0.3  # F gains from a tag that is a little less likely than none
_DOUBT = 0.01  # so that the parser cannot rule a tag out


class NodeTagger:
    def __init__(self, model: Model) -> None:
        self._lexicon = Lexicon.from_json(model.json("lexicon"))
        self._table = Table(**model.arrays("table"))
        self._bits = np.array([bits_of(tags.split("-")) for tags in model.json("classes")])
        self._classifier = open_session(model.files["classifier.onnx"])

    def __call__(self, batch: Batch, parser: Parser | None = None) -> Batch:
        """A parser that learned the same conventions adds what it sees in the whole sentence."""
        bias = np.where(self._bits == 0, -_UNTAGGED_PENALTY, 0)[None].repeat(len(batch.trees), 0)
        if parser:
            bias += parser.tag_weight * np.log(parser.weigh_tags(batch, self._bits) + _DOUBT)
        nodes = surroundings(batch)
        vectors, words = self._table.sums(self._lexicon.rows(batch.words.names)), nodes.word_codes()
        tags = np.zeros(len(words), np.int64)
        for first in range(0, len(words), _NODES_PER_CALL):
            some = slice(first, first + _NODES_PER_CALL)
            inputs = {
                "vectors": vectors[words[some]].reshape(len(tags[some]), -1),
                "labels": nodes.labels[some].astype(np.int64),
                "flags": nodes.flags(some),
            }
            (scores,) = self._classifier.run(None, inputs)
            tags[some] = self._bits[(scores + bias[some]).argmax(-1)]
        return replace(batch, forest=replace(batch.trees, tags=tags))


def _fit(group: str, training: Training) -> Parts:
    from clausefunc.taggers.functions.training import train_nodes  # needs PyTorch

    return train_nodes(training)


_DEFAULTS = NetworkSettings(
    embedding_size=48,
    hidden_size=384,
    epochs=8,
    batch_size=512,
    learning_rate=0.002,
    dropout=0.25,
    word_dropout=0.25,
    weight_decay=0.15,
    supplement_share=0.3,
)
LEARNER = Learner(
    "functions", "network", _DEFAULTS, _fit, NodeTagger, needs=("pos",), needs_torch=True
)
