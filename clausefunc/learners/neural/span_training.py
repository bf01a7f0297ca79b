"""Training the span network, by the exact likelihood of each sentence's bracketing."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from clausefunc.arrays import Ints, Mask, offsets_of, ranges
from clausefunc.learners import chart
from clausefunc.learners.journal import Journal
from clausefunc.learners.neural import fitting
from clausefunc.learners.neural.embedding import Embedding
from clausefunc.learners.neural.modules import SpanEncoder, SpanLabeller
from clausefunc.learners.neural.settings import NetworkSettings

_MAX_SENTENCES = 160  # in a batch: a batch of only one-word sentences would be a shock


@dataclass(frozen=True)
class SpanData:
    """Sentences as numbers. A class of -1 is not learned."""

    lengths: Ints
    supplementary: Mask
    rows: Ints  # (token, column of the lexicon)
    token_class: Ints
    start: Ints  # in ascending order
    end: Ints
    chain: Ints
    tags: Ints
    alike: Mask  # (tags, tags): what an annotation in the supplement may stand for


class SpanNetwork(nn.Module):
    def __init__(
        self, embedding: Embedding, settings: NetworkSettings, classes: Mapping[str, list[str]]
    ) -> None:
        super().__init__()
        self.embedding = embedding
        self.encoder = SpanEncoder(settings, len(classes["tokens"]))
        self.labeller = SpanLabeller(settings, len(classes["chains"]), len(classes["tags"]))


def train(
    network: SpanNetwork, data: SpanData, settings: NetworkSettings, journal: Journal
) -> None:
    offsets = offsets_of(data.lengths)
    span_offsets = np.searchsorted(data.start, offsets)

    def draw_batches(random: np.random.Generator) -> list[Ints]:
        drawn = fitting.draw(data.supplementary, settings, random)
        by_length = drawn[np.argsort(data.lengths[drawn], kind="stable")]
        cost = np.maximum(data.lengths[by_length], settings.batch_size / _MAX_SENTENCES)
        batch_number = np.cumsum(cost) // settings.batch_size
        batches = np.split(by_length, np.flatnonzero(np.diff(batch_number)) + 1)
        return [batches[index] for index in random.permutation(len(batches))]

    def loss_of(sentences: Ints) -> Tensor:
        lengths = data.lengths[sentences]
        tokens = ranges(offsets[sentences], lengths)
        row = np.repeat(np.arange(len(sentences)), lengths)
        position = tokens - offsets[sentences][row]
        vectors = network.embedding(torch.from_numpy(data.rows[tokens]))
        # Zeros mark the edges, and pad the few sentences that are shorter than the rest.
        padded = vectors.new_zeros(lengths.max() + 2, len(sentences), vectors.shape[-1])
        padded[position + 1, row] = vectors
        token_logits, scores, gaps = network.encoder(padded)

        counts = np.diff(span_offsets)[sentences]
        spans = ranges(span_offsets[sentences], counts)
        owner = np.repeat(np.arange(len(sentences)), counts)
        start, end = (at[spans] - offsets[sentences][owner] for at in (data.start, data.end))
        gap_numbers = np.stack([start, end], 1) + (owner * gaps.shape[1])[:, None]
        ends = gaps.flatten(0, 1).index_select(0, torch.from_numpy(gap_numbers.ravel()))
        chain_logits, tag_logits = network.labeller(ends.view(len(spans), 2 * gaps.shape[2]))

        supplementary = data.supplementary[sentences][owner]
        return (
            _bracketing_loss(scores.float(), lengths, (owner, start, end))
            + _class_loss(token_logits[row, position], data.token_class[tokens])
            + _class_loss(chain_logits, data.chain[spans])
            + fitting.tag_loss(tag_logits, data.tags[spans], supplementary, data.alike)
        )

    fitting.fit(network, loss_of, draw_batches, settings, journal)


def _bracketing_loss(scores: Tensor, lengths: Ints, gold: tuple[Ints, Ints, Ints]) -> Tensor:
    """Has the gradient of the negative log-likelihood, and the expected errors as its value."""
    gradient = chart.marginals(scores.detach().numpy(), lengths)
    gradient[gold] -= 1
    surrogate = (scores * torch.from_numpy(gradient).float()).sum()
    return surrogate - surrogate.detach() + float(np.abs(gradient).sum())


def _class_loss(logits: Tensor, classes: Ints) -> Tensor:
    targets = torch.from_numpy(classes)
    return nn.functional.cross_entropy(logits.float(), targets, ignore_index=-1, reduction="sum")
