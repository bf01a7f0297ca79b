"""The nightly job: tag what is new or changed, and leave the rest alone.

A Delta commit covers one table, so the order of commits carries the crash safety. A record of
finished work is withdrawn before the rows that it describes change, and written after them:

    withdraw `sources`, `documents`  ->  change `sentences`  ->  write `documents`, `sources`

Whatever a kill interrupts therefore looks unfinished, and the next run does it again.
"""

import hashlib
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from functools import reduce
from logging import getLogger
from typing import Any

import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame, SparkSession

from clausefunc.corpus.blocks import ReadOptions
from clausefunc.corpus.limits import MAX_REJECTED_SHARE
from clausefunc.corpus.paths import File
from clausefunc.errors import ClausefuncError
from clausefunc.spark import rejects, sources
from clausefunc.spark.changes import Changes, find_changes
from clausefunc.spark.inputs import Inputs, find_inputs
from clausefunc.spark.pinning import choose_models
from clausefunc.spark.progress import showing
from clausefunc.spark.runs import Run, recorded
from clausefunc.spark.slices import TASK_BYTES, Tagging
from clausefunc.spark.warehouse import Warehouse, local_frame
from clausefunc.taggers.pipeline import Pipeline

_log = getLogger(__name__)


@dataclass(frozen=True)
class Request:
    paths: Sequence[str] = ()
    tables: Sequence[str] = ()
    models: Sequence[str] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    source: str | None = None
    keep_tags: bool = False
    retag: bool = False
    prune: bool = False
    dry_run: bool = False
    max_rejects: float = MAX_REJECTED_SHARE
    slice_bytes: int | None = None


def tag_corpus(spark: SparkSession, location: str, request: Request) -> dict[str, int]:
    """Returns the counts that `runs` records. Too many rejects raise an error at the end."""
    warehouse = Warehouse(spark, location)
    with ExitStack() as cleanup:
        run = None
        if not request.dry_run:
            run = cleanup.enter_context(recorded(warehouse, "tag-corpus", asdict(request)))
        return _Night(warehouse, request, cleanup).work(run)


class _Night:
    def __init__(self, warehouse: Warehouse, request: Request, cleanup: ExitStack) -> None:
        self.spark, self.warehouse, self.request = warehouse.spark, warehouse, request
        self._cleanup, storage = cleanup, warehouse.storage
        self.inputs: Inputs = find_inputs(
            self.spark, request.paths, request.tables, request.source, storage
        )
        asked = Pipeline.load(request.models, storage, keep_tags=request.keep_tags)
        self.pipeline, self.state = choose_models(warehouse, asked, retag=request.retag)
        settings = repr((request.options, self.state.generation)).encode()
        self._settings = hashlib.sha256(settings).hexdigest()[:12]
        self.finished = {
            row["source"]: row for row in warehouse.read("sources").toArrow().to_pylist()
        }

    def work(self, run: Run | None) -> dict[str, int]:
        files = [file for file in self.inputs.files if not self._is_finished(file)]
        met = [file.source for file in files] + [table.source for table in self.inputs.tables]
        totals = Counter[str]()
        for source in {file.source for file in self.inputs.files}.difference(met):
            known = self.finished[source]
            totals.update(unchanged=known["documents"], met=known["documents"])
            totals.update({"rejected": known["rejected"]})
        if met or self.request.prune or self.state != self.warehouse.state():
            totals.update(self._update(files, met, run))
        names = ("documents", "unchanged", "removed", "sentences", "tokens", "rejects")
        counts = {name: int(totals[name]) for name in names}
        if run:
            run.row.update(counts, model_id="+".join(model.id for model in self.pipeline.models))
        _log.info(
            "%s {documents:,} documents ({sentences:,} sentences, {tokens:,} tokens); "
            "{unchanged:,} unchanged, {removed:,} removed, {rejects:,} rejects".format(**counts),
            "tagged" if run else "would tag",
        )
        if not totals["met"]:
            raise ClausefuncError("the input holds no document")
        rejects.check_share(totals["rejected"] / totals["met"], self.request.max_rejects)
        return counts

    def _update(self, files: Sequence[File], met: Sequence[str], run: Run | None) -> dict[str, Any]:
        with showing(self.spark, f"reading {len(met):,} new or changed sources"):
            changes = self._find_changes(files)
        if changes.total("rejects"):
            rejects.report(changes.rejects, changes.total("rejects"))
        stored, vanished, removed = self._find_stale(changes, met)
        totals = {name: changes.total(name) for name in ("unchanged", "sentences", "tokens")}
        totals |= {name: changes.total(name) for name in ("rejects", "rejected")}
        totals |= {"documents": changes.total("tag") + changes.total("empty")}
        totals |= {"met": changes.total("documents"), "removed": removed.count() if removed else 0}
        if run is None:
            return totals
        if self.state != self.warehouse.state():
            self.warehouse.keep_models(self.pipeline.models, run.id)
            self.warehouse.save_state(self.state)
        if withdrawn := self.finished.keys() & {*met, *vanished}:
            self._save_finished([self.finished[name] for name in self.finished.keys() - withdrawn])
        rejects.replace(
            self.warehouse, changes.rejects, {*met, *vanished}, changes.by_source, run.id
        )
        if removed and totals["removed"]:
            self.warehouse.delete("documents", removed)
            self.warehouse.delete("sentences", removed)
        tagging = Tagging(
            self.warehouse, self.pipeline, self.request.options, self.state.generation, run.id
        )
        tagging.commit(changes, stored, self.request.slice_bytes)
        self._record_files(files, changes, run)
        return totals

    def _find_changes(self, files: Sequence[File]) -> Changes:
        options, cores = self.request.options, sources.parallelism(self.spark)
        scans = [sources.scan_table(table, options) for table in self.inputs.tables]
        scanned = reduce(DataFrame.union, scans, sources.scan_files(self.spark, files, options))
        tasks = max(cores, sum(file.size for file in files) // (8 * TASK_BYTES))
        generation = self.state.generation
        return find_changes(self.warehouse, scanned, tasks, generation, options, self._keep)

    def _find_stale(
        self, changes: Changes, met: Sequence[str]
    ) -> tuple[DataFrame | None, list[str], DataFrame | None]:
        """The ids that the warehouse has, the sources to prune, and the ids to remove."""
        tables = [
            self.warehouse.read(t) for t in ("sentences", "documents") if self.warehouse.has(t)
        ]
        if not tables:
            return None, [], None
        # `sentences` is asked too, since a killed run may have left rows that are not on record.
        ids = reduce(DataFrame.union, (table.select("doc_id", "source") for table in tables))
        stored, vanished = self._keep(ids.distinct()), []
        if self.request.prune:
            known = {row.source for row in stored.select("source").distinct().collect()}
            absent = {*known, *self.finished} - {file.source for file in self.inputs.files}
            vanished = [s for s in absent if self.inputs.has_vanished(s, self.warehouse.storage)]
        # Sections go with their file's content. Records stay unless pruned, and unless a line
        # that cannot be read may be one of them.
        counts = changes.by_source
        whole = [
            s
            for s in met
            if not counts[s]["refused"] and (counts[s]["whole"] or self.request.prune)
        ]
        candidates = stored.join(self._named([*whole, *vanished]), "source", "left_semi")
        removed = candidates.join(changes.documents, "doc_id", "left_anti").select("doc_id")
        return stored, vanished, self._keep(removed)

    def _record_files(self, files: Sequence[File], changes: Changes, run: Run) -> None:
        rows = [
            {
                "source": file.source,
                "stamp": self._stamp(file),
                "documents": int(counts["documents"]),
                "rejected": counts["rejected"],
                "pruned": self.request.prune,
                "run_id": run.id,
            }
            for file in files
            if not (counts := changes.by_source[file.source])["transient"]
        ]
        if rows:
            self._save_finished([*self.finished.values(), *rows])

    def _save_finished(self, rows: Sequence[dict[str, Any]]) -> None:
        self.warehouse.overwrite("sources", self.warehouse.frame("sources", rows).coalesce(1))
        self.finished = {row["source"]: row for row in rows}

    def _stamp(self, file: File) -> str:
        return f"{file.stamp} {self._settings}"

    def _is_finished(self, file: File) -> bool:
        known = self.finished.get(file.source)
        return bool(
            known and known["stamp"] == self._stamp(file) and known["pruned"] >= self.request.prune
        )

    def _named(self, names: Collection[str]) -> DataFrame:
        rows = [{"source": name} for name in names]
        return local_frame(self.spark, rows, pa.schema([("source", pa.string())]))

    def _keep(self, rows: DataFrame) -> DataFrame:
        self._cleanup.callback(rows.unpersist)
        return rows.persist(StorageLevel.DISK_ONLY)
