"""Running an experiment's grids: a job for each fold or test split, and each group within it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from clausefunc.errors import ClausefuncError
from clausefunc.experiments.conf import TRAIN, Experiment
from clausefunc.experiments.grid import Grid
from clausefunc.keys import key_of
from clausefunc.learners.checkpoints import Checkpoints
from clausefunc.reading.blocks import ReadOptions
from clausefunc.scoring.predictions import PREDICTIONS, prediction_rows
from clausefunc.spark.progress import showing
from clausefunc.spark.sources import Batches, map_batches, parallelism
from clausefunc.spark.store.runs import recorded
from clausefunc.spark.store.warehouse import Warehouse
from clausefunc.spark.training.corpora import Corpus, read_corpus
from clausefunc.spark.training.scores import score
from clausefunc.syntax.selection import folds_of, select
from clausefunc.taggers.fitting import Splits
from clausefunc.taggers.learner import Need

CROSS_VALIDATION = "cross-validation"
_JOBS_IN_A_WAVE = 3  # for each core; an interruption costs one wave at most


class Job(NamedTuple):
    key: str  # changes with the grid, the data and its splits
    grid: Grid
    group: str
    split: str
    fold: int | None


def run_experiment(
    spark: SparkSession,
    experiment: Experiment,
    location: str,
    options: ReadOptions,
    max_rejects: float,
) -> list[dict[str, Any]]:
    """Runs the jobs that have no predictions yet, and returns all scores."""
    warehouse = Warehouse(spark, location)
    settings = {"experiment": experiment.name, "grids": [asdict(grid) for grid in experiment.grids]}
    with recorded(warehouse, "experiment", settings) as run:
        work = []
        for layer, traces in dict.fromkeys((grid.layer, grid.traces) for grid in experiment.grids):
            needs: Sequence[Need] = ("pos", "chunks") if layer == "clauses" else ("pos",)
            reading = replace(options, keep_traces=traces)
            corpus = read_corpus(spark, experiment.splits, reading, layer, needs, max_rejects)
            grids = [
                grid for grid in experiment.grids if (grid.layer, grid.traces) == (layer, traces)
            ]
            work.append((corpus, [job for grid in grids for job in _jobs(grid, corpus)]))
            run.row.update(sentences=corpus.sentences, rejects=corpus.rejects)
        done = _finished(warehouse, experiment.name, {job.key for _, jobs in work for job in jobs})
        checkpoints = Checkpoints(f"{warehouse.location}/_checkpoints", warehouse.storage)
        labels = {"experiment": experiment.name, "run_id": run.id}
        at_once, total = _JOBS_IN_A_WAVE * parallelism(spark), sum(len(jobs) for _, jobs in work)
        for corpus, jobs in work:
            while wave := [job for job in jobs if job.key not in done][:at_once]:
                step = f"jobs {len(done) + 1} to {len(done) + len(wave)} of {total}"
                with showing(spark, step, checkpoints.progress):
                    warehouse.append("predictions", _predict(corpus, wave, labels, checkpoints))
                done |= {job.key for job in wave}
        checkpoints.clear()
        with showing(spark, "scoring"):
            return score(warehouse, experiment.name, run.id)


def _jobs(grid: Grid, corpus: Corpus) -> Iterator[Job]:
    held_out = [(CROSS_VALIDATION, fold + 1) for fold in range(grid.folds)]
    data = key_of(corpus.digest, corpus.splits)
    for split, fold in [*held_out, *((split, None) for split in grid.test)]:
        for group in grid.groups():
            key = key_of(grid, grid.learner_settings(), group, split, fold, data)
            yield Job(key, grid, group, split, fold)


def _finished(warehouse: Warehouse, experiment: str, wanted: set[str]) -> set[str]:
    """Predictions from other settings or data go, so that scores never mix them."""
    earlier = warehouse.read("predictions").where(F.col("experiment") == experiment)
    keys = {row.job for row in earlier.select("job").distinct().collect()}
    warehouse.delete("predictions", experiment=[experiment], job=keys - wanted)
    return keys & wanted


def _predict(
    corpus: Corpus, jobs: Sequence[Job], labels: dict[str, str], checkpoints: Checkpoints
) -> DataFrame:
    def work(job: Job, data: Splits) -> Iterator[bytes]:
        train, first = data[TRAIN], 0
        if job.fold is None:
            test = data[job.split]
        elif len(train) < job.grid.folds:
            raise ClausefuncError(f"{len(train)} sentences are too few for {job.grid.folds} folds")
        else:
            held_out = folds_of(len(train), job.grid.folds) == job.fold - 1
            train, test, first = (
                select(train, ~held_out),
                select(train, held_out),
                held_out.argmax(),
            )
        own = {
            **labels,
            "grid": job.grid.title,
            "split": job.split,
            "fold": job.fold,
            "job": job.key,
        }
        for cell, outcomes in job.grid.run(job.group, train, test, checkpoints.journal(job.key)):
            rows = prediction_rows(
                test,
                cell,
                outcomes,
                own,
                first_sentence=first + 1,
                with_tokens=cell.context is None,
            )
            yield rows.serialize().to_pybytes()

    def unpack(batches: Batches) -> Batches:
        for batch in batches:
            for packed in batch["result"]:
                yield pa.ipc.read_record_batch(packed.as_buffer(), PREDICTIONS)

    return map_batches(corpus.run_jobs(jobs, work), unpack, PREDICTIONS)
