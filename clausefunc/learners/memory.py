"""IB1, the memory-based learner: exact nearest neighbours under a weighted overlap distance.

As in TiMBL, `k` counts distances: all instances at the k nearest distances vote.

The search keeps a list of instances for each feature value. A query walks the lists of its own
values, those with the fewest instances per unit of weight first. An instance on none of the lists
walked so far can match only the other features, so the walk stops once their weight falls short
of the kth best similarity.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausefunc.arrays import Floats, Ints, offsets_of
from clausefunc.kernels import kernel
from clausefunc.learners.instances import count_classes, distinct_rows

Weighting = Literal["gain_ratio", "information_gain", "none"]
# "commoner" takes the class that is more frequent in training. "timbl" first looks one distance
# further, as TiMBL 6 does.
TieRule = Literal["commoner", "timbl"]
_Codes = NDArray[np.int32]
# Weights are integers that sum to about this, so that equal distances are exactly equal.
_TOTAL_WEIGHT = 1 << 24
MAX_FEATURES = 63  # more could overflow the search's 32-bit sums


class _Index(NamedTuple):
    rows: _Codes
    counts: Ints
    weights: _Codes
    first_list: Ints  # of each feature
    list_offsets: Ints
    listed: _Codes


@dataclass(frozen=True)
class Memory:
    rows: _Codes  # distinct
    counts: Ints  # of each class in each row
    weights: _Codes

    @classmethod
    def build(cls, rows: Ints, classes: Ints, n_classes: int, weighting: Weighting) -> "Memory":
        if rows.shape[1] > MAX_FEATURES:
            raise ValueError(f"{rows.shape[1]} features are more than the limit of {MAX_FEATURES}")
        distinct, counts = count_classes(rows, classes, n_classes)
        weights = np.array([_weight(column, counts, weighting) for column in distinct.T])
        scaled = np.rint(weights * (_TOTAL_WEIGHT / (weights.sum() or 1)))
        return cls(distinct.astype(np.int32), counts, scaled.astype(np.int32))

    def predict(self, rows: Ints, k: int = 1, ties: TieRule = "commoner") -> Ints:
        queries, place = distinct_rows(rows)
        votes = self.search(queries, k)[0]
        best = _winners(votes)
        if ties == "timbl":
            tied = np.flatnonzero(best.sum(axis=1) > 1)
            wider = _winners(self.search(queries[tied], k + 1)[0])
            best[tied] = np.where(wider.sum(axis=1, keepdims=True) == 1, wider, best[tied])
        chosen: Ints = (best * self.counts.sum(axis=0)).argmax(axis=1)
        return chosen[place]

    def search(self, queries: Ints, k: int) -> tuple[Ints, Ints]:
        """The neighbours' votes for each class, and the similarity of the farthest of them."""
        votes = np.zeros((len(queries), k + 1, self.counts.shape[1]), np.int64)
        levels = np.full((len(queries), k + 1), -1)
        _search(self._index, np.ascontiguousarray(queries, np.int32), votes, levels)
        # Instances that match nothing are on no list, and count if a distance is still free.
        has_room = levels[:, k - 1] <= 0
        total = np.where(has_room[:, None], self.counts.sum(axis=0), votes[:, :k].sum(axis=1))
        return total, levels[:, k - 1]

    def neighbours(self, query: Ints, k: int = 1) -> tuple[Ints, Floats]:
        """The rows that vote on one query, nearest first, and their distances from 0 to 1."""
        similarity = (self.rows == query) @ self.weights
        near = np.flatnonzero(similarity >= self.search(query[None], k)[1])
        near = near[np.argsort(-similarity[near], kind="stable")]
        return near, 1 - similarity[near] / max(self.weights.sum(), 1)

    @cached_property
    def _index(self) -> _Index:
        sizes = [np.bincount(column) for column in self.rows.T]
        first_list = offsets_of([len(size) for size in sizes])
        list_offsets = offsets_of(np.concatenate(sizes))
        listed = np.empty(self.rows.size, np.int32)
        _fill_lists(self.rows, first_list, list_offsets.copy(), listed)
        return _Index(self.rows, self.counts, self.weights, first_list, list_offsets, listed)


def _winners(votes: Ints) -> NDArray[np.bool_]:
    return np.equal(votes, votes.max(axis=1, keepdims=True))


def _weight(column: Ints, counts: Ints, weighting: Weighting) -> float:
    if weighting == "none":
        return 1.0
    joint = np.stack([np.bincount(column, weights=of_class) for of_class in counts.T])
    split = _entropy(joint.sum(axis=0))
    gain = max(_entropy(joint.sum(axis=1)) + split - _entropy(joint), 0.0)
    return gain / split if weighting == "gain_ratio" and split else gain


def _entropy(counts: Floats | Ints) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log2(shares)).sum())


@kernel
def _fill_lists(rows: _Codes, first_list: Ints, next_free: Ints, listed: _Codes) -> None:
    for feature in range(rows.shape[1]):
        for row in range(len(rows)):
            key = first_list[feature] + rows[row, feature]
            listed[next_free[key]] = row
            next_free[key] += 1


@kernel
def _search(index: _Index, queries: _Codes, votes: Ints, levels: Ints) -> None:
    rows, features, k = index.rows, len(index.weights), levels.shape[1] - 1
    cost, weights = np.empty(features), np.empty(features, np.int32)
    for number in range(len(queries)):
        query, unwalked = queries[number], 0
        for feature in range(features):
            key = index.first_list[feature] + query[feature]
            weights[feature], cost[feature] = index.weights[feature], np.inf
            if weights[feature] and query[feature] >= 0 and key < index.first_list[feature + 1]:
                size = index.list_offsets[key + 1] - index.list_offsets[key]
                cost[feature] = size / weights[feature]
                unwalked += weights[feature]
        bar = 1
        while unwalked >= bar:
            cheapest = cost.argmin()
            key = index.first_list[cheapest] + query[cheapest]
            for at in range(index.list_offsets[key], index.list_offsets[key + 1]):
                row, similarity = np.uint64(index.listed[at]), np.int32(0)
                for feature in range(np.uint64(features)):
                    matches = rows[row, feature] == query[feature]
                    similarity = np.int32(similarity + (weights[feature] & -np.int32(matches)))
                if similarity >= bar:
                    _vote(similarity, index.counts[row], levels[number], votes[number])
                    bar = max(levels[number, k - 1], 1)
            unwalked -= weights[cheapest]
            # Whatever is on this list has voted, and must fall below the bar from now on.
            weights[cheapest], cost[cheapest] = -2 * _TOTAL_WEIGHT, np.inf


@kernel
def _vote(similarity: np.int32, counts: Ints, levels: Ints, votes: Ints) -> None:
    """Levels are in falling order. The last one is a spare that takes what drops out."""
    level = 0
    while levels[level] > similarity:
        level += 1
    if levels[level] < similarity:
        for lower in range(len(levels) - 1, level, -1):
            levels[lower] = levels[lower - 1]
            for label in range(len(counts)):
                votes[lower, label] = votes[lower - 1, label]
        levels[level] = similarity
        for label in range(len(counts)):
            votes[level, label] = 0
    for label in range(len(counts)):
        votes[level, label] += counts[label]
