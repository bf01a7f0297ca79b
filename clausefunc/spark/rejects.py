"""Reporting what could not be read, and failing when that is too much."""

from collections import Counter
from collections.abc import Mapping, Set
from logging import getLogger

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clausefunc.errors import ClausefuncError
from clausefunc.reading.blocks import Reject
from clausefunc.spark.warehouse import Warehouse

_log = getLogger(__name__)
_SHOWN = 20


def report(rejects: DataFrame, total: int) -> None:
    for row in rejects.orderBy("file", "line").take(_SHOWN):
        _log.warning("%s", Reject(row.file, row.line, row.reason))
    if total > _SHOWN:
        _log.warning("... and %d more rejects", total - _SHOWN)


def check_share(share: float, limit: float) -> None:
    if share >= 1 or share > limit:
        raise ClausefuncError(
            f"{share:.0%} of the input was rejected, and the limit is {limit:.0%} (--max-rejects)"
        )


def replace(
    warehouse: Warehouse,
    rejects: DataFrame,
    files: Set[str],
    counts: Mapping[str, Counter[str]],
    run_id: str,
) -> None:
    """The table lists what is wrong now: a file that was read again loses its earlier rejects."""
    flawed = {file for file, count in counts.items() if count["rejects"]}
    if warehouse.has("rejects"):
        listed = {row.file for row in warehouse.read("rejects").select("file").distinct().collect()}
        if mended := [{"file": file} for file in listed & (files - flawed)]:
            warehouse.delete("rejects", warehouse.frame("rejects", mended, "file"))
    if flawed:
        warehouse.upsert("rejects", rejects.withColumn("run_id", F.lit(run_id)), "file")
    elif not warehouse.has("rejects"):  # so that other readers find an empty table, not none
        warehouse.append("rejects", warehouse.frame("rejects", []))
