"""Strings as codes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray

from clausefunc.arrays import Ints, Mask
from clausefunc.arrow import factorise, string_buffers, substrings


@dataclass(frozen=True)
class Symbols:
    """A column of strings as codes into `names`, so that Python runs once per distinct string.

    The empty name stands for a missing value. A name may be listed twice; `distinct` merges them.
    """

    codes: Ints
    names: Sequence[str]

    @classmethod
    def of(cls, strings: pa.Array | Sequence[str]) -> "Symbols":
        array = strings if isinstance(strings, pa.Array) else pa.array(strings, pa.string())
        names, codes = factorise(array)
        return cls(codes, names)

    @classmethod
    def missing(cls, size: int) -> "Symbols":
        return cls(np.zeros(size, np.int64), [""])

    @classmethod
    def concat(cls, parts: Iterable["Symbols"]) -> "Symbols":
        codes: list[Ints] = []
        names: list[str] = []
        for part in parts:
            codes.append(part.codes + len(names))
            names.extend(part.names)
        return cls(np.concatenate(codes), names)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, index: Ints | Mask | slice) -> "Symbols":
        return Symbols(self.codes[index], self.names)

    def rename(self, function: Callable[[str], str]) -> "Symbols":
        return Symbols(self.codes, list(map(function, self.names)))

    def lookup(self, function: Callable[[str], Any], dtype: DTypeLike = np.int64) -> NDArray[Any]:
        """`function` of every value, as an array."""
        return np.array(list(map(function, self.names or [""])), dtype)[self.codes]

    def among(self, names: Iterable[str]) -> Mask:
        return self.lookup(frozenset(names).__contains__, np.bool_)

    def encode(self, index: Mapping[str, int], unknown: int = -1) -> Ints:
        return self.lookup(lambda name: index.get(name, unknown))

    def replace(self, where: Mask, other: "Symbols") -> "Symbols":
        codes = np.where(where, other.codes + len(self.names), self.codes)
        return Symbols(codes, [*self.names, *other.names])

    def in_use(self) -> "Symbols":
        """The same values without the names that none of them has."""
        is_used = np.zeros(len(self.names), np.bool_)
        is_used[self.codes] = True
        names = list(compress(self.names, is_used.tolist()))
        return Symbols(is_used.cumsum()[self.codes] - 1, names)

    def distinct(self) -> "Symbols":
        """The same values over the sorted names in use, however they were batched before."""
        used = self.in_use()
        names = sorted(set(used.names))
        return Symbols(used.encode({name: code for code, name in enumerate(names)}), names)

    def strings(self, groups: Ints | None = None, valid: Mask | None = None) -> pa.StringArray:
        """One for each value or, with `groups` as offsets, for each run of values."""
        data, bounds = string_buffers(pa.array(self.names, pa.string()))
        return substrings(data, bounds[self.codes], bounds[1:][self.codes], groups, valid)

    def to_list(self) -> list[str]:
        return [self.names[code] for code in self.codes.tolist()]
