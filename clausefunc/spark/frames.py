"""Between DataFrames and the driver's own rows, by calls that every supported Spark has."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from clausefunc.spark.session import temporarily

# Above the threshold of 0, rows stay in Arrow and out of the plan, which Spark copies and prints.
_THROUGH_ARROW = {
    "spark.sql.execution.arrow.pyspark.enabled": "true",
    "spark.sql.execution.arrow.localRelationThreshold": "0",
}


def local_frame(
    spark: SparkSession, rows: Sequence[Mapping[str, Any]], schema: pa.Schema
) -> DataFrame:
    """Through pandas and Arrow, so that Spark starts no Python worker for it."""
    import pandas as pd  # slow to import, and a query seldom needs it

    columns = from_arrow_schema(schema)
    if not rows:
        nulls = (F.lit(None).cast(field.dataType).alias(field.name) for field in columns)
        return spark.range(0, numPartitions=1).select(*nulls)
    values = {
        name: pd.Series([row.get(name) for row in rows], dtype=object) for name in schema.names
    }
    with temporarily(spark, _THROUGH_ARROW):
        return spark.createDataFrame(pd.DataFrame(values), columns)


def collect(rows: DataFrame) -> Iterable[tuple[Any, ...]]:
    """Plain tuples. From Spark 4 on they come through Arrow, which is several times as fast."""
    if not hasattr(rows, "toArrow"):
        return rows.collect()
    return zip(*(column.to_pylist() for column in rows.toArrow().columns), strict=True)
