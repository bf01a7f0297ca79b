"""The span network as it is trained: from sentences as numbers to scores."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn

from clausefunc.arrays import Ints, offsets_of, owners, ranges
from clausefunc.learners.neural.modules import SpanEncoder, SpanLabeller
from clausefunc.learners.neural.settings import NetworkSettings

_LEAST_COST = 6  # of a sentence, in tokens: a batch of only one-word sentences would be a shock


@dataclass(frozen=True)
class Sentences:
    lengths: Ints
    words: Ints  # codes into the one list of names that all training data shares

    @cached_property
    def offsets(self) -> Ints:
        return offsets_of(self.lengths)

    def tokens_of(self, sentences: Ints) -> Ints:
        return ranges(self.offsets[sentences], self.lengths[sentences])

    def take(self, sentences: Ints) -> "Sentences":
        return Sentences(self.lengths[sentences], self.words[self.tokens_of(sentences)])

    def batches(self, sentences: Ints, tokens: int) -> list[Ints]:
        """Those sentences in groups of about that many tokens, and of about one length."""
        by_length = sentences[np.argsort(self.lengths[sentences], kind="stable")]
        number = np.cumsum(np.maximum(self.lengths[by_length], _LEAST_COST)) // tokens
        return np.split(by_length, np.flatnonzero(np.diff(number)) + 1)


class SpanNetwork(nn.Module):
    def __init__(
        self, embedding: nn.Module, settings: NetworkSettings, classes: Mapping[str, list[str]]
    ) -> None:
        """`embedding` turns `Sentences` into a vector for each token."""
        super().__init__()
        self.embedding = embedding
        self.encoder = SpanEncoder(settings, len(classes["tokens"]))
        self.labeller = SpanLabeller(settings, len(classes["chains"]), len(classes["tags"]))

    def forward(self, sentences: Sentences) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of each token, and each sentence's span scores and gaps."""
        row = torch.as_tensor(owners(sentences.offsets))
        position = torch.as_tensor(ranges(np.zeros_like(sentences.lengths), sentences.lengths))
        vectors = self.embedding(sentences)
        # Zeros mark the edges, and pad the few sentences that are shorter than the rest.
        shape = sentences.lengths.max() + 2, len(sentences.lengths), vectors.shape[-1]
        padded = vectors.new_zeros(shape)
        padded[position + 1, row] = vectors
        token_logits, scores, gaps = self.encoder(padded)
        return token_logits[row, position], scores.float(), gaps

    def label(self, gaps: Tensor, owner: Ints, start: Ints, end: Ints) -> tuple[Tensor, Tensor]:
        """The logits of each span's chain and of its tags."""
        gap_numbers = np.stack([start, end], 1) + (owner * gaps.shape[1])[:, None]
        ends = gaps.flatten(0, 1).index_select(0, torch.as_tensor(gap_numbers.ravel()))
        return self.labeller(ends.view(len(owner), 2 * gaps.shape[2]))
