"""The nightly job: tag what is new or changed, and leave the rest alone.

A Delta commit covers one table, so the order of commits carries the crash safety. A record of
finished work is withdrawn before the rows that it describes change, and written after them:

    withdraw `sources`, `documents`  ->  change `sentences`  ->  write `documents`, `sources`

Whatever a kill interrupts therefore looks unfinished, and the next run does it again.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from functools import reduce
from logging import getLogger

from pyspark import StorageLevel
from pyspark.sql import DataFrame, SparkSession

from clausefunc.errors import ClausefuncError
from clausefunc.reading.blocks import ReadOptions
from clausefunc.reading.limits import MAX_REJECTED_SHARE
from clausefunc.reading.paths import File
from clausefunc.spark import rejects, sources
from clausefunc.spark.nightly.changes import Changes, find_changes
from clausefunc.spark.nightly.inputs import find_inputs
from clausefunc.spark.nightly.ledger import Ledger
from clausefunc.spark.nightly.removals import Removals, find_removals
from clausefunc.spark.nightly.slices import TASK_BYTES, Tagging
from clausefunc.spark.pinning import choose_models
from clausefunc.spark.progress import showing
from clausefunc.spark.runs import Run, recorded
from clausefunc.spark.warehouse import Warehouse
from clausefunc.taggers.pipeline import Pipeline

_log = getLogger(__name__)
_RECORDED = ("documents", "unchanged", "removed", "sentences", "tokens", "rejects")
_SUMMARY = (
    "{documents:,} documents ({sentences:,} sentences, {tokens:,} tokens); "
    "{unchanged:,} unchanged, {removed:,} removed, {rejects:,} rejects"
)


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
        self.inputs = find_inputs(
            self.spark, request.paths, request.tables, request.source, storage
        )
        asked = Pipeline.load(request.models, storage, keep_tags=request.keep_tags)
        self.pipeline, self.state = choose_models(warehouse, asked, retag=request.retag)
        settings = request.options, self.state.generation
        self.ledger = Ledger(warehouse, settings, pruning=request.prune)

    def work(self, run: Run | None) -> dict[str, int]:
        """Without a run, nothing is written."""
        files, totals = [], Counter[str]()
        for file in self.inputs.files:
            if self.ledger.is_finished(file):
                row = self.ledger.rows[file.source]
                totals.update(met=row["documents"], rejected=row["rejected"])
                totals.update(unchanged=round(row["documents"] - row["rejected"]))
            else:
                files.append(file)
        if files or self.inputs.tables or self.request.prune:
            totals.update(self._update(files, run))
        counts = {name: int(totals[name]) for name in _RECORDED}
        if run:
            run.row.update(counts, model_id="+".join(model.id for model in self.pipeline.models))
        _log.info("%s %s", "tagged" if run else "would tag", _SUMMARY.format(**counts))
        if not totals["met"]:
            raise ClausefuncError("the input holds no document")
        rejects.check_share(totals["rejected"] / totals["met"], self.request.max_rejects)
        return counts

    def _update(self, files: Sequence[File], run: Run | None) -> dict[str, int]:
        met = {file.source for file in files} | {table.source for table in self.inputs.tables}
        with showing(self.spark, f"reading new or changed sources ({len(met):,})"):
            changes = self._find_changes(files)
        if changes.total("rejects"):
            rejects.report(changes.rejects, changes.total("rejects"))
        vanished_among = self._vanished_among if self.request.prune else None
        removals = find_removals(self.warehouse, changes, met, vanished_among, self._keep)
        if run:
            self._commit(files, {*met, *removals.vanished}, changes, removals, run.id)
        shared = ("unchanged", "sentences", "tokens", "rejects", "rejected")
        return {
            **{name: changes.total(name) for name in shared},
            "met": changes.total("documents"),
            "documents": changes.total("tag") + changes.total("empty"),
            "removed": removals.size,
        }

    def _commit(
        self,
        files: Sequence[File],
        touched: set[str],
        changes: Changes,
        removals: Removals,
        run_id: str,
    ) -> None:
        warehouse, request = self.warehouse, self.request
        if self.state != warehouse.state():
            warehouse.keep_models(self.pipeline.models, run_id)
            warehouse.save_state(self.state)
        self.ledger.withdraw(touched)
        rejects.replace(warehouse, changes.rejects, touched, changes.by_source, run_id)
        if removals.documents and removals.size:
            warehouse.delete("documents", removals.documents)
            warehouse.delete("sentences", removals.documents)
        tagging = Tagging(warehouse, self.pipeline, request.options, self.state.generation, run_id)
        tagging.commit(changes, removals.stored, request.slice_bytes)
        self.ledger.record(files, changes.by_source, run_id)

    def _find_changes(self, files: Sequence[File]) -> Changes:
        options = self.request.options
        scans = [sources.scan_table(table, options) for table in self.inputs.tables]
        scanned = reduce(DataFrame.union, scans, sources.scan_files(self.spark, files, options))
        tasks = sources.task_count(self.spark, sum(file.size for file in files), 8 * TASK_BYTES)
        generation = self.state.generation
        return find_changes(self.warehouse, scanned, tasks, generation, options, self._keep)

    def _vanished_among(self, stored: set[str]) -> list[str]:
        absent = {*stored, *self.ledger.rows} - {file.source for file in self.inputs.files}
        return [name for name in absent if self.inputs.has_vanished(name, self.warehouse.storage)]

    def _keep(self, rows: DataFrame) -> DataFrame:
        self._cleanup.callback(rows.unpersist)
        return rows.persist(StorageLevel.DISK_ONLY)
