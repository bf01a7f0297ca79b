"""Measures from counts. All but kappa run from 0 to 100."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

Confusion = Counter[tuple[str, str]]  # by gold and predicted label
_NONE = ""  # in place of a label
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
    gold_counts, predicted_counts = Counter[str](), Counter[str]()
    for (gold_label, predicted_label), count in confusion.items():
        gold_counts[gold_label] += count
        predicted_counts[predicted_label] += count
    items = confusion.total()
    agreed = sum(confusion[label, label] for label in gold_counts)
    correct = agreed - confusion[_NONE, _NONE]
    gold, predicted = items - gold_counts[_NONE], items - predicted_counts[_NONE]
    measures = Measures(
        precision=_percent(correct, predicted),
        recall=_percent(correct, gold),
        f1=_percent(2 * correct, gold + predicted),
        correct=correct,
        gold=gold,
        predicted=predicted,
        errors=items - agreed,
    )
    items_are_fixed = (_NONE, _NONE) in confusion  # spans have no count of what is rightly absent
    if not items_are_fixed:
        return measures
    kappa = _cohens_kappa(agreed, gold_counts, predicted_counts)
    return replace(measures, instances=items, accuracy=_percent(agreed, items), kappa=kappa)


def _cohens_kappa(agreed: int, gold_counts: Counter[str], predicted_counts: Counter[str]) -> float:
    items = gold_counts.total()
    matching_pairs = sum(count * predicted_counts[label] for label, count in gold_counts.items())
    agreed_by_chance = matching_pairs / max(items, 1)
    if agreed_by_chance == items:
        return 1.0
    return (agreed - agreed_by_chance) / (items - agreed_by_chance)


def measure_labels(confusion: Confusion) -> dict[str, Measures]:
    """Each label against all others."""
    labels = {label for pair in confusion for label in pair} - {_NONE}
    return {label: measure(_against_the_rest(label, confusion)) for label in sorted(labels)}


def _against_the_rest(label: str, confusion: Confusion) -> Confusion:
    """The items that have this label on either side, with any other label taken for none."""

    def or_none(other: str) -> str:
        return label if other == label else _NONE

    counts = Confusion()
    for (gold, predicted), count in confusion.items():
        if label in (gold, predicted):
            counts[or_none(gold), or_none(predicted)] += count
    return counts


def f1_interval(sentences: Mapping[tuple[int, int], int]) -> tuple[float, float]:
    """A 95% bootstrap interval over sentences.

    `sentences` counts them by (correct items, gold plus predicted items), which is all that F sees
    of a sentence. Drawing from those counts is the same as drawing sentences, in any order.
    """
    kinds = sorted(sentences)
    counts = np.array([sentences[kind] for kind in kinds])
    random = np.random.default_rng(0)
    resampled_counts = random.multinomial(counts.sum(), counts / counts.sum(), _RESAMPLES)
    correct, gold_and_predicted = (resampled_counts @ np.array(kinds)).T
    f1 = 200 * correct / np.maximum(gold_and_predicted, 1)
    low, high = np.percentile(f1, [2.5, 97.5])
    return float(low), float(high)


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0
