"""Arrow rows as JSON, written in one pass by a kernel.

A type becomes a list of *steps*, one for each value and each closing bracket of a row. A list runs
its item's steps once for each item. So every column is read from its start to its end, and a step
need only remember how far it has come.
"""

import json
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from clausefunc.arrays import Bytes, Ints, Mask, offsets_of, utf8
from clausefunc.arrow import string_buffers
from clausefunc.kernels import kernel

_ROWS_AT_ONCE = 4000  # more gain nothing, and take memory

# What a step writes, and what its number for each value is.
_INTEGER = 0  # the value
_STRING = 1  # its size in bytes
_VERBATIM = 2  # likewise; for what Arrow spells, such as 0.5 and true
_OPEN_STRUCT = 3  # 0
_OPEN_LIST = 4  # its length
_CLOSE_STRUCT, _CLOSE_LIST = 5, 6  # these have no numbers
_NULL = np.iinfo(np.int64).min  # the number of any null

_STEP = np.dtype(
    [
        ("kind", np.int64),
        ("key_start", np.int64),  # in the bytes, of what comes before the value: ,"name":
        ("key_end", np.int64),
        ("partner", np.int64),  # the step of the other bracket; itself for a plain value
        ("next_number", np.int64),
        ("next_byte", np.int64),
        ("items_left", np.int64),
    ]
)
_ESCAPES = [json.dumps(chr(byte))[1:-1] for byte in range(ord("\\") + 1)]
_ESCAPE_BYTES, _ESCAPE_OFFSETS = utf8("".join(_ESCAPES)), offsets_of([*map(len, _ESCAPES)])
_NULL_BYTES = utf8("null")
_QUOTE, _BACKSLASH, _SPACE, _COMMA, _MINUS, _ZERO, _NEWLINE = b'"\\ ,-0\n'
_BRACKETS = utf8("   {[}]")  # by kind
_LONGEST_INTEGER = 20


def encode(rows: pa.RecordBatch) -> list[pa.LargeStringArray]:
    return to_json_lines(rows.to_struct_array())


def to_json_lines(rows: pa.StructArray) -> list[pa.LargeStringArray]:
    starts = range(0, len(rows), _ROWS_AT_ONCE)
    return [to_json(rows.slice(start, _ROWS_AT_ONCE), as_lines=True) for start in starts]


def to_json(values: pa.Array, *, as_lines: bool = False) -> pa.LargeStringArray:
    plan = _Plan()
    plan.add(values, key="")
    steps, numbers = np.array(plan.steps, _STEP), np.concatenate(plan.numbers, dtype=np.int64)
    data = np.concatenate(plan.data)
    # A control character takes up to six bytes, and another character up to two.
    room = plan.room + 2 * len(data) + 4 * np.count_nonzero(data < _SPACE) + len(values)
    written, offsets = np.empty(room, np.uint8), np.zeros(len(values) + 1, np.int64)
    _write_values(steps, numbers, data, as_lines, written, offsets)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(written)]
    return pa.Array.from_buffers(pa.large_string(), len(values), buffers)


class _Plan:
    """The steps of some columns, with the numbers and bytes that they read."""

    def __init__(self) -> None:
        self.steps: list[tuple[int, ...]] = []
        self.numbers: list[NDArray[Any]] = []
        self.data: list[Bytes] = []
        self.room = 0  # enough for all that is written, but for the insides of strings
        self._numbers = self._bytes = 0

    def add(self, values: pa.Array, key: str) -> None:
        kind, numbers, data = _read(values)
        if values.null_count:
            numbers = np.where(_is_valid(values), numbers.astype(np.int64), _NULL)
        key_bytes, first = utf8(key), len(self.steps)
        key_end = self._bytes + len(key_bytes)
        cursors = (self._numbers, key_end, 0)
        self.steps.append((kind, self._bytes, key_end, first, *cursors))
        self.numbers.append(numbers)
        self.data += [key_bytes, data]
        self._numbers, self._bytes = self._numbers + len(numbers), key_end + len(data)
        self.room += len(values) * (len(key_bytes) + _LONGEST_INTEGER + len(","))
        if kind == _OPEN_LIST:
            self.add(values.flatten(), key="")
            self._close(_CLOSE_LIST, first)
        elif kind == _OPEN_STRUCT:
            present = values.drop_null() if values.null_count else values
            for place, (field, column) in enumerate(
                zip(values.type, present.flatten(), strict=True)
            ):
                self.add(column, key=f"{',' if place else ''}{json.dumps(field.name)}:")
            self._close(_CLOSE_STRUCT, first)

    def _close(self, kind: int, opening: int) -> None:
        before = self.steps[opening]
        self.steps[opening] = (*before[:3], len(self.steps), *before[4:])
        self.steps.append((kind, 0, 0, opening, 0, 0, 0))


def _read(values: pa.Array) -> tuple[int, NDArray[Any], Bytes]:
    """A column's kind of step, its numbers and its bytes. A null's number may be anything."""
    kind, no_bytes = values.type, np.empty(0, np.uint8)
    if pa.types.is_struct(kind):
        return _OPEN_STRUCT, np.zeros(len(values), np.int64), no_bytes
    if pa.types.is_list(kind):
        return _OPEN_LIST, np.diff(values.offsets.to_numpy()), no_bytes
    if pa.types.is_signed_integer(kind):
        numbers = np.frombuffer(
            values.buffers()[1] or b"", f"i{kind.byte_width}", values.offset + len(values)
        )
        return _INTEGER, numbers[values.offset :], no_bytes
    is_string = pa.types.is_string(kind)
    strings = values if is_string else values.cast(pa.string())
    data, bounds = string_buffers(strings)
    sizes = np.diff(bounds)
    if strings.null_count and sizes[~_is_valid(strings)].any():  # Arrow lets a null have bytes
        data, _ = string_buffers(strings.drop_null())
    return _STRING if is_string else _VERBATIM, sizes, data


def _is_valid(values: pa.Array) -> Mask:
    bits = np.unpackbits(np.frombuffer(values.buffers()[0], np.uint8), bitorder="little")
    return bits[values.offset : values.offset + len(values)].view(np.bool_)


@kernel
def _write_values(
    steps: NDArray[Any], numbers: Ints, data: Bytes, as_lines: bool, out: Bytes, offsets: Ints
) -> None:
    at = 0
    for value in range(1, len(offsets)):
        place = 0
        while place < len(steps):
            step = steps[place]
            place += 1
            if step.kind == _CLOSE_LIST and steps[step.partner].items_left > 1:
                steps[step.partner].items_left -= 1
                out[at], at, place = _COMMA, at + 1, step.partner + 1
                continue
            if step.kind >= _CLOSE_STRUCT:
                out[at], at = _BRACKETS[step.kind], at + 1
                continue
            at = _copy(data, step.key_start, step.key_end, out, at)
            number = numbers[step.next_number]
            step.next_number += 1
            if number == _NULL:
                at, place = _copy(_NULL_BYTES, 0, 4, out, at), step.partner + 1
            elif step.kind == _INTEGER:
                at = _write_integer(number, out, at)
            elif step.kind >= _OPEN_STRUCT:
                out[at], at, step.items_left = _BRACKETS[step.kind], at + 1, number
                if step.kind == _OPEN_LIST and number == 0:
                    place = step.partner
            else:
                start = step.next_byte
                step.next_byte += number
                if step.kind == _STRING:
                    at = _write_string(data, start, start + number, out, at)
                else:
                    at = _copy(data, start, start + number, out, at)
        if as_lines:
            out[at], at = _NEWLINE, at + 1
        offsets[value] = at


@kernel
def _copy(data: Bytes, start: int, end: int, out: Bytes, at: int) -> int:
    for index in range(end - start):  # unsigned indices spare the test for negative ones
        out[np.uint64(at + index)] = data[np.uint64(start + index)]
    return at + end - start


@kernel
def _write_integer(number: int, out: Bytes, at: int) -> int:
    if number < 0:
        out[at], at, number = _MINUS, at + 1, -number
    digits, rest = 1, number
    while rest >= 10:
        digits, rest = digits + 1, rest // 10
    for place in range(at + digits - 1, at - 1, -1):
        out[place], number = _ZERO + number % 10, number // 10
    return at + digits


@kernel
def _write_string(data: Bytes, start: int, end: int, out: Bytes, at: int) -> int:
    out[at], at = _QUOTE, at + 1
    for index in range(start, end):
        byte = data[np.uint64(index)]
        if byte < _SPACE or byte == _QUOTE or byte == _BACKSLASH:  # noqa: SIM109
            at = _copy(_ESCAPE_BYTES, _ESCAPE_OFFSETS[byte], _ESCAPE_OFFSETS[byte + 1], out, at)
        else:
            out[np.uint64(at)], at = byte, at + 1
    out[at] = _QUOTE
    return at + 1
