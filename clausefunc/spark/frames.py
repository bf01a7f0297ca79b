"""DataFrames from the driver's own rows, by calls that every supported Spark has."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

_THROUGH_ARROW = "spark.sql.execution.arrow.pyspark.enabled"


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
    before = spark.conf.get(_THROUGH_ARROW)
    spark.conf.set(_THROUGH_ARROW, "true")
    try:
        return spark.createDataFrame(pd.DataFrame(values), columns)
    finally:
        spark.conf.set(_THROUGH_ARROW, before or "false")
