"""From lists of tokens to text as a reader sees it, without the punctuation that a cut left over.

"[It is safe]," the firm said.          the firm said.
The mill, [which is new], works         The mill works
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from clausefunc.arrays import Bytes, Ints, Mask, offsets_of, ranges
from clausefunc.arrow import string_buffers, substrings
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.grammar.categories import (
    CLOSING,
    CLOSING_QUOTE,
    HYPHEN,
    OPENING,
    OPENING_QUOTE,
    PAUSE,
    PUNCTUATION,
    QUOTE,
    STOP,
)
from clausefunc.syntax.grammar.compiling import kernel_of, rule
from clausefunc.syntax.grammar.tree import Table


class Passages(NamedTuple):
    tokens: Ints
    offsets: Ints
    is_spaced: Mask  # whether a space stands before each of the tokens


class Writer:
    def __init__(self, batch: Batch, tokens: Table) -> None:
        self._labels = np.ascontiguousarray(tokens["label"])
        self._codes, self._is_spaced = batch.words.codes, batch.text.spaced
        with_spaces = pa.array([" " + word for word in batch.words.names], pa.string())
        self._data: Bytes
        self._data, self._bounds = string_buffers(with_spaces)

    def tidy(self, tokens: Ints, offsets: Ints, *, is_whole: bool) -> Passages:
        """A passage that `is_whole` keeps its final stop, and an unpaired mark inside it."""
        is_kept, is_spaced = np.ones((2, len(tokens)), np.bool_)
        partner = np.empty(len(tokens), np.int64)
        _tidy_kernel(
            self._labels, self._is_spaced, tokens, offsets, is_whole, partner, is_kept, is_spaced
        )
        return Passages(tokens[is_kept], offsets_of(is_kept)[offsets], is_spaced[is_kept])

    def write(self, passages: Passages, valid: Mask | None = None) -> pa.StringArray:
        codes = self._codes[passages.tokens]
        starts = self._bounds[codes] + ~passages.is_spaced
        return substrings(self._data, starts, self._bounds[codes + 1], passages.offsets, valid)

    def spans(self, start: Ints, end: Ints) -> pa.StringArray:
        """The text of each span as it stands; null for an empty one."""
        tokens, offsets, is_filled = (
            ranges(start, end - start),
            offsets_of(end - start),
            start < end,
        )
        is_spaced = self._is_spaced[tokens]
        is_spaced[offsets[:-1][is_filled]] = False
        return self.write(Passages(tokens, offsets, is_spaced), is_filled)


@rule
def _tidy(
    labels: Ints,
    was_spaced: Mask,
    tokens: Ints,
    offsets: Ints,
    is_whole: bool,
    partner: Ints,
    is_kept: Mask,
    is_spaced: Mask,
) -> None:
    for passage in range(len(offsets) - 1):
        first, end = offsets[passage], offsets[passage + 1]
        _pair_brackets(labels, tokens, first, end, partner)
        at = first
        while at < end:
            stop = at
            while stop < end and labels[tokens[stop]] & PUNCTUATION:
                stop += 1
            is_at_edge = at == first or stop == end
            if stop > at and (is_at_edge or tokens[stop] - tokens[at - 1] != stop - at + 1):
                keeps_stop = is_whole and stop == end and at > first
                _thin_out(labels, tokens, at, stop, is_at_edge, keeps_stop, partner, is_kept)
            at = stop + 1
        before = -1
        for at in range(first, end):
            if not is_whole and labels[tokens[at]] & (QUOTE | OPENING) and partner[at] < 0:
                is_kept[at] = False
            if is_kept[at]:
                is_spaced[at] = before >= 0 and _needs_space(labels, was_spaced, before, tokens[at])
                before = tokens[at]


@rule
def _pair_brackets(labels: Ints, tokens: Ints, first: int, end: int, partner: Ints) -> None:
    """And quotation marks. -1 for one that is alone."""
    innermost = -1  # until it closes, an opening one holds the place of the one around it
    for at in range(first, end):
        partner[at] = -1
        if labels[tokens[at]] & OPENING:
            partner[at], innermost = innermost, at
        elif labels[tokens[at]] & CLOSING and innermost >= 0:
            opening, innermost = innermost, partner[innermost]
            partner[opening], partner[at] = at, opening
    while innermost >= 0:
        opening, innermost = innermost, partner[innermost]
        partner[opening] = -1


@rule
def _thin_out(
    labels: Ints,
    tokens: Ints,
    start: int,
    stop: int,
    is_at_edge: bool,
    keeps_stop: bool,
    partner: Ints,
    is_kept: Mask,
) -> None:
    """Of a run of punctuation at a cut, keep a lone comma, and brackets that hold words."""
    pauses = 0
    for at in range(start, stop):
        pauses += labels[tokens[at]] & PAUSE != 0
    for at in range(start, stop):
        label = labels[tokens[at]]
        if label & PAUSE:
            is_kept[at] = pauses == 1 and not is_at_edge
        elif label & STOP:
            is_kept[at] = keeps_stop
        else:
            is_kept[at] = partner[at] >= 0 and not start <= partner[at] < stop
    if labels[tokens[start]] & (PAUSE | CLOSING_QUOTE) and labels[tokens[stop - 1]] & OPENING_QUOTE:
        _join_quotations(labels, tokens, start, stop, is_kept)


@rule
def _join_quotations(labels: Ints, tokens: Ints, start: int, stop: int, is_kept: Mask) -> None:
    """Without its attribution, "The roof," [he said,] "is sound" is one quotation."""
    for at in range(start, stop - 1):
        if labels[tokens[at]] & CLOSING_QUOTE and is_kept[at] and is_kept[stop - 1]:
            is_kept[start:stop] = False


@rule
def _needs_space(labels: Ints, was_spaced: Mask, before: int, token: int) -> bool:
    if before == token - 1 or labels[token] & (PAUSE | STOP | CLOSING):
        return bool(was_spaced[token])
    if labels[before] & OPENING:
        return bool(was_spaced[before + 1]) if before + 1 < len(was_spaced) else True
    # A clitic stays one: "the man who's here" gives "the man's here".
    is_clitic = token and not was_spaced[token] and not labels[token - 1] & (PUNCTUATION | HYPHEN)
    return not is_clitic


_tidy_kernel = kernel_of(_tidy)
