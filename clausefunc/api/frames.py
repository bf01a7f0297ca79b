"""What differs between the tables of pandas, Polars and Arrow.

The user's own columns never leave their library, so that ids keep their types.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from clausefunc.arrays import Ints

Columns = Mapping[str, Any]
_POSITION = "row"


class Library(NamedTuple):
    names: Callable[[Any], list[Any]]  # of a table's columns
    row_labels: Callable[[Any], Columns]  # the ids of a table that has no id column
    take: Callable[[Any, Ints], Any]  # some rows of a column
    from_arrow: Callable[[pa.Table], Columns]
    table: Callable[[Columns], Any]


def _arrow() -> Library:
    return Library(
        names=lambda table: table.column_names,
        row_labels=lambda table: {_POSITION: pa.array(np.arange(len(table)))},
        take=lambda column, rows: column.take(rows),
        from_arrow=lambda table: dict(zip(table.column_names, table.columns, strict=True)),
        table=pa.table,
    )


def _pandas() -> Library:
    import pandas

    def index_levels(table: Any) -> Columns:
        names = [_POSITION] if table.index.names == [None] else table.index.to_frame().columns
        return {name: table.index.get_level_values(level) for level, name in enumerate(names)}

    nullable = {pa.int32(): pandas.Int32Dtype()}  # or `parent` and the like would hold floats
    return Library(
        names=lambda table: list(table.columns),
        row_labels=index_levels,
        take=lambda column, rows: column.array.take(rows),
        from_arrow=lambda table: dict(table.to_pandas(types_mapper=nullable.get).items()),
        table=pandas.DataFrame,
    )


def _polars() -> Library:
    import polars

    return Library(
        names=lambda table: table.columns,
        row_labels=lambda table: {_POSITION: polars.int_range(len(table), eager=True)},
        take=lambda column, rows: column.gather(rows),
        from_arrow=lambda table: polars.DataFrame(table).to_dict(),
        table=polars.DataFrame,
    )


_BY_CLASS = {
    ("pandas", "DataFrame"): _pandas,
    ("polars", "DataFrame"): _polars,
    ("pyarrow", "Table"): _arrow,
    ("pyarrow", "RecordBatch"): _arrow,
}


def library_of(table: object) -> Library | None:
    """None for what is no table. A library is imported only if the user has imported it."""
    for known in type(table).__mro__:
        if library := _BY_CLASS.get((known.__module__.partition(".")[0], known.__name__)):
            return library()
    return None
