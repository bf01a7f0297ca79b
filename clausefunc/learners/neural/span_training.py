"""Training the span network, by the exact likelihood of each sentence's bracketing."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
import torch
from torch import Tensor, nn

from clausefunc.arrays import Floats, Ints, Mask, offsets_of, owners, ranges
from clausefunc.learners import chart
from clausefunc.learners.journal import Journal
from clausefunc.learners.neural import fitting
from clausefunc.learners.neural.settings import BracketingSettings
from clausefunc.learners.neural.span_network import Sentences, SpanNetwork


@dataclass(frozen=True)
class SpanData(Sentences):
    """Sentences with what is to be learned from them. A class of -1 is not learned."""

    share: Floats  # each sentence's chance of being drawn for an epoch
    supplementary: Mask
    span_counts: Ints
    token_class: Ints
    start: Ints  # within the sentence
    end: Ints
    certainty: Floats  # that the span is there: 1 in a treebank
    chain: Ints
    tags: Ints

    @classmethod
    def concat(cls, parts: Sequence["SpanData"]) -> "SpanData":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))


def train(
    network: SpanNetwork,
    data: SpanData,
    same_tags: Mask,
    careless_codes: Ints,
    settings: BracketingSettings,
    journal: Journal,
) -> None:
    """`same_tags` (tags, tags) says what an annotation in the supplement may stand for.

    `careless_codes` has, for each word's code, the code of its careless spelling.
    """
    span_offsets = offsets_of(data.span_counts)

    def draw_batches(random: np.random.Generator) -> list[Ints]:
        batches = data.batches(fitting.draw(data.share, random), settings.batch_size)
        return [batches[index] for index in random.permutation(len(batches))]

    def loss_of(sentences: Ints) -> Tensor:
        respelled = _respell_some(data.take(sentences), careless_codes, settings.careless_share)
        token_logits, scores, gaps = network(respelled)
        counts = data.span_counts[sentences]
        spans, owner = ranges(span_offsets[sentences], counts), owners(offsets_of(counts))
        places = owner, data.start[spans], data.end[spans]
        chain_logits, tag_logits = network.label(gaps, *places)
        supplementary = data.supplementary[sentences][owner]
        return (
            _bracketing_loss(scores, data.lengths[sentences], places, data.certainty[spans])
            + _class_loss(token_logits, data.token_class[data.tokens_of(sentences)])
            + _class_loss(chain_logits, data.chain[spans])
            + fitting.tag_loss(tag_logits, data.tags[spans], supplementary, same_tags)
        )

    fitting.fit(network, loss_of, draw_batches, settings, journal)


def _respell_some(batch: Sentences, careless_codes: Ints, share: float) -> Sentences:
    chosen = (torch.rand(len(batch.lengths)) < share).numpy(force=True).repeat(batch.lengths)
    return Sentences(batch.lengths, np.where(chosen, careless_codes[batch.words], batch.words))


def _bracketing_loss(
    scores: Tensor, lengths: Ints, places: tuple[Ints, Ints, Ints], certainty: Floats
) -> Tensor:
    """Has the gradient of the cross-entropy, and the expected errors as its value."""
    gradient = chart.marginals(scores.numpy(force=True), lengths).astype(np.float32)
    gradient[places] -= certainty
    surrogate = (scores * torch.as_tensor(gradient)).sum()
    return surrogate - surrogate.detach() + float(np.abs(gradient).sum())


def _class_loss(logits: Tensor, classes: Ints) -> Tensor:
    targets = torch.as_tensor(classes)
    return nn.functional.cross_entropy(logits.float(), targets, ignore_index=-1, reduction="sum")
