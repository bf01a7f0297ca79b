"""Flat arrays with offsets, the shape that all nested data here takes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]


def offsets_of(sizes: Sequence[int] | NDArray[Any]) -> Ints:
    """[2, 0, 3] -> [0, 2, 2, 5]"""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    offsets[1:] = sizes
    return offsets.cumsum()


def owners(offsets: Ints) -> Ints:
    """[0, 2, 2, 5] -> [0, 0, 2, 2, 2]"""
    return np.arange(len(offsets) - 1).repeat(offsets[1:] - offsets[:-1])


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """[10, 20], [2, 3] -> [10, 11, 20, 21, 22]"""
    offsets = offsets_of(sizes)
    return (starts - offsets[:-1]).repeat(sizes) + np.arange(offsets[-1])


def utf8(text: str) -> Bytes:
    return np.frombuffer(bytearray(text, "utf-8"), np.uint8)
