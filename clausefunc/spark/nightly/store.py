"""A warehouse's Delta tables, as a night sees them."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clausefunc.reading.blocks import ReadOptions
from clausefunc.spark.frames import local_frame
from clausefunc.spark.nightly.comparison import SparkComparison
from clausefunc.spark.nightly.scan import scan_sources
from clausefunc.spark.nightly.tagging import TASK_BYTES, Tagging
from clausefunc.spark.progress import showing
from clausefunc.spark.sources import parallelism
from clausefunc.spark.store import ledger, recovery
from clausefunc.spark.store.migrations import as_migrated
from clausefunc.spark.store.updating import bring_up_to_date
from clausefunc.spark.store.warehouse import Warehouse
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.warehouse.identity import Source
from clausefunc.warehouse.ledger import Entry
from clausefunc.warehouse.state import State

_TASKS_IN_A_SLICE = 6  # for each core
_NAMES = pa.schema([("source", pa.string()), ("tonight", pa.string())])


class DeltaStore:
    def __init__(
        self,
        warehouse: Warehouse,
        pipeline: Pipeline,
        generation: int,
        run_id: str,
        cleanup: ExitStack,
    ) -> None:
        self._warehouse, self._pipeline, self._cleanup = warehouse, pipeline, cleanup
        self._generation, self._run_id = generation, run_id
        self.slice_bytes = parallelism(warehouse.spark) * _TASKS_IN_A_SLICE * TASK_BYTES

    def ledger(self) -> list[Entry]:
        return ledger.read_ledger(self._warehouse)

    def compare(
        self, sources: Sequence[Source], vanished: Sequence[Entry], options: ReadOptions
    ) -> SparkComparison:
        warehouse, options = self._warehouse, self._pipeline.reading(options)
        tagging = Tagging(warehouse, self._pipeline, options, self._generation, self._run_id)
        with showing(warehouse.spark, f"reading new or changed sources ({len(sources):,})"):
            scanned = self._keep(scan_sources(warehouse.spark, sources, options, warehouse.storage))
            return SparkComparison(scanned, self._stored(sources, vanished), tagging, self._keep)

    def _stored(self, sources: Sequence[Source], vanished: Sequence[Entry]) -> DataFrame:
        """The documents of these sources, each with the name that its source has `tonight`."""
        names = [
            {"source": entry.source, "tonight": source.name}
            for source in sources
            for entry in (source.entry, *source.replaces)
        ]
        names += [{"source": entry.source, "tonight": entry.source} for entry in vanished]
        wanted = F.broadcast(local_frame(self._warehouse.spark, names, _NAMES))
        documents = as_migrated(self._warehouse, "documents")
        if ledger.was_interrupted(self._warehouse):
            documents = recovery.checked(documents, self._warehouse.read("sentences"))
        return documents.join(wanted, "source", "inner")

    def begin(self, state: State, entries: Sequence[Entry]) -> None:
        warehouse = self._warehouse
        stored = bring_up_to_date(warehouse)
        if (state.chosen, state.defaults) != (stored.chosen, stored.defaults):
            warehouse.keep_models(self._pipeline.models, self._run_id)
        if entries:
            ledger.note_unfinished(warehouse, entries)
        state = replace(
            stored,
            generation=state.generation,
            chosen=state.chosen,
            defaults=state.defaults,
            keep_tags=state.keep_tags,
            forgotten=state.forgotten,
        )
        if state != stored:
            warehouse.save_state(state)

    def finish(self, entries: Sequence[Entry]) -> None:
        if not self._warehouse.has("rejects"):  # other readers should find an empty table, not none
            self._warehouse.append("rejects", self._warehouse.frame("rejects", []))
        ledger.save_ledger(self._warehouse, entries)

    def _keep(self, rows: DataFrame) -> DataFrame:
        self._cleanup.callback(rows.unpersist)
        return rows.persist(StorageLevel.DISK_ONLY)
