"""Running trained networks, with ONNX Runtime alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from clausefunc.arrays import Floats, Ints, Mask, offsets_of, owners, ranges
from clausefunc.kernels import vector_kernel
from clausefunc.learners import chart

_LIKELY_BONUS = 1e9
_TOKENS_PER_CALL = 1536  # more gain nothing, and take memory


def open_session(graph: bytes) -> onnxruntime.InferenceSession:
    """A single-threaded session. Callers use more cores by running batches side by side."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


@dataclass(frozen=True)
class Table:
    """An embedding table in 8 bits, with a scale for each row."""

    values: NDArray[np.int8]
    scales: Floats

    @classmethod
    def of(cls, table: Floats) -> "Table":
        scales = np.maximum(np.abs(table).max(axis=1), 1e-6) / 127
        return cls(np.rint(table / scales[:, None]).astype(np.int8), scales.astype(np.float32))

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        return {"values": self.values, "scales": self.scales}

    def in_full(self) -> Floats:
        return self.values * self.scales[:, None]

    def sums(self, rows: Ints) -> Floats:
        """The sum of each list of rows, and after them a vector of zeros, for index -1."""
        sums = np.zeros((len(rows) + 1, self.values.shape[1]), np.float32)
        _add_rows(self.values, self.scales, rows, sums)
        return sums


@vector_kernel
def _add_rows(values: NDArray[np.int8], scales: Floats, rows: Ints, sums: Floats) -> None:
    for index in range(len(rows)):
        for row in rows[index]:
            scale = scales[row]
            for unit in range(values.shape[1]):
                sums[index, unit] += np.float32(values[row, unit]) * scale


class Brackets(NamedTuple):
    """Predicted spans, in no particular order."""

    start: Ints
    end: Ints
    chain: Ints
    tags: Ints
    confidence: Floats  # that the span is there, with this chain or one akin to it
    is_likely: Mask  # the others are doubtful, but better than nothing for finding arguments

    def likely(self) -> "Brackets":
        return Brackets._make(column[self.is_likely] for column in self)


_NO_BRACKETS = Brackets._make([*np.zeros((4, 0), np.int64), np.zeros(0), np.zeros(0, np.bool_)])


class Decoding(NamedTuple):
    """A trained network is too sure of itself. These correct that, and are set on dev data."""

    temperature: float
    threshold: float  # how likely a bracket must be to count as a gain
    slope: float = 1.0  # of the confidence's log-odds (Platt scaling)
    doubtful: float = 0.2  # how likely a bracket must be to be kept as doubtful

    def calibrate(self, chance: Floats) -> Floats:
        chance = chance.clip(1e-6, 1 - 1e-6)
        odds = (chance / (1 - chance)) ** self.slope
        return odds / (1 + odds)


class SpanPredictor:
    def __init__(
        self,
        encoders: Sequence[bytes],
        labeller: bytes,
        fits: Floats,
        akin: Mask,
        decoding: Decoding,
    ) -> None:
        """Several encoders average their span scores; the first also labels tokens and spans.

        `fits` (chain, tags) is 0 where the two go together and -inf where not.

        `akin` marks the chains that may stand for one another without making a prediction wrong.
        """
        self._encoders, self._labeller = list(map(open_session, encoders)), open_session(labeller)
        self._fits, self._akin, self._decoding = fits, akin, decoding

    def predict(
        self, vectors: Sequence[Floats], words: Ints, offsets: Ints
    ) -> tuple[Ints, Brackets]:
        """The class of each token and the brackets. `words` index each encoder's `vectors`."""
        token_class = np.zeros(len(words), np.int64)
        found = [_NO_BRACKETS]
        for tokens, token_logits, scores, gaps in self._encode(vectors, words, offsets):
            token_class[tokens] = token_logits.argmax(-1).T
            found.append(self._brackets(scores, gaps, tokens[0]))
        return token_class, Brackets(*map(np.concatenate, zip(*found, strict=True)))

    def weigh_tags(
        self,
        vectors: Sequence[Floats],
        words: Ints,
        offsets: Ints,
        start: Ints,
        end: Ints,
        chain: Ints,
    ) -> Floats:
        """For given spans in preorder, the chance of each set of tags; zeros where unknown."""
        chances = np.zeros((len(start), self._fits.shape[1]), np.float32)
        for tokens, _, _, gaps in self._encode(vectors, words, offsets):
            first, stop = np.searchsorted(start, [tokens[0], tokens[-1] + 1])
            span, owner = ranges(first, stop - first), owners(offsets_of(stop - first))
            known = (chain[span] >= 0) & (end[span] <= tokens[-1, owner] + 1)
            span, owner = span[known], owner[known]
            if len(span):
                origin = tokens[0, owner]
                logits = self._label(gaps, owner, start[span] - origin, end[span] - origin)[1]
                odds = np.exp(logits - logits.max(-1, keepdims=True) + self._fits[chain[span]])
                chances[span] = odds / (odds.sum(-1, keepdims=True) + 1e-30)
        return chances

    def _encode(
        self, vectors: Sequence[Floats], words: Ints, offsets: Ints
    ) -> Iterator[tuple[Ints, Floats, Floats, Floats]]:
        """A few sentences at a time: their tokens (position, sentence), and the outputs."""
        for starts, length in _equally_long(offsets):
            tokens = starts + np.arange(length)[:, None]
            edged = np.full((length + 2, len(starts)), -1)
            edged[1:-1] = words[tokens]
            (token_logits, scores, gaps), *others = (
                encoder.run(None, {"vectors": own.take(edged, axis=0)})
                for encoder, own in zip(self._encoders, vectors, strict=True)
            )
            yield tokens, token_logits, sum((o[1] for o in others), scores) / len(vectors), gaps

    def _label(self, gaps: Floats, owner: Ints, start: Ints, end: Ints) -> list[Floats]:
        both = (np.array([start, end]) + owner * gaps.shape[1]).T
        ends = gaps.reshape(-1, gaps.shape[2]).take(both, axis=0).reshape(len(owner), -1)
        return self._labeller.run(None, {"ends": ends})

    def _brackets(self, scores: Floats, gaps: Floats, starts: Ints) -> Brackets:
        """The nested brackets with the fewest expected errors."""
        probability = chart.marginals(
            scores / self._decoding.temperature, np.full(len(starts), scores.shape[1] - 1)
        )
        is_likely = probability > self._decoding.threshold
        # The bonus makes the doubtful brackets give way to the likely ones.
        gains = (
            probability
            - self._decoding.doubtful
            + _LIKELY_BONUS * is_likely * (probability - self._decoding.threshold)
        )
        owner, start, end = chart.best_brackets(gains)
        if not len(owner):
            return _NO_BRACKETS
        chain_logs, tag_logits = self._label(gaps, owner, start, end)
        chain = chain_logs.argmax(-1)
        tags = (tag_logits + self._fits[chain]).argmax(-1)
        is_right, has_kin = np.exp(chain_logs[np.arange(len(chain)), chain]), self._akin[chain]
        is_right[has_kin] = (np.exp(chain_logs[has_kin]) * self._akin).sum(-1)
        confidence = self._decoding.calibrate(probability[owner, start, end] * is_right)
        return Brackets(
            starts[owner] + start,
            starts[owner] + end,
            chain,
            tags,
            confidence,
            is_likely[owner, start, end],
        )


def _equally_long(offsets: Ints) -> Iterator[tuple[Ints, int]]:
    """The starts of sentences of one length at a time, so that there is no padding."""
    lengths = offsets[1:] - offsets[:-1]
    for length in sorted(set(lengths.tolist()) - {0}):
        starts = offsets[:-1][lengths == length]
        at_once = 6 * max(_TOKENS_PER_CALL // length // 6, 2)  # its kernels take 6 rows at a time
        for first in range(0, len(starts), at_once):
            yield starts[first : first + at_once], length
