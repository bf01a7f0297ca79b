"""The nightly job on Spark. What a night does is in `clausefunc.warehouse.night`."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from logging import getLogger

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from clausefunc.errors import UsageError
from clausefunc.reading.files import check_options
from clausefunc.reading.limits import MAX_REJECTED_SHARE
from clausefunc.results.schema import row_schema
from clausefunc.spark.nightly.store import DeltaStore
from clausefunc.spark.store.pinning import choose_models
from clausefunc.spark.store.runs import Run, recorded
from clausefunc.spark.store.warehouse import Warehouse
from clausefunc.storage import Names, as_list
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.warehouse.night import Night, RunLabel
from clausefunc.warehouse.request import Reading, Request
from clausefunc.warehouse.state import ANALYSIS

_log = getLogger(__name__)


def tag_corpus(
    spark: SparkSession,
    paths: Names,
    warehouse: str | os.PathLike[str],
    *,
    tables: Names = (),
    models: Names = (),
    retag: bool = False,
    prune: bool = False,
    dry_run: bool = False,
    format: str | None = None,
    encoding: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    keep_columns: str | Sequence[str] | None = None,
    sentence_per_line: bool | None = None,
    keep_tags: bool = False,
    source: str | None = None,
    moved: bool = False,
    max_rejects: float = MAX_REJECTED_SHARE,
    slice_mb: float | None = None,
) -> dict[str, int]:
    """One night of `clausefunc tag-corpus` in your own session, which is left as it was.

    The arguments are that command's options. Returns how many `documents`, `sentences` and `tokens`
    were tagged, how many documents were `unchanged` or `removed`, and the number of `rejects`.
    Raises `ClausefuncError` where the command would fail.
    """
    kept = None
    if keep_columns is not None:
        names = (name.strip() for each in as_list(keep_columns) for name in each.split(","))
        kept = tuple(filter(None, names))
    reading = Reading(format, encoding, text_column, id_column, kept, sentence_per_line)
    check_options(reading.options)
    row_schema(reading.options.keep_columns)
    if moved and not source:
        raise UsageError("--moved says where the folder of a --source is now; give that too")
    request = Request(
        paths=as_list(paths),
        tables=as_list(tables),
        models=as_list(models),
        options=reading,
        source=source,
        moved=moved,
        keep_tags=keep_tags,
        retag=retag,
        prune=prune,
        dry_run=dry_run,
        max_rejects=max_rejects,
        slice_bytes=max(int(slice_mb * 1e6), 1) if slice_mb else None,
    )
    return _run(Warehouse(spark, os.fspath(warehouse)), request)


def _run(warehouse: Warehouse, request: Request) -> dict[str, int]:
    with ExitStack() as cleanup:
        if request.dry_run:
            run = Run("tag-corpus", {})
        else:
            # The store brings the warehouse up to date only once nothing can be refused any more.
            recording = recorded(warehouse, "tag-corpus", asdict(request), updating=False)
            run = cleanup.enter_context(recording)
        asked = Pipeline.load(request.models, warehouse.storage, keep_tags=request.keep_tags)
        pipeline, state = choose_models(warehouse, asked, retag=request.retag)
        store = DeltaStore(warehouse, pipeline, state.generation, run.id, cleanup)
        night = Night(
            request, store, state, warehouse.storage, RunLabel(run.id, run.row["version"])
        )
        counts = night.run()
        run.row.update(counts, model_id="+".join(model.id for model in pipeline.models))
        if not request.dry_run:
            _report_older_analyses(warehouse)
        night.check_rejects()
        return counts


def _report_older_analyses(warehouse: Warehouse) -> None:
    state = warehouse.state()
    if state is None or state.oldest_analysis >= ANALYSIS:
        return
    if older := warehouse.read("documents").where(F.col("analysis") < ANALYSIS).count():
        _log.warning(
            "%s documents were analysed by an older release; to update them, run tag-corpus on "
            "their input once with --retag",
            f"{older:,}",
        )
    else:
        warehouse.save_state(replace(state, oldest_analysis=ANALYSIS))
