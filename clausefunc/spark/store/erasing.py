"""Forgetting documents, and letting them back in."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import fields, replace
from logging import getLogger

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from clausefunc.errors import ClausefuncError, UsageError
from clausefunc.spark.store import ledger
from clausefunc.spark.store.purging import purge
from clausefunc.spark.store.runs import recorded
from clausefunc.spark.store.warehouse import Warehouse
from clausefunc.warehouse.state import Forgotten, State

_log = getLogger(__name__)


def forget(
    spark: SparkSession,
    doc_ids: str | Sequence[str],
    warehouse: str | os.PathLike[str],
    *,
    undo: bool = False,
) -> None:
    """Erases documents from every file of a warehouse, and keeps them out of later nights.

    The tables lose their earlier versions. With `undo`, the next night tags the documents again.
    """
    wanted = list(dict.fromkeys([doc_ids] if isinstance(doc_ids, str) else doc_ids))
    if not wanted:
        raise UsageError("give the doc_id of each document to forget")
    opened = Warehouse(spark, os.fspath(warehouse)).require()
    with recorded(opened, "forget", {"documents": len(wanted), "undo": undo}) as run:
        state = opened.state() or State()
        if undo:
            _let_back_in(opened, state, wanted)
            _log.info("the next night will tag %s documents again", f"{len(wanted):,}")
            return
        forgotten = tuple(dict.fromkeys([*state.forgotten, *_look_up(opened, state, wanted)]))
        state = replace(state, forgotten=forgotten, erasing=tuple(wanted))
        opened.save_state(state)
        purge(opened, state)
        run.row.update(removed=len(wanted))
        _log.info("forgot %s documents", f"{len(wanted):,}")


def _look_up(warehouse: Warehouse, state: State, doc_ids: Sequence[str]) -> list[Forgotten]:
    """A mistyped id must not pass for an erased one."""
    columns = [field.name for field in fields(Forgotten)]
    found: dict[str, Forgotten] = {}

    def missing() -> list[str]:
        known = {*found, *(each.doc_id for each in state.forgotten)}
        return [doc_id for doc_id in doc_ids if doc_id not in known]

    def search(rows: DataFrame, ids: Sequence[str]) -> None:
        keys = warehouse.frame("documents", [{"doc_id": doc_id} for doc_id in ids], "doc_id")
        for row in rows.join(F.broadcast(keys), "doc_id", "left_semi").distinct().collect():
            found[row.doc_id] = Forgotten(**row.asDict())

    search(warehouse.read("documents").select(*columns), doc_ids)
    if missing():
        search(warehouse.read("rejects").select("doc_id", F.col("file").alias("source")), missing())
    if missing() and warehouse.has("sentences"):
        search(_in_replaced_files(warehouse), missing())
    if missing():
        raise ClausefuncError(
            f"no document has the id {missing()[0]!r}, so nothing was erased; the column doc_id "
            "of the table `documents` has the ids"
        )
    return list(found.values())


def _in_replaced_files(warehouse: Warehouse) -> DataFrame:
    """A document that a night removed lives on in the files of earlier versions."""
    folder = re.sub(r"[][{}*?\\]", r"\\\g<0>", warehouse.uri("sentences"))
    reader = warehouse.spark.read.schema("doc_id STRING, source STRING")
    return reader.option("ignoreCorruptFiles", "true").parquet(f"{folder}/*.parquet")


def _let_back_in(warehouse: Warehouse, state: State, doc_ids: Collection[str]) -> None:
    if unknown := set(doc_ids) - {each.doc_id for each in state.forgotten}:
        raise ClausefuncError(
            f"{min(unknown)!r} was not forgotten; clausefunc.json in the warehouse lists what was"
        )
    sources = {each.source for each in state.forgotten if each.doc_id in doc_ids}
    entries = ledger.read_ledger(warehouse)
    reopened = [
        entry._replace(stamp=None) if entry.source in sources else entry for entry in entries
    ]
    ledger.save_ledger(warehouse, reopened)
    staying_out = tuple(each for each in state.forgotten if each.doc_id not in doc_ids)
    warehouse.save_state(replace(state, forgotten=staying_out))
