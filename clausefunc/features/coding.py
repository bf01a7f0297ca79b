"""Named features as the matrix of codes that a learner takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clausefunc.arrays import Ints
from clausefunc.symbols import Symbols

Features = Mapping[str, Symbols]


@dataclass(frozen=True)
class Coding:
    """The values that each feature had in training. Any other value gets -1."""

    values: Mapping[str, Sequence[str]]

    @classmethod
    def of(cls, features: Features) -> "Coding":
        return cls({name: column.distinct().names for name, column in features.items()})

    @cached_property
    def _codes(self) -> dict[str, dict[str, int]]:
        return {
            name: {value: code for code, value in enumerate(values)}
            for name, values in self.values.items()
        }

    def encode(self, features: Features) -> Ints:
        return np.stack([features[name].encode(codes) for name, codes in self._codes.items()], 1)
