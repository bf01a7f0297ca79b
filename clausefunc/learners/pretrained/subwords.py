"""Sentences as a pretrained encoder reads them: subwords, between a start and an end mark."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from clausefunc.arrays import Ints, offsets_of, owners, ranges
from clausefunc.syntax.spelling import plain

_MAX_PER_SENTENCE = 510  # the encoder's 512 positions, less the two marks
_MAX_PER_WORD = 8  # the rest of a web address tells nothing about syntax
# The encoder was pretrained on running text, which has no space before these.
_CLINGS = re.compile(r"[.,;:?!%)\]}/-]|\.\.\.|n't|'(s|m|d|ll|re|ve)", re.IGNORECASE)


class EncoderInput(NamedTuple):
    """The subwords of some sentences in one row, without padding."""

    ids: Ints
    positions: Ints  # within the sentence
    grid: Ints  # (sentence, position): the subword there, or -1 after the sentence's end
    cells: Ints  # for each subword, its place in the flattened grid
    word_ends: Ints  # (word, 2): its first and its last subword


class Subwords:
    def __init__(self, tokeniser: Tokenizer, words: Sequence[str]) -> None:
        """Splits each of the distinct `words` once."""
        spelled = [form if _CLINGS.fullmatch(form) else " " + form for form in map(plain, words)]
        self._start_mark, self._end_mark = tokeniser.encode("").ids
        ids = [
            tokeniser.encode(word[:100], add_special_tokens=False).ids[:_MAX_PER_WORD]
            or [self._end_mark]
            for word in spelled
        ]
        self._ids = np.fromiter(chain.from_iterable(ids), np.int64)
        self._offsets = offsets_of([len(of_word) for of_word in ids])

    def sizes(self, words: Ints, lengths: Ints) -> Ints:
        """How many subwords each token gets. `words` are codes; `lengths` are the sentences'."""
        whole = self._offsets[words + 1] - self._offsets[words]
        return np.minimum(whole, _MAX_PER_SENTENCE // lengths.repeat(lengths))

    def of(self, words: Ints, lengths: Ints) -> EncoderInput:
        offsets, sizes = offsets_of(lengths), self.sizes(words, lengths)
        sentence, first = owners(offsets), self._offsets[words]
        before = offsets_of(sizes)
        marked_lengths = np.diff(before[offsets]) + 2
        word_starts = before[:-1] + 2 * sentence + 1

        ids = np.full(marked_lengths.sum(), self._end_mark)
        ids[offsets_of(marked_lengths)[:-1]] = self._start_mark
        ids[ranges(word_starts, sizes)] = self._ids[ranges(first, sizes)]
        filled = np.arange(marked_lengths.max()) < marked_lengths[:, None]
        grid = np.full(filled.shape, -1)
        grid[filled] = np.arange(len(ids))
        word_ends = np.stack([word_starts, word_starts + sizes - 1], axis=1)
        return EncoderInput(ids, filled.nonzero()[1], grid, np.flatnonzero(filled), word_ends)
