import json

import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from clausefunc.writing.json_lines import to_json

LEAVES = {
    pa.string(): st.text(st.sampled_from('a"\\\n\x00\x1f\x7fé😀')),
    pa.int32(): st.integers(-(2**31), 2**31 - 1),
    pa.int64(): st.integers(-(2**63) + 1, 2**63 - 1),
    pa.float64(): st.sampled_from([0.5, -0.125, 0.001]),
    pa.bool_(): st.booleans(),
}
TYPES = st.recursive(
    st.sampled_from(list(LEAVES)),
    lambda inner: (
        inner.map(pa.list_)
        | st.dictionaries(st.sampled_from(["a", 'b"', "C/S"]), inner, min_size=1).map(pa.struct)
    ),
    max_leaves=6,
)


def values_of(kind):
    if pa.types.is_list(kind):
        present = st.lists(values_of(kind.value_type), max_size=3)
    elif pa.types.is_struct(kind):
        present = st.fixed_dictionaries({field.name: values_of(field.type) for field in kind})
    else:
        present = LEAVES[kind]
    return present | st.none()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TYPES, st.integers(0, 2), st.data())
def test_any_column_is_written_as_the_standard_library_writes_it(kind, skipped, data):
    values = data.draw(st.lists(values_of(kind), min_size=skipped, max_size=10))
    column = pa.array(values, kind)[skipped:]
    compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
    assert to_json(column).to_pylist() == list(map(compact.encode, column.to_pylist()))


def test_a_null_may_hide_bytes():
    valid, offsets = np.packbits([0, 1], bitorder="little"), np.array([0, 3, 5], np.int32)
    strings = pa.Array.from_buffers(
        pa.string(), 2, [*map(pa.py_buffer, (valid, offsets, b"oldok"))]
    )
    assert to_json(strings).to_pylist() == ["null", '"ok"']
