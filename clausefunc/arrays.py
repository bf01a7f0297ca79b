"""Flat arrays with offsets, and strings as codes: the two shapes that all data here takes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from logging import getLogger
from typing import Any, TypeVar, cast

import numba
import numpy as np
import pyarrow as pa
from numba.core import event
from numpy.typing import DTypeLike, NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _CompilationNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, compilation: event.Event) -> None:
        if compilation.data["dispatcher"].__module__.startswith("clausefunc."):
            _say_compiling()

    def on_end(self, compilation: event.Event) -> None:
        pass


@cache
def _say_compiling() -> None:
    getLogger(__name__).info("compiling for this machine; later runs start at once")


event.register("numba:compile", _CompilationNotice())


def kernel(function: _Function) -> _Function:
    """Compile a function on first use and cache it on disk. It runs without the GIL."""
    return cast(_Function, numba.njit(cache=True, nogil=True)(function))


def vector_kernel(function: _Function) -> _Function:
    """A kernel whose floating-point sums may be reordered, so that its loops become SIMD."""
    compiler = numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract", "nsz", "nnan"})
    return cast(_Function, compiler(function))


def offsets_of(sizes: Sequence[int] | NDArray[Any]) -> Ints:
    """[2, 0, 3] -> [0, 2, 2, 5]"""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def owners(offsets: Ints) -> Ints:
    """[0, 2, 2, 5] -> [0, 0, 2, 2, 2]"""
    return np.repeat(np.arange(len(offsets) - 1), offsets[1:] - offsets[:-1])


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """[10, 20], [2, 3] -> [10, 11, 20, 21, 22]"""
    offsets = offsets_of(sizes)
    return np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])


def factorise(values: Ints) -> tuple[list[int], Ints]:
    """The distinct values, and each value's place among them. It hashes where np.unique sorts."""
    encoded = pa.array(values).dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy().astype(np.int64)


def lists(offsets: Ints, values: pa.Array) -> pa.ListArray:
    return pa.ListArray.from_arrays(offsets.astype(np.int32), values)


def utf8(text: str) -> Bytes:
    return np.frombuffer(bytearray(text, "utf-8"), np.uint8)


def string_buffers(strings: pa.StringArray) -> tuple[Bytes, Ints]:
    """The bytes of an Arrow string array, and the offsets of its strings in them."""
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(strings) + 1, strings.offset * 4)
    return np.frombuffer(data or b"", np.uint8).copy(), bounds.astype(np.int64)


def substrings(data: Bytes, starts: Ints, ends: Ints, groups: Ints | None = None) -> pa.StringArray:
    """One string per byte range or, with `groups` as offsets, per run of ranges."""
    offsets = offsets_of(ends - starts)
    gathered = np.empty(offsets[-1], np.uint8)
    _gather(data, np.ascontiguousarray(starts), offsets, gathered)
    bounds = (offsets if groups is None else offsets[groups]).astype(np.int32)
    return pa.StringArray.from_buffers(
        len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(gathered)
    )


@kernel
def _gather(data: Bytes, starts: Ints, offsets: Ints, gathered: Bytes) -> None:
    for index in range(len(starts)):
        source, target = data[starts[index] :], gathered[offsets[index] : offsets[index + 1]]
        for at in range(len(target)):
            target[at] = source[at]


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
        encoded = array.dictionary_encode()
        return cls(encoded.indices.to_numpy().astype(np.int64), encoded.dictionary.to_pylist())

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
        return Symbols(self.codes, [function(name) for name in self.names])

    def lookup(self, function: Callable[[str], Any], dtype: DTypeLike = np.int64) -> NDArray[Any]:
        """`function` of every value, as an array."""
        return np.array([function(name) for name in self.names or [""]], dtype)[self.codes]

    def among(self, names: Iterable[str]) -> Mask:
        return self.lookup(frozenset(names).__contains__, np.bool_)

    def encode(self, index: Mapping[str, int], unknown: int = -1) -> Ints:
        return self.lookup(lambda name: index.get(name, unknown))

    def replace(self, where: Mask, other: "Symbols") -> "Symbols":
        codes = np.where(where, other.codes + len(self.names), self.codes)
        return Symbols(codes, [*self.names, *other.names])

    def distinct(self) -> "Symbols":
        """The same values over the sorted names in use, however they were batched before."""
        used = np.flatnonzero(np.bincount(self.codes, minlength=len(self.names)))
        names = sorted({self.names[code] for code in used.tolist()})
        return Symbols(self.encode({name: code for code, name in enumerate(names)}), names)

    def strings(self) -> pa.StringArray:
        return pa.array(self.names, pa.string()).take(self.codes)

    def strings_or_null(self) -> pa.StringArray:
        return pa.array([name or None for name in self.names], pa.string()).take(self.codes)

    def to_list(self) -> list[str]:
        return [self.names[code] for code in self.codes.tolist()]
