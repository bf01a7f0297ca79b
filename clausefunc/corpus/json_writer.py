"""Arrow rows as JSON, a column at a time, which is many times faster than a row at a time."""

import json
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clausefunc.arrays import string_buffers


def to_json(values: pa.Array) -> pa.StringArray:
    quote, text = _encode(values)
    return pc.binary_join_element_wise(quote, text, quote, "") if quote else text


def _encode(values: pa.Array) -> tuple[str, pa.StringArray]:
    """The values as JSON, except for the quotation mark that the caller must put around each."""
    kind, quote = values.type, ""
    if pa.types.is_dictionary(kind):
        text = to_json(values.dictionary).take(values.indices)
    elif pa.types.is_string(kind):
        quote, text = '"', _escape(values)
    elif pa.types.is_list(kind):
        items = pa.ListArray.from_arrays(values.offsets, to_json(values.values))
        text = pc.binary_join_element_wise("[", pc.binary_join(items, ","), "]", "")
    elif pa.types.is_struct(kind):
        parts: list[str | pa.Array] = []
        before = "{"
        for field, column in zip(kind, values.flatten(), strict=True):
            inner_quote, inner = _encode(column)
            parts += [f"{before}{json.dumps(field.name)}:{inner_quote}", inner]
            before = inner_quote + ","
        text = pc.binary_join_element_wise(*parts, before[:-1] + "}", "")
    else:
        text = values.cast(pa.string())
    if not values.null_count:
        return quote, text
    quoted = pc.binary_join_element_wise(quote, text, quote, "") if quote else text
    return "", pc.if_else(values.is_valid(), quoted, "null")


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
