"""From word vectors to labelled brackets, with a trained span network in ONNX Runtime."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from clausefunc.arrays import Floats, Ints, Mask, offsets_of, owners, ranges
from clausefunc.learners import chart
from clausefunc.learners.neural.runtime import open_session

_TOKENS_PER_CALL = 1536  # more gain nothing, and take memory
_LIKELY_WEIGHT = 1e9  # of a likely bracket against doubtful ones, which must give way
_WORTH_TEACHING = 0.03  # the least probability of a candidate


class SpanInput(NamedTuple):
    vectors: Sequence[Floats]  # for each member of the ensemble; the last row is of zeros
    rows: Ints  # each token's row of the vectors
    offsets: Ints  # of the sentences


class Brackets(NamedTuple):
    """Predicted spans, in no particular order."""

    start: Ints
    end: Ints
    chain: Ints
    tags: Ints
    confidence: Floats
    is_likely: Mask  # the others are doubtful, but better than nothing for finding arguments

    def likely(self) -> "Brackets":
        return Brackets._make(column[self.is_likely] for column in self)


_NO_BRACKETS = Brackets._make([*np.zeros((4, 0), np.int64), np.zeros(0), np.zeros(0, np.bool_)])


class Decoding(NamedTuple):
    """A trained network is too sure of itself. These correct that, and are set on dev data."""

    temperature: float
    threshold: float  # the probability from which a bracket is likely
    slope: float = 1.0  # of the confidence's log-odds (Platt scaling)
    doubtful: float = 0.2  # the probability from which it is kept as doubtful
    tag_weight: float = 0.5  # of its tags on given trees, where the function network's have 1

    def calibrate(self, chance: Floats) -> Floats:
        chance = chance.clip(1e-6, 1 - 1e-6)
        odds = (chance / (1 - chance)) ** self.slope
        return odds / (1 + odds)


class _Encoded(NamedTuple):
    """A few sentences of one length."""

    tokens: Ints  # (position, sentence)
    token_logits: Floats
    scores: Floats  # (sentence, start, end)
    gaps: Floats  # (sentence, gap, unit)


class SpanPredictor:
    def __init__(
        self,
        encoders: Sequence[bytes],
        labeller: bytes,
        tag_bias: Floats,
        is_clause: Mask,
        decoding: Decoding,
    ) -> None:
        """Several encoders average their span scores; the first also labels tokens and spans.

        `tag_bias` (chain, tags) is 0 where the two go together and -inf where not. `is_clause`
        marks the chains that hold a clause, which is right whichever of them it has.
        """
        self._encoders, self._labeller = list(map(open_session, encoders)), open_session(labeller)
        self._tag_bias, self._is_clause, self._decoding = tag_bias, is_clause, decoding

    def predict(self, given: SpanInput) -> tuple[Ints, Brackets]:
        """The class of each token, and the nested brackets with the fewest expected errors.

        Their confidence is that the span is there and has the right chain.
        """
        return self._find(given, self._best_brackets)

    def list_candidates(self, given: SpanInput) -> tuple[Ints, Brackets]:
        """As `predict`, but brackets may cross, and their confidence is the span's probability."""
        return self._find(given, self._candidates)

    def weigh_tags(self, given: SpanInput, start: Ints, end: Ints, chain: Ints) -> Floats:
        """For given spans in preorder, the chance of each set of tags; zeros where unknown."""
        chances = np.zeros((len(start), self._tag_bias.shape[1]), np.float32)
        for tokens, _, _, gaps in self._encode(given):
            first, stop = np.searchsorted(start, [tokens[0], tokens[-1] + 1])
            span, owner = ranges(first, stop - first), owners(offsets_of(stop - first))
            known = (chain[span] >= 0) & (end[span] <= tokens[-1, owner] + 1)
            span, owner = span[known], owner[known]
            if len(span):
                origin = tokens[0, owner]
                logits = self._label(gaps, owner, start[span] - origin, end[span] - origin)[1]
                odds = np.exp(logits - logits.max(-1, keepdims=True) + self._tag_bias[chain[span]])
                chances[span] = odds / (odds.sum(-1, keepdims=True) + 1e-30)
        return chances

    def _find(
        self, given: SpanInput, choose: Callable[[_Encoded, Floats], Brackets]
    ) -> tuple[Ints, Brackets]:
        token_class, found = np.zeros(len(given.rows), np.int64), [_NO_BRACKETS]
        for encoded in self._encode(given):
            token_class[encoded.tokens] = encoded.token_logits.argmax(-1).T
            length, count = encoded.tokens.shape
            scores = encoded.scores / self._decoding.temperature
            found.append(choose(encoded, chart.marginals(scores, np.full(count, length))))
        return token_class, Brackets(*map(np.concatenate, zip(*found, strict=True)))

    def _encode(self, given: SpanInput) -> Iterator[_Encoded]:
        for starts, length in _equally_long(given.offsets):
            tokens = starts + np.arange(length)[:, None]
            edged = np.full((length + 2, len(starts)), -1)
            edged[1:-1] = given.rows[tokens]
            (token_logits, scores, gaps), *others = (
                encoder.run(None, {"vectors": vectors.take(edged, axis=0)})
                for encoder, vectors in zip(self._encoders, given.vectors, strict=True)
            )
            if others:
                scores = sum((other[1] for other in others), scores) / len(self._encoders)
            yield _Encoded(tokens, token_logits, scores, gaps)

    def _best_brackets(self, encoded: _Encoded, probability: Floats) -> Brackets:
        above_likely = np.maximum(probability - self._decoding.threshold, 0)
        gains = probability - self._decoding.doubtful + _LIKELY_WEIGHT * above_likely
        found, chain_logs = self._labelled(encoded, probability, chart.best_brackets(gains))
        if not len(chain_logs):
            return found
        chain_is_right = np.exp(chain_logs[np.arange(len(chain_logs)), found.chain])
        is_clause = self._is_clause[found.chain]
        chain_is_right[is_clause] = (np.exp(chain_logs[is_clause]) * self._is_clause).sum(-1)
        confidence = self._decoding.calibrate(found.confidence * chain_is_right)
        return found._replace(confidence=confidence)

    def _candidates(self, encoded: _Encoded, probability: Floats) -> Brackets:
        return self._labelled(encoded, probability, np.nonzero(probability > _WORTH_TEACHING))[0]

    def _labelled(
        self, encoded: _Encoded, probability: Floats, places: tuple[Ints, ...]
    ) -> tuple[Brackets, Floats]:
        """The brackets at (sentence, start, end), and the log-probabilities of their chains."""
        owner, start, end = places
        if not len(owner):
            return _NO_BRACKETS, np.zeros(0)
        chain_logs, tag_logits = self._label(encoded.gaps, owner, start, end)
        chain = chain_logs.argmax(-1)
        tags = (tag_logits + self._tag_bias[chain]).argmax(-1)
        origin, chance = encoded.tokens[0, owner], probability[places]
        is_likely = chance > self._decoding.threshold
        return Brackets(origin + start, origin + end, chain, tags, chance, is_likely), chain_logs

    def _label(self, gaps: Floats, owner: Ints, start: Ints, end: Ints) -> list[Floats]:
        gap_numbers = (np.array([start, end]) + owner * gaps.shape[1]).T
        ends = gaps.reshape(-1, gaps.shape[2]).take(gap_numbers, axis=0).reshape(len(owner), -1)
        return self._labeller.run(None, {"ends": ends})


def _equally_long(offsets: Ints) -> Iterator[tuple[Ints, int]]:
    """The starts of sentences of one length at a time, so that there is no padding."""
    lengths = offsets[1:] - offsets[:-1]
    for length in sorted(set(lengths.tolist()) - {0}):
        starts = offsets[:-1][lengths == length]
        at_once = 6 * max(_TOKENS_PER_CALL // length // 6, 2)  # its kernels take 6 rows at a time
        for first in range(0, len(starts), at_once):
            yield starts[first : first + at_once], length
