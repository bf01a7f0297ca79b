"""Training the function network on trees, and the files that come of it. Needs PyTorch."""

import numpy as np
import torch

from clausefunc.arrays import Ints
from clausefunc.features.surroundings import LABEL_VALUES, surroundings
from clausefunc.learners.neural import export, fitting
from clausefunc.learners.neural.modules import NodeClassifier
from clausefunc.models import Parts
from clausefunc.syntax.labels import tag_names
from clausefunc.taggers.learner import Training
from clausefunc.taggers.vocabulary import (
    classes_in,
    embedding_parts,
    new_embedding,
    same_in_supplement,
)


def train_nodes(training: Training) -> Parts:
    corpus, settings = training.corpus, training.settings
    nodes, names = surroundings(corpus), tag_names(corpus.trees.tags)
    supplementary = training.supplementary[corpus.sentence_of[corpus.trees.start]]
    tag_sets = classes_in(names, [""])
    classes = names.encode({name: number for number, name in enumerate(tag_sets)}, unknown=0)
    same_tags, shares = (
        same_in_supplement(tag_sets, settings),
        fitting.shares(supplementary, settings),
    )
    fitting.begin(settings)
    lexicon, embedding = new_embedding(nodes.words, settings)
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
        return fitting.tag_loss(logits, classes[batch], supplementary[batch], same_tags)

    def draw_batches(random: np.random.Generator) -> list[Ints]:
        drawn = fitting.draw(shares, random)
        return np.array_split(drawn, len(drawn) // settings.batch_size + 1)

    network = torch.nn.ModuleList([embedding, classifier])
    fitting.fit(network, loss_of, draw_batches, settings, training.journal)
    return {
        **embedding_parts(lexicon, embedding),
        "classes.json": tag_sets,
        "classifier.onnx": export.to_onnx(
            classifier, inputs_of(np.zeros(2, np.int64)), free_axes=1
        ),
    }
