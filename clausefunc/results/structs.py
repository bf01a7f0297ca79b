"""From arrays to the structs of a row."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from clausefunc.arrays import Ints, owners
from clausefunc.arrow import from_numpy, lists
from clausefunc.syntax.batch import Batch

Columns = Mapping[str, pa.Array | np.ndarray]


def token_span(batch: Batch, start: Ints, end: Ints) -> Columns:
    origin = batch.offsets[batch.sentence_of[start]]
    return {"token_start": start - origin, "token_end": end - origin}


def index_from(values: Ints, origin: Ints | int) -> pa.Array:
    return from_numpy(values - origin, pa.int32(), valid=values >= 0)


def struct_of(kind: pa.StructType, columns: Columns) -> pa.StructArray:
    """A field that is not among the columns is null. A column that is no field is a mistake."""
    fields, size = list(kind), len(next(iter(columns.values())))
    if unknown := columns.keys() - {field.name for field in fields}:
        raise KeyError(f"results/columns.py defines no column {', '.join(sorted(unknown))}")
    arrays = []
    for field in fields:
        column = columns[field.name] if field.name in columns else pa.nulls(size, field.type)
        arrays.append(from_numpy(column, field.type) if isinstance(column, np.ndarray) else column)
    return pa.StructArray.from_arrays(arrays, fields=fields)


def numbered(items: pa.ListArray, number: str) -> pa.ListArray:
    """The same lists of structs, with each one's place in its list as the field `number`."""
    offsets, kind = items.offsets.to_numpy().astype(np.int64), items.type.value_type
    columns = dict(zip(kind.names, items.values.flatten(), strict=True))
    places = np.arange(offsets[-1]) - offsets[owners(offsets)]
    return lists(offsets, struct_of(kind, {**columns, number: places}))
