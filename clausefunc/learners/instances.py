"""Instances are rows of category codes. Both papers' learners keep each distinct row once."""

import numpy as np

from clausefunc.arrays import Ints


def distinct_rows(rows: Ints) -> tuple[Ints, Ints]:
    """The distinct rows in sorted order, and each row's place among them. Codes start at -1."""
    key, bound = np.zeros(len(rows), np.int64), 1
    for column, size in zip(rows.T, (rows.max(axis=0, initial=0) + 2).tolist(), strict=True):
        if bound * size >= 1 << 62:
            key, bound = np.unique(key, return_inverse=True)[1], len(rows)
        key, bound = key * size + column + 1, bound * size
    distinct, place = np.unique(key, return_inverse=True)
    example = np.empty(len(distinct), np.int64)
    example[place] = np.arange(len(rows))
    return rows[example], place


def count_classes(rows: Ints, classes: Ints, n_classes: int) -> tuple[Ints, Ints]:
    """The distinct rows, and how often each has each class."""
    distinct, place = distinct_rows(rows)
    counts = np.bincount(place * n_classes + classes, minlength=len(distinct) * n_classes)
    return distinct, counts.reshape(-1, n_classes)
