"""A decision tree over categorical features, with C4.5's entropy and error-based pruning.

Each node asks whether one feature has one value. C4.5 would branch on all values at once, which for
a head word means thousands of branches with next to no data in each.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from clausefunc.arrays import Floats, Ints, Mask, offsets_of
from clausefunc.kernels import kernel
from clausefunc.learners.instances import count_classes

Condition = tuple[int, int, bool]  # feature, value, and whether it must be equal


@dataclass(frozen=True)
class DecisionTree:
    feature: Ints  # -1 at a leaf
    value: Ints
    if_equal: Ints  # the other child comes right after this one
    counts: Ints  # of each class in training

    @classmethod
    def grow(
        cls, rows: Ints, classes: Ints, n_classes: int, *, min_leaf: int, confidence: float
    ) -> "DecisionTree":
        """A lower `confidence` prunes more, as with C4.5's option of that name."""
        distinct, counts = count_classes(rows, classes, n_classes)
        row, label = np.nonzero(counts)
        first_key = offsets_of(distinct.max(axis=0) + 1)
        instances = np.column_stack([distinct[row] + first_key[:-1], label, counts[row, label]])
        totals = np.arange(len(rows) + 1.0)
        x_log_x: Floats = np.log(np.maximum(totals, 1.0)) * totals
        nodes = np.full((4, 2 * len(instances)), -1)
        node_counts = np.zeros((2 * len(instances), n_classes), np.int64)
        size = _grow(
            instances.astype(np.int32), first_key[-1], min_leaf, x_log_x, nodes, node_counts
        )
        key, if_equal = nodes[:2, :size]
        feature = np.digitize(key, first_key) - 1
        grown = cls(feature, key - first_key[feature], if_equal, node_counts[:size])
        return grown._pruned(confidence)

    def predict(self, rows: Ints) -> Ints:
        leaves = np.empty(len(rows), np.int64)
        _descend(self.feature, self.value, self.if_equal, np.ascontiguousarray(rows), leaves)
        classes: Ints = self.counts.argmax(axis=1)
        return classes[leaves]

    def paths(self) -> Iterator[tuple[list[Condition], Ints]]:
        """The conditions that lead to each leaf, and its counts."""
        pending: list[tuple[int, list[Condition]]] = [(0, [])]
        while pending:
            node, conditions = pending.pop()
            feature, value = int(self.feature[node]), int(self.value[node])
            if feature < 0:
                yield conditions, self.counts[node]
                continue
            others = [condition for condition in conditions if condition[0] != feature]
            pending.append((self.if_equal[node] + 1, [*conditions, (feature, value, False)]))
            pending.append((self.if_equal[node], [*others, (feature, value, True)]))

    def _pruned(self, confidence: float) -> "DecisionTree":
        total = self.counts.sum(axis=1)
        errors = _pessimistic(total - self.counts.max(axis=1), total, confidence)
        splits, reached = self.feature >= 0, np.zeros(len(total), np.bool_)
        _prune(self.if_equal, errors, splits, reached)
        number = np.cumsum(reached) - 1
        feature = np.where(splits, self.feature, -1)
        return DecisionTree(
            feature[reached],
            self.value[reached],
            number[self.if_equal[reached]],
            self.counts[reached],
        )


def _pessimistic(errors: Ints, total: Ints, confidence: float) -> Floats:
    """The upper confidence bound on a leaf's errors (Quinlan, 1993)."""
    z, rate = NormalDist().inv_cdf(1 - confidence), (errors + 0.5) / total
    spread = z * np.sqrt(rate * (1 - rate) / total + z**2 / (4 * total**2))
    bound = (rate + z**2 / (2 * total) + spread) / (1 + z**2 / total)
    return np.where(errors > 0, bound, 1 - confidence ** (1 / total)) * total


@kernel
def _grow(
    instances: Ints, keys: int, min_leaf: int, x_log_x: Floats, nodes: Ints, counts: Ints
) -> int:
    """An instance is its keys (one for each feature's value), its class and its weight."""
    split_key, if_equal, start, end = nodes[0], nodes[1], nodes[2], nodes[3]
    table, met = np.zeros((keys, counts.shape[1] + 1), np.int64), np.empty(keys, np.int64)
    start[0], end[0], node, size = 0, len(instances), 0, 1
    while node < size:
        here = instances[start[node] : end[node]]
        for instance in here:
            counts[node, instance[-2]] += instance[-1]
        if counts[node].max() < counts[node].sum():
            split_key[node] = _best_split(here, counts[node], min_leaf, x_log_x, table, met)
        if split_key[node] >= 0:
            middle = start[node] + _partition(here, split_key[node])
            start[size], end[size], start[size + 1], end[size + 1] = (
                start[node],
                middle,
                middle,
                end[node],
            )
            if_equal[node], size = size, size + 2
        node += 1
    return size


@kernel
def _best_split(
    instances: Ints, counts: Ints, min_leaf: int, x_log_x: Floats, table: Ints, met: Ints
) -> int:
    """The key with the highest information gain, or -1. `table` is zero before and after."""
    n_met, n_classes, total = 0, len(counts), counts.sum()
    for row in range(len(instances)):
        label, weight = instances[row, -2], instances[row, -1]
        for feature in range(instances.shape[1] - 2):
            key = instances[row, feature]
            if not table[key, n_classes]:
                met[n_met] = key
                n_met += 1
            table[key, label] += weight
            table[key, n_classes] += weight
    best, least = -1, x_log_x[total] - 1e-6
    for count in counts:
        least -= x_log_x[count]
    for key in met[:n_met]:
        equal = table[key, n_classes]
        entropy = x_log_x[equal] + x_log_x[total - equal]
        for label in range(n_classes):
            entropy -= x_log_x[table[key, label]] + x_log_x[counts[label] - table[key, label]]
            table[key, label] = 0
        table[key, n_classes] = 0
        if entropy < least and min(equal, total - equal) >= min_leaf:
            best, least = key, entropy
    return best


@kernel
def _partition(instances: Ints, key: int) -> int:
    """Move the instances with a key to the front, and count them."""
    front = 0
    for row in range(len(instances)):
        has_key = False
        for feature in range(instances.shape[1] - 2):
            has_key |= instances[row, feature] == key
        if has_key:
            for at in range(instances.shape[1]):
                instances[row, at], instances[front, at] = instances[front, at], instances[row, at]
            front += 1
    return front


@kernel
def _prune(if_equal: Ints, errors: Floats, splits: Mask, reached: Mask) -> None:
    for node in range(len(errors) - 1, -1, -1):
        if splits[node]:
            below = errors[if_equal[node]] + errors[if_equal[node] + 1]
            splits[node], errors[node] = below < errors[node], min(below, errors[node])
    reached[0] = True
    for node in range(len(errors)):
        if reached[node] and splits[node]:
            reached[if_equal[node]] = reached[if_equal[node] + 1] = True


@kernel
def _descend(feature: Ints, value: Ints, if_equal: Ints, rows: Ints, leaves: Ints) -> None:
    for row in range(len(rows)):
        node = 0
        while feature[node] >= 0:
            node = if_equal[node] + (rows[row, feature[node]] != value[node])
        leaves[row] = node
