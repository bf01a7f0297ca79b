"""Measures from counts. All but kappa run from 0 to 100."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

Confusion = Counter[tuple[str, str]]  # by gold and predicted label; "" stands for none
_RESAMPLES = 1000


@dataclass(frozen=True)
class Measures:
    precision: float
    recall: float
    f1: float
    correct: int
    gold: int
    predicted: int
    errors: int
    instances: int | None = None  # these three need a fixed set of items
    accuracy: float | None = None
    kappa: float | None = None


def measure(confusion: Confusion) -> Measures:
    """Items that rightly have no label earn nothing in precision, recall and F."""
    golds, guesses = Counter[str](), Counter[str]()
    for (gold, predicted), count in confusion.items():
        golds[gold] += count
        guesses[predicted] += count
    total = confusion.total()
    agreed = sum(confusion[label, label] for label in golds)
    correct, wanted, found = agreed - confusion["", ""], total - golds[""], total - guesses[""]
    rates = (
        _percent(correct, found),
        _percent(correct, wanted),
        _percent(2 * correct, wanted + found),
    )
    counts = correct, wanted, found, total - agreed
    if ("", "") not in confusion:
        return Measures(*rates, *counts)
    by_chance = sum(count * guesses[label] for label, count in golds.items()) / max(total, 1)
    kappa = (agreed - by_chance) / (total - by_chance) if total > by_chance else 1.0
    return Measures(*rates, *counts, total, _percent(agreed, total), kappa)


def measure_labels(confusion: Confusion) -> dict[str, Measures]:
    """Each label against all others."""
    by_label = {}
    for label in sorted({label for pair in confusion for label in pair} - {""}):
        alone = Confusion()
        for (gold, predicted), count in confusion.items():
            if label in (gold, predicted):
                alone[gold * (gold == label), predicted * (predicted == label)] += count
        by_label[label] = measure(alone)
    return by_label


def f1_interval(sentences: Mapping[tuple[int, int], int]) -> tuple[float, float]:
    """A 95% bootstrap interval over sentences.

    `sentences` counts them by (correct items, gold plus predicted items), which is all that F sees
    of a sentence. Drawing from those counts is the same as drawing sentences, in any order.
    """
    kinds = sorted(sentences)
    counts = np.array([sentences[kind] for kind in kinds])
    draws = np.random.default_rng(0).multinomial(counts.sum(), counts / counts.sum(), _RESAMPLES)
    correct, items = (draws @ np.array(kinds)).T
    low, high = np.percentile(200 * correct / np.maximum(items, 1), [2.5, 97.5])
    return float(low), float(high)


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0
