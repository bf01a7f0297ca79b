"""Reporting the rejects in a DataFrame that has their `file`, `line` and `reason`."""

from pyspark.sql import DataFrame

from clausefunc.reading.blocks import Reject
from clausefunc.warehouse.tally import REJECTS_LISTED, report_rejects


def first(rejects: DataFrame, count: int = REJECTS_LISTED) -> list[Reject]:
    rows = rejects.select("file", "line", "reason").orderBy("file", "line").take(count)
    return [Reject(*row) for row in rows]


def report(rejects: DataFrame, total: int) -> None:
    report_rejects(first(rejects), total)
