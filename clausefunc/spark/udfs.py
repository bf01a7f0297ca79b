"""A UDF from Arrow arrays to Arrow arrays, on every supported Spark."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_type

Arrays = Iterator[pa.Array]


def array_udf(function: Callable[[Arrays], Arrays], returns: pa.DataType) -> Any:
    """The function gives as many rows as it got, in arrays of any length."""

    def on_arrays(batches: Iterator[pa.Array]) -> Iterator[pa.Array]:
        return function(batches)

    def on_series(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
        for result in function(map(pa.array, batches)):
            yield _ReadySeries(pd.arrays.ArrowExtensionArray(result))

    if hasattr(F, "arrow_udf"):  # from Spark 4.1 on
        return F.arrow_udf(on_arrays, from_arrow_type(returns))
    return F.pandas_udf(on_series, from_arrow_type(returns))  # type: ignore[attr-defined]


class _ReadySeries(pd.Series):  # type: ignore[misc]
    """Holds Arrow data of the declared type.

    Spark 3.5 and 4.0 `apply` a converter to every nested result, which takes it apart into Python
    objects only to build it again. That would take about as long as the tagging.
    """

    def apply(self, *_: Any, **__: Any) -> "_ReadySeries":
        return self
