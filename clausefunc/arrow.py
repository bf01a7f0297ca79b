"""Between NumPy's arrays and Arrow's, by way of their buffers.

`pa.array` and the compute functions take ten microseconds to start, and a row needs dozens of
arrays. For a batch of one sentence, that would be more than the network takes.
"""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from clausefunc.arrays import Bytes, Ints, Mask
from clausefunc.errors import ClausefuncError
from clausefunc.kernels import kernel

_DTYPES = {pa.int32().id: np.int32, pa.int64().id: np.int64, pa.float64().id: np.float64}
_MAX_STRING_BYTES = 2**31 - 1


def from_numpy(values: NDArray[Any], kind: pa.DataType, valid: Mask | None = None) -> pa.Array:
    is_mask = pa.types.is_boolean(kind)
    data = _bitmap(values) if is_mask else pa.py_buffer(values.astype(_DTYPES[kind.id]))
    return pa.Array.from_buffers(kind, len(values), [_bitmap(valid), data])


def _bitmap(mask: Mask | None) -> pa.Buffer | None:
    return None if mask is None else pa.py_buffer(np.packbits(mask, bitorder="little"))


def lists(offsets: Ints, values: pa.Array) -> pa.ListArray:
    return pa.ListArray.from_arrays(from_numpy(offsets, pa.int32()), values)


def factorise(values: Ints | pa.Array) -> tuple[list[Any], Ints]:
    """The distinct values, and each value's place among them. It hashes where np.unique sorts."""
    array = from_numpy(values, pa.int64()) if isinstance(values, np.ndarray) else values
    encoded = array.dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy().astype(np.int64)


def string_buffers(strings: pa.StringArray) -> tuple[Bytes, Ints]:
    """The bytes of an Arrow string array, and the offsets of its strings in them."""
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(strings) + 1, strings.offset * 4)
    used = np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]]
    return used.copy(), bounds.astype(np.int64) - bounds[0]


def substrings(
    data: Bytes, starts: Ints, ends: Ints, groups: Ints | None = None, valid: Mask | None = None
) -> pa.StringArray:
    """One string per byte range or, with `groups` as offsets, per run of ranges."""
    offsets, gathered = _gather(data, np.ascontiguousarray(starts), np.ascontiguousarray(ends))
    bounds = offsets if groups is None else offsets[groups]
    buffers = [_bitmap(valid), pa.py_buffer(bounds), pa.py_buffer(gathered)]
    return pa.Array.from_buffers(pa.string(), len(bounds) - 1, buffers)


@kernel
def _gather(data: Bytes, starts: Ints, ends: Ints) -> tuple[NDArray[np.int32], Bytes]:
    offsets, size = np.zeros(len(starts) + 1, np.int32), 0
    for index in range(len(starts)):
        size += ends[index] - starts[index]
        offsets[index + 1] = size
    if size > _MAX_STRING_BYTES:
        raise ClausefuncError("one batch's results pass 2 GB; is a long tree nested very deep?")
    gathered = np.empty(size, np.uint8)
    for index in range(len(starts)):
        source, target = data[starts[index] :], gathered[offsets[index] : offsets[index + 1]]
        for at in range(len(target)):
            target[at] = source[at]
    return offsets, gathered
