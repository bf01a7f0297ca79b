"""Stochastic gradient descent for the splitter, one gap at a time.

Most gaps are soon judged rightly and need no step, and a step changes only the active hidden units.
That makes a loop faster here than batches would be.
"""

import math
from typing import NamedTuple

import numpy as np

from clausefunc.arrays import Floats, Ints, Mask
from clausefunc.kernels import vector_kernel
from clausefunc.reading.text.splitter import UNKNOWN_WORD, Weights, forward

_NEGLIGIBLE_ERROR = 0.002
_VECTOR_RATE = 12.0  # times the layers' rate, before AdaGrad's scaling


class Examples(NamedTuple):
    rows: Ints  # for each distinct run
    windows: Ints  # for each gap
    features: Ints
    is_end: Mask


@vector_kernel
def descend(
    weights: Weights,
    squared_gradients: Floats,
    examples: Examples,
    rates: tuple[float, float],
    word_dropout: float,
    seed: int,
) -> float:
    """One pass in random order, as the rate falls from the first to the second. The mean loss."""
    np.random.seed(seed)
    size, gaps = weights.vectors.shape[1], len(examples.is_end)
    window = np.empty(weights.of_window.shape[1], np.float32)
    gradient, hidden = np.empty_like(window), np.empty_like(weights.of_hidden)
    rows = np.empty((examples.windows.shape[1], examples.rows.shape[1]), np.int64)
    loss = 0.0
    for step, gap in enumerate(np.random.permutation(gaps)):
        runs, features = examples.windows[gap], examples.features[gap]
        window[:] = 0
        for place in np.flatnonzero(runs >= 0):
            rows[place] = examples.rows[runs[place]]
            if np.random.random() < word_dropout:
                rows[place, 0] = UNKNOWN_WORD
            for row in rows[place]:
                _add(window[place * size :], weights.vectors[row], 1.0)
        chance = 1 / (1 + math.exp(-max(forward(weights, window, features, hidden), -30.0)))
        error = chance - examples.is_end[gap]
        loss -= math.log(max(1 - abs(error), 1e-9))
        if abs(error) < _NEGLIGIBLE_ERROR:
            continue

        rate = rates[0] + (rates[1] - rates[0]) * step / gaps
        gradient[:] = 0
        for unit in np.flatnonzero(hidden):
            blame = error * weights.of_hidden[unit]
            _add(gradient, weights.of_window[unit], blame)
            _add(weights.of_window[unit], window, -rate * blame)
            for feature in features:
                weights.of_gap[feature, unit] -= rate * blame
            weights.of_hidden[unit] -= rate * error * hidden[unit]
        for place in np.flatnonzero(runs >= 0):
            of_run = gradient[place * size : (place + 1) * size]
            squared = (of_run * of_run).sum()
            for row in rows[place]:
                squared_gradients[row] += squared
                scale = _VECTOR_RATE * rate / math.sqrt(squared_gradients[row])
                _add(weights.vectors[row], of_run, -scale)
    return loss / max(gaps, 1)


@vector_kernel
def _add(target: Floats, source: Floats, factor: float) -> None:
    for at in range(len(source)):
        target[at] += np.float32(factor) * source[at]
