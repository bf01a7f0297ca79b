"""The `scores` and `confusions` tables, as aggregates of `predictions`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clausefunc.models import Model
from clausefunc.scoring.evaluation import ALL_CATEGORIES, Cell
from clausefunc.scoring.measures import Confusion, f1_interval, measure
from clausefunc.scoring.outcomes import Outcomes
from clausefunc.scoring.predictions import KEY, PREDICTIONS, prediction_rows
from clausefunc.spark.store.runs import Run
from clausefunc.spark.store.warehouse import Warehouse
from clausefunc.syntax.batch import Batch

_Key = tuple[Any, ...]  # the values of KEY
_CORRECT = "size(filter(zip_with(gold, predicted, (g, p) -> g = p), same -> same))"
_LABELS = "size(array_remove(gold, '')) + size(array_remove(predicted, ''))"


def score(warehouse: Warehouse, experiment: str, run_id: str) -> list[dict[str, Any]]:
    """Replaces an experiment's scores. Folds are scored one by one, and pooled."""
    predictions = warehouse.read("predictions").where(F.col("experiment") == experiment)
    confusions, sentences = _confusions(predictions), _sentences(predictions)
    scores, cells = [], []
    for key, confusion in confusions.items():
        labels = {**dict(zip(KEY.names, key, strict=True)), "run_id": run_id}
        low, high = f1_interval(sentences[key])
        scores.append({**labels, **asdict(measure(confusion)), "f1_low": low, "f1_high": high})
        if labels["fold"] is None and labels["category"] != ALL_CATEGORIES:
            cells += [
                {**labels, "gold": gold, "predicted": predicted, "count": count}
                for (gold, predicted), count in confusion.items()
            ]
    warehouse.replace("confusions", warehouse.frame("confusions", cells), experiment=[experiment])
    warehouse.replace("scores", warehouse.frame("scores", scores), experiment=[experiment])
    return scores


def _confusions(predictions: DataFrame) -> Mapping[_Key, Confusion]:
    pairs = predictions.select(*KEY.names, F.inline(F.arrays_zip("gold", "predicted")))
    listed = pairs.groupBy(*KEY.names, "gold", "predicted").count()
    unlisted = F.sum(F.col("instances") - F.size("gold"))
    rest = predictions.groupBy(*KEY.names).agg(
        F.lit("").alias("gold"), F.lit("").alias("predicted"), unlisted
    )
    counts: dict[_Key, Confusion] = defaultdict(Confusion)
    for *key, gold, predicted, count in listed.union(rest).collect():
        for pooled in _pools(key, over_categories=True):
            counts[pooled].update({} if count is None else {(gold, predicted): count})
    return counts


def _sentences(predictions: DataFrame) -> Mapping[_Key, Counter[tuple[int, int]]]:
    """How many sentences have each number of correct items and of labels."""
    own = predictions.select(
        *KEY.names, "sentence", F.expr(_CORRECT).alias("correct"), F.expr(_LABELS).alias("labels")
    )
    together = own.where("category is not null").withColumn("category", F.lit(ALL_CATEGORIES))
    together = together.groupBy(*KEY.names, "sentence").sum("correct", "labels")
    counts: dict[_Key, Counter[tuple[int, int]]] = defaultdict(Counter)
    histogram = own.union(together).groupBy(*KEY.names, "correct", "labels").count()
    for *key, correct, labels, count in histogram.collect():
        for pooled in _pools(key, over_categories=False):
            counts[pooled][correct, labels] += count
    return counts


def _pools(key: Sequence[Any], *, over_categories: bool) -> set[_Key]:
    *setup, category, fold = key
    categories = {category, ALL_CATEGORIES} if category and over_categories else {category}
    return {(*setup, name, number) for name in categories for number in {fold, None}}


def record_evaluation(
    warehouse: Warehouse,
    run: Run,
    models: Sequence[Model],
    gold: Batch,
    results: Iterable[tuple[Cell, Outcomes]],
    labels: Mapping[str, str],
) -> None:
    """Keeps what `evaluate` or `train` found as an experiment named after the run."""
    labels = {**labels, "experiment": run.id, "run_id": run.id}
    rows = [prediction_rows(gold, cell, outcomes, labels) for cell, outcomes in results]
    run.row.update(sentences=len(gold), tokens=len(gold.words))
    run.row.update(model_id="+".join(model.id for model in models) or None)
    warehouse.keep_models(models, run.id)
    table = pa.Table.from_batches(rows, PREDICTIONS)
    warehouse.append("predictions", warehouse.frame("predictions", table.to_pylist()))
    score(warehouse, run.id, run.id)
