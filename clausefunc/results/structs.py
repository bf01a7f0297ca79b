"""From arrays to the structs of a row."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from clausefunc.arrays import Ints
from clausefunc.arrow import from_numpy
from clausefunc.syntax.batch import Batch

Columns = Mapping[str, pa.Array | np.ndarray]


def token_span(batch: Batch, start: Ints, end: Ints) -> Columns:
    origin = batch.offsets[batch.sentence_of[start]]
    return {"token_start": start - origin, "token_end": end - origin}


def index_from(values: Ints, origin: Ints | int) -> pa.Array:
    return from_numpy(values - origin, pa.int32(), valid=values >= 0)


def struct_of(kind: pa.StructType, columns: Columns) -> pa.StructArray:
    """Fields that are not among the columns are null."""
    fields, size = list(kind), len(next(iter(columns.values())))
    arrays = []
    for field in fields:
        column = columns[field.name] if field.name in columns else pa.nulls(size, field.type)
        arrays.append(from_numpy(column, field.type) if isinstance(column, np.ndarray) else column)
    return pa.StructArray.from_arrays(arrays, fields=fields)
