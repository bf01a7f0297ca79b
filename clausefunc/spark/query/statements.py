"""Running a user's query over a warehouse."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pyspark.sql import SparkSession

from clausefunc.spark import functions
from clausefunc.spark.pinning import stored_pipeline
from clausefunc.spark.query import views
from clausefunc.spark.warehouse import Warehouse
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.warehouse.tables import TABLES


def run_query(
    spark: SparkSession, query: str, warehouses: Mapping[str, str]
) -> tuple[Sequence[str], Iterator[Sequence[Any]]]:
    """The column names and the rows.

    `warehouses` are by the prefix of their names. The main one has none, and lends its models to
    the SQL functions.
    """
    words = set(re.findall(r"\w+", query.lower()))
    opened = {prefix: Warehouse(spark, folder).require() for prefix, folder in warehouses.items()}
    for prefix, warehouse in opened.items():
        names = [
            n for n in (*TABLES, *views.VIEWS) if "show" in words or prefix.lower() + n in words
        ]
        views.register(warehouse, names, prefix)
    if used := words.intersection(functions.FUNCTIONS):
        functions.register(spark, stored_pipeline(opened[""]) if "" in opened else Pipeline(), used)
    result = spark.sql(query)
    return result.columns, result.toLocalIterator(prefetchPartitions=True)
