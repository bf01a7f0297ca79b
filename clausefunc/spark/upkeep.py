"""Compacting a warehouse's tables, and deleting files that no reader can still need."""

from pyspark.sql import SparkSession

from clausefunc.errors import UsageError
from clausefunc.spark.progress import showing
from clausefunc.spark.runs import recorded
from clausefunc.spark.warehouse import Warehouse
from clausefunc.warehouse.tables import TABLES

SAFE_DAYS = 7
# A changed document costs a rewrite of its file, so files stay well below Delta's 1 GiB.
_FILE_BYTES = 128 << 20
_MAX_FILE_SIZE = "spark.databricks.delta.optimize.maxFileSize"


def compact(spark: SparkSession, location: str, retain_days: int) -> None:
    if retain_days < SAFE_DAYS:
        raise UsageError(f"keep at least {SAFE_DAYS} days: running queries may read the old files")
    warehouse = Warehouse(spark, location).require()
    if spark.conf.get(_MAX_FILE_SIZE, None) is None:
        spark.conf.set(_MAX_FILE_SIZE, _FILE_BYTES)
    with recorded(warehouse, "compact", {"retain_days": retain_days}):
        for table in filter(warehouse.has, TABLES):
            with showing(spark, f"compacting {table}"):
                warehouse.delta(table).optimize().executeCompaction()
                warehouse.delta(table).vacuum(24 * retain_days)
