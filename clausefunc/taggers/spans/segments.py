"""Cutting sentences that are too long to be bracketed as one into segments."""

import numpy as np

from clausefunc.arrays import Ints, Mask
from clausefunc.learners.chart import MAX_TOKENS
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.spelling import plain

_PAUSES = {",": 1, ":": 2, "--": 2, ";": 3, ".": 4, "?": 4, "!": 4}


def too_long(batch: Batch) -> Mask:
    return np.diff(batch.offsets) > MAX_TOKENS


def segment_offsets(batch: Batch) -> Ints:
    """Sentence offsets with further cuts, each after the strongest pause within reach."""
    is_long = too_long(batch)
    if not is_long.any():
        return batch.offsets
    strength = batch.words.lookup(lambda word: _PAUSES.get(plain(word), 0))
    cuts = []
    for start, end in zip(batch.offsets[:-1][is_long], batch.offsets[1:][is_long], strict=True):
        while end - start > MAX_TOKENS:
            earliest = start + MAX_TOKENS // 4
            start = earliest + 1 + strength[earliest : start + MAX_TOKENS // 2].argmax()
            cuts.append(start)
    return np.sort(np.concatenate([batch.offsets, cuts]))
