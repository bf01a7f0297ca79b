"""The model that judges where sentences end.

Each of the eight runs around a gap is a sum of vectors, for its word and its spelling. Those and
the gap's own features feed one hidden layer. `taggers.sentences` trains it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausefunc.arrays import Floats, Ints, Mask, offsets_of
from clausefunc.kernels import vector_kernel
from clausefunc.models import Model, Parts, bundled
from clausefunc.reading.text.gap_features import describe_gaps
from clausefunc.reading.text.run_features import (
    HASHED_ROWS,
    NO_LETTER,
    RunFeatures,
    describe_runs,
    word_hashes,
)
from clausefunc.reading.text.runs import LINE, PARAGRAPH, Runs

# A cut within a line and without a stop needs these log odds. A wrong one would halve a clean
# sentence, and a missed one only leaves two as their writer ran them together.
_SURE = 1.2
UNKNOWN_WORD = HASHED_ROWS  # its row; the known words follow


class Weights(NamedTuple):
    vectors: Floats  # of spellings, then of words
    of_window: Floats  # for each hidden unit, over the window's vectors end to end
    of_gap: Floats  # for each value of a gap's feature, over the hidden units
    of_hidden: Floats


@dataclass(frozen=True)
class Splitter:
    words: Ints  # their hashes, sorted
    weights: Weights

    @classmethod
    def load(cls, model: Model) -> "Splitter":
        stored = model.arrays("splitter")
        stored["vectors"] = stored["vectors"] * stored["scale"]
        weights = Weights(*(stored[name] for name in Weights._fields))
        return cls(stored["words"].astype(np.int64), weights)

    def parts(self) -> Parts:
        """The vectors are stored in 8 bits."""
        scale = np.abs(self.weights.vectors).max() / np.float32(127)
        vectors = np.rint(self.weights.vectors / scale).astype(np.int8)
        arrays = self.weights._asdict() | {"vectors": vectors, "scale": scale}
        return {"splitter.npz": arrays | {"words": self.words.astype(np.uint32)}}

    def knows(self, words: list[str]) -> Mask:
        return self.word_rows(word_hashes(words)) != UNKNOWN_WORD

    def word_rows(self, hashes: Ints) -> Ints:
        place = self.words.searchsorted(hashes)
        is_known = self.words.take(place, mode="clip") == hashes
        return UNKNOWN_WORD + is_known * (1 + place)

    def rows(self, runs: RunFeatures) -> Ints:
        """For each run, the vectors that add up to it. Its word's comes first."""
        return np.column_stack([self.word_rows(runs.word), runs.spelling])

    def sentence_starts(self, runs: Runs) -> Mask:
        """For each run. A blank line always ends a sentence."""
        distinct, codes = describe_runs(runs)
        gaps = describe_gaps(runs, distinct, codes)
        starts = runs.gaps == PARAGRAPH
        log_odds = _log_odds(self.weights, self.rows(distinct), gaps.window, gaps.features)
        has_stop = distinct.has_stop[codes]
        has_stop |= np.roll(has_stop, 1) & (distinct.case[codes] == NO_LETTER)  # left. [3]
        is_unmarked = (runs.gaps[gaps.run] < LINE) & ~has_stop[gaps.run - 1]
        starts[gaps.run] = log_odds > _SURE * is_unmarked
        return _without_wordless(starts, runs.gaps, distinct.has_word[codes])


def _without_wordless(starts: Mask, gaps: Ints, has_word: Mask) -> Mask:
    """Emoji or marks alone join the sentence before them on their line, or else the one after."""
    firsts = np.flatnonzero(starts)
    is_wordless = np.diff(offsets_of(has_word)[np.append(firsts, len(starts))]) == 0
    is_within_line = gaps[firsts] < LINE
    follows_wordless_opening = np.roll(is_wordless & ~is_within_line, 1)
    starts[firsts[is_within_line & (is_wordless | follows_wordless_opening)]] = False
    return starts


_loaded: dict[str, Splitter] = {}  # the latest, by model id


def splitter_of(model: Model | None) -> Splitter:
    """The bundled one for None."""
    model = model or bundled("sentences")
    if (splitter := _loaded.get(model.id)) is None:
        splitter = Splitter.load(model)
        _loaded.clear()
        _loaded[model.id] = splitter
    return splitter


@vector_kernel
def _log_odds(weights: Weights, rows: Ints, windows: Ints, features: Ints) -> NDArray[np.float32]:
    """Each gap is computed alone, so that no batch can change a sum's last digit."""
    size = weights.vectors.shape[1]
    of_runs = np.zeros((len(rows) + 1, size), np.float32)  # the last is for beyond the paragraph
    for run in range(len(rows)):
        for row in rows[run]:
            for unit in range(size):
                of_runs[run, unit] += weights.vectors[row, unit]
    window = np.empty(weights.of_window.shape[1], np.float32)
    hidden = np.empty(len(weights.of_hidden), np.float32)
    log_odds = np.empty(len(windows), np.float32)
    for gap in range(len(windows)):
        for place in range(windows.shape[1]):
            source, target = of_runs[windows[gap, place]], window[place * size :]
            for unit in range(size):
                target[unit] = source[unit]
        log_odds[gap] = forward(weights, window, features[gap], hidden)
    return log_odds


@vector_kernel
def forward(weights: Weights, window: Floats, features: Ints, hidden: Floats) -> float:
    """The log odds that a sentence ends at one gap. Fills `hidden`."""
    for unit in range(len(hidden)):
        total = np.float32(0)
        for at in range(len(window)):
            total += weights.of_window[unit, at] * window[at]
        hidden[unit] = total
    for feature in features:
        for unit in range(len(hidden)):
            hidden[unit] += weights.of_gap[feature, unit]
    log_odds = np.float32(0)
    for unit in range(len(hidden)):
        hidden[unit] = max(hidden[unit], np.float32(0))
        log_odds += hidden[unit] * weights.of_hidden[unit]
    return float(log_odds)
