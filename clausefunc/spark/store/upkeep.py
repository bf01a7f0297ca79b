"""Compacting a warehouse's tables, and deleting files that no reader can still need."""

import re
import time
from logging import getLogger

from pyspark.sql import SparkSession

from clausefunc.errors import UsageError
from clausefunc.reading.paths import DELTA_LOG
from clausefunc.spark.progress import showing
from clausefunc.spark.session import temporarily
from clausefunc.spark.store.runs import recorded
from clausefunc.spark.store.warehouse import Warehouse
from clausefunc.warehouse.tables import TABLES

_log = getLogger(__name__)
SAFE_DAYS = 7  # also Delta's default
_LOG_DAYS = 30
_DAY = 24 * 60 * 60
# A changed document costs a rewrite of its file, so files stay well below Delta's 1 GiB.
_FILE_BYTES = 128 << 20
_MAX_FILE_SIZE = "spark.databricks.delta.optimize.maxFileSize"
_RETENTION = "delta.deletedFileRetentionDuration"
_VACUUM_FROM = "clausefunc.vacuumFrom"  # in seconds since 1970


def compact(spark: SparkSession, location: str, retain_days: int) -> None:
    if retain_days < SAFE_DAYS:
        raise UsageError(f"keep at least {SAFE_DAYS} days: running queries may read the old files")
    warehouse = Warehouse(spark, location).require()
    size = {_MAX_FILE_SIZE: spark.conf.get(_MAX_FILE_SIZE, None) or str(_FILE_BYTES)}
    with recorded(warehouse, "compact", {"retain_days": retain_days}), temporarily(spark, size):
        for table in filter(warehouse.has, TABLES):
            with showing(spark, f"compacting {table}"):
                days_to_wait = (_retain(warehouse, table, retain_days) - time.time()) / _DAY
                warehouse.change(f"OPTIMIZE {warehouse.sql_name(table)}")
                if days_to_wait > 0:
                    _log.info("keeping all its old files for %.0f more days", days_to_wait)
                else:
                    warehouse.change(f"VACUUM {warehouse.sql_name(table)}")


def _retain(warehouse: Warehouse, table: str, days: int) -> float:
    """Sets the table's own retention, which VACUUM goes by. Returns when VACUUM is safe.

    A checkpoint drops the record of when a file was replaced once that is longer ago than the
    retention. So after a rise, VACUUM would delete such files too early.
    """
    properties = warehouse.detail(table).properties
    stored = re.fullmatch(r"interval (\d+) days", properties.get(_RETENTION, ""))
    before, safe_from = (
        int(stored[1]) if stored else SAFE_DAYS,
        int(properties.get(_VACUUM_FROM, 0)),
    )
    if days == before and (stored or _RETENTION not in properties):
        return safe_from
    if warehouse.storage.exists(f"{warehouse.location}/{table}/{DELTA_LOG}/_last_checkpoint"):
        safe_from = max(safe_from, int(time.time())) + (days - before) * _DAY
    changed = {
        _RETENTION: f"interval {days} days",
        "delta.logRetentionDuration": f"interval {max(days, _LOG_DAYS)} days",
        _VACUUM_FROM: str(safe_from),
    }
    warehouse.set_properties(table, changed)
    return safe_from
