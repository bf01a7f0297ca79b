"""Arrow rows as JSON, a column at a time, which is many times faster than a row at a time."""

import json
from functools import reduce
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clausefunc.arrow import lists, string_buffers

_ROWS_AT_ONCE = 2000  # more would take fresh memory from the system for every intermediate result


class _Encoded(NamedTuple):
    """Values without the marks around each. Whoever joins them adds those, which saves a copy."""

    opening: str
    parts: list[str | pa.Array]
    closing: str

    def joined(self, end: str = "") -> pa.StringArray:
        if not (self.opening or end):
            return self.parts[0]
        return pc.binary_join_element_wise(self.opening, *self.parts, self.closing + end, "")


def to_json_lines(rows: pa.StructArray) -> list[pa.StringArray]:
    starts = range(0, len(rows), _ROWS_AT_ONCE)
    return [_encode(rows.slice(start, _ROWS_AT_ONCE)).joined("\n") for start in starts]


def encode(rows: pa.RecordBatch) -> list[pa.StringArray]:
    return to_json_lines(rows.to_struct_array())


def to_json(values: pa.Array) -> pa.StringArray:
    return _encode(values).joined()


def _encode(values: pa.Array) -> _Encoded:
    kind = values.type
    if pa.types.is_string(kind):
        encoded = _Encoded('"', [_escape(values)], '"')
    elif pa.types.is_list(kind):
        offsets = values.offsets.to_numpy()
        items = lists(offsets - offsets[0], _encode(values.flatten()).joined())
        encoded = _Encoded("[", [pc.binary_join(items, ",")], "]")
    elif pa.types.is_struct(kind):
        parts, before = [], ""
        for field, column in zip(kind, values.flatten(), strict=True):
            opening, inner, closing = _encode(column)
            parts += [f"{before}{json.dumps(field.name)}:{opening}", *inner]
            before = closing + ","
        encoded = _Encoded("{", parts, before[:-1] + "}")
    else:
        return _Encoded("", [values.cast(pa.string()).fill_null("null")], "")
    if not values.null_count:
        return encoded
    return _Encoded("", [pc.if_else(values.is_valid(), encoded.joined(), "null")], "")


def _escape(strings: pa.StringArray) -> pa.StringArray:
    data, _ = string_buffers(strings)
    special = data[(data < 0x20) | (data == ord('"')) | (data == ord("\\"))]
    # The backslash comes first, so that the other escapes are not escaped again.
    present = [chr(byte) for byte in np.flatnonzero(np.bincount(special))[::-1]]
    return reduce(
        lambda text, char: pc.replace_substring(text, char, json.dumps(char)[1:-1]),
        present,
        strings,
    )
