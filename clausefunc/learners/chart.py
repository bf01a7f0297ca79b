"""Exact inference over all ways to put nested brackets around a sentence.

`scores[i, j]` is the gain of a bracket around tokens i to j - 1, and a bracketing's probability
is proportional to the exponential of its brackets' summed scores. Each bracketing has exactly one
derivation in this grammar, so the sums below count it once:

    item(i, j)     = a bare token, or a bracket around one token or around several(i, j)
    several(i, j)  = item(i, k) then sequence(k, j)
    sequence(i, j) = item(i, j) or several(i, j)

Charts that are read down a column are stored transposed, so that inner loops are contiguous.
"""

import numpy as np

from clausefunc.arrays import Floats, Ints
from clausefunc.kernels import kernel, vector_kernel

# There are about 11.7 ** n bracketings of n tokens, and their count must fit a float64.
MAX_TOKENS = 200
_MAX_SCORE = 30.0
_MAX_SHORTFALL = 500.0  # a float64 ends at about exp(-700)


def marginals(scores: Floats, lengths: Ints) -> Floats:
    """The probability of each bracket, for a stack of square score charts."""
    sentences, size, _ = scores.shape
    result = np.zeros((sentences, size, size))
    scores = scores.clip(-_MAX_SCORE, _MAX_SCORE)
    _all_marginals(scores, np.exp(scores), lengths, np.empty((6, size, size)), result)
    return result


def best_brackets(gains: Floats) -> tuple[Ints, Ints, Ints]:
    """The nested brackets with the highest summed gain, as (chart, start, end) in preorder."""
    sentences, size, _ = gains.shape
    found = np.empty((3, sentences * 2 * size), np.int64)
    count = _all_best(gains, np.empty((2, size, size)), np.empty((2 * size, 2), np.int64), found)
    return found[0, :count], found[1, :count], found[2, :count]


@vector_kernel
def _all_marginals(
    scores: Floats, weight: Floats, lengths: Ints, work: Floats, out: Floats
) -> None:
    for at in range(len(scores)):
        n, bare = lengths[at], work[3, 0]
        # Weigh each token so that the best bracketing weighs 1. That keeps the sums within range
        # without a logarithm in the inner loops.
        _fill_best(scores[at], n, work[0], work[1])
        best = work[0]
        best[0, 0] = 0.0
        tempering = _tempering(best, n)
        if tempering < 1:
            for i in range(n):
                for j in range(i + 1, n + 1):
                    weight[at, i, j] = np.exp(tempering * scores[at, i, j])
        for i in range(n):
            bare[i] = np.exp(tempering * (best[0, i] - best[0, i + 1]))
        _inside(n, weight[at], bare, work[0], work[1], work[2])
        _outside(n, weight[at], work[0], work[1], work[2], work[3], work[4], work[5], out[at])


@vector_kernel
def _tempering(best: Floats, n: int) -> float:
    """The factor on the scores that keeps every span's weight above zero; nearly always 1.

    A span's tokens also bear the scores of the brackets around it that end where it does. In a
    chain of dozens of sure clauses, that is too much.
    """
    shortfall = _MAX_SHORTFALL
    for i in range(n):
        for j in range(i + 1, n + 1):
            shortfall = max(shortfall, best[0, j] - best[0, i] - best[i, j])
    return _MAX_SHORTFALL / shortfall


@vector_kernel
def _inside(
    n: int, weight: Floats, bare: Floats, item: Floats, sequence_t: Floats, several: Floats
) -> None:
    for i in range(n - 1, -1, -1):
        several[i, i + 1] = bare[i]
        item[i, i + 1] = sequence_t[i + 1, i] = bare[i] * (1.0 + weight[i, i + 1])
        for j in range(i + 2, n + 1):
            total = 0.0
            for k in range(np.uint64(i + 1), np.uint64(j)):  # unsigned: no check for wrap-around
                total += item[i, k] * sequence_t[j, k]
            several[i, j] = total
            item[i, j] = total * weight[i, j]
            sequence_t[j, i] = total + item[i, j]


@vector_kernel
def _outside(
    n: int,
    weight: Floats,
    item: Floats,
    sequence_t: Floats,
    several: Floats,
    outer_several: Floats,
    outer_several_t: Floats,
    item_t: Floats,
    marginal: Floats,
) -> None:
    sequence = several  # each cell is overwritten once it has served
    for i in range(n):
        for j in range(i + 1, n + 1):
            marginal[i, j] = several[i, j] * weight[i, j]
            item_t[j, i], sequence[i, j] = item[i, j], sequence_t[j, i]
    for i in range(n):
        for j in range(n, i, -1):
            as_sequence = 1 / sequence_t[n, 0] if j - i == n else 0.0
            for k in range(np.uint64(0), np.uint64(i)):
                as_sequence += outer_several_t[j, k] * item_t[i, k]
            as_item = as_sequence
            for k in range(np.uint64(j + 1), np.uint64(n + 1)):
                as_item += outer_several[i, k] * sequence[j, k]
            outer_several[i, j] = outer_several_t[j, i] = as_sequence + as_item * weight[i, j]
            marginal[i, j] *= as_item


@vector_kernel
def _fill_best(gains: Floats, n: int, best: Floats, best_t: Floats) -> None:
    for i in range(n - 1, -1, -1):
        for j in range(i + 1, n + 1):
            inner = 0.0
            for k in range(np.uint64(i + 1), np.uint64(j)):
                inner = max(inner, best[i, k] + best_t[j, k])
            best[i, j] = best_t[j, i] = inner + max(gains[i, j], 0.0)


@kernel
def _all_best(gains: Floats, work: Floats, stack: Ints, found: Ints) -> int:
    n, count, best = gains.shape[1] - 1, 0, work[0]
    for index in range(len(gains)):
        _fill_best(gains[index], n, best, work[1])
        stack[0, 0], stack[0, 1], depth = 0, n, 1
        while depth:
            depth -= 1
            i, j = stack[depth, 0], stack[depth, 1]
            if gains[index, i, j] > 0:
                found[0, count], found[1, count], found[2, count] = index, i, j
                count += 1
            if j - i > 1 and best[i, j] > 0:
                split = i + 1
                for k in range(i + 2, j):
                    if best[i, k] + best[k, j] > best[i, split] + best[split, j]:
                        split = k
                stack[depth, 0], stack[depth + 1, 0], stack[depth + 1, 1] = split, i, split
                depth += 2
    return count
