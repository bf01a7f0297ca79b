"""What became of each item, in one shape for every task.

Only items with a gold or a predicted label are listed. The rest are right, and merely counted.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from clausefunc.arrays import Ints, Mask
from clausefunc.scoring.measures import Confusion
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch

Labelled = tuple[int, int, int, str]  # sentence, start, end, label


@dataclass(frozen=True)
class Outcomes:
    sentence: Ints  # in ascending order
    start: Ints  # within the sentence
    end: Ints
    gold: Symbols  # the empty name for none
    predicted: Symbols
    instances: Ints | None  # in each sentence; None for spans, which have no fixed number

    def confusion(self) -> Confusion:
        counts = Counter(zip(self.gold.to_list(), self.predicted.to_list(), strict=True))
        if self.instances is not None:
            counts["", ""] = int(self.instances.sum()) - len(self.start)
        return counts


def of_items(batch: Batch, start: Ints, end: Ints, gold: Symbols, predicted: Symbols) -> Outcomes:
    """For items that gold and prediction share, such as tokens or the nodes of given trees."""
    sentence = batch.sentence_of[start]
    listed = ~(gold.among([""]) & predicted.among([""]))
    origin = batch.offsets[sentence[listed]]
    return Outcomes(
        sentence[listed],
        start[listed] - origin,
        end[listed] - origin,
        gold[listed],
        predicted[listed],
        np.bincount(sentence, minlength=len(batch)),
    )


def of_marks(batch: Batch, gold: Mask, predicted: Mask, label: str) -> Outcomes:
    tokens = np.arange(len(gold))
    labels = (Symbols(marks.astype(np.int64), ["", label]) for marks in (gold, predicted))
    return of_items(batch, tokens, tokens + 1, *labels)


def labelled(batch: Batch, start: Ints, end: Ints, labels: Symbols) -> list[Labelled]:
    kept = ~labels.among([""])
    sentence = batch.sentence_of[start[kept]]
    origin = batch.offsets[sentence]
    places = np.stack([sentence, start[kept] - origin, end[kept] - origin]).tolist()
    return list(zip(*places, labels[kept].to_list(), strict=True))


def of_spans(gold: Iterable[Labelled], predicted: Iterable[Labelled]) -> Outcomes:
    """Matches spans as multisets, as the CoNLL-2001 scorer does.

    A miss and a false alarm over the same span make one outcome, which counts as both.
    """
    wanted, found = Counter(gold), Counter(predicted)
    rows = [(*item, item[3]) for item in (wanted & found).elements()]
    unmatched: dict[tuple[int, int, int], list[str]] = defaultdict(list)
    for item in (found - wanted).elements():
        unmatched[item[:3]].append(item[3])
    for item in (wanted - found).elements():
        rows.append((*item, unmatched[item[:3]].pop() if unmatched[item[:3]] else ""))
    rows += [(*span, "", label) for span, labels in unmatched.items() for label in labels]
    rows.sort()
    sentence, start, end = (np.array([row[at] for row in rows], np.int64) for at in range(3))
    gold_labels, predicted_labels = (Symbols.of([str(row[at]) for row in rows]) for at in (3, 4))
    return Outcomes(sentence, start, end, gold_labels, predicted_labels, None)
