"""Tagging inside the caller's own session: a DataFrame's column, or any text in a query.

Only what Spark Connect offers is used here, and models travel inside the UDF.
"""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from clausefunc.arrays import offsets_of, owners
from clausefunc.arrow import lists
from clausefunc.errors import UsageError
from clausefunc.reading.blocks import TEXT, TREES, ReadOptions, Syntax
from clausefunc.results.schema import CLAUSE, PREDICATE, SENTENCE
from clausefunc.spark.session import storage_of
from clausefunc.spark.shipping import ship
from clausefunc.spark.udfs import Arrays, array_udf
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.taggers.texts import Tagged, tag_strings

_SENTENCE = pa.struct([*SENTENCE, ("error", pa.string())])


class Function(NamedTuple):
    reads: Syntax
    columns: Collection[str]  # of a sentence; the others are not worked out
    shape: Callable[[Tagged], pa.ListArray]
    element: pa.StructType


def add_sentences(
    rows: DataFrame,
    text_column: str = "text",
    output_column: str = "sentences",
    *,
    models: Sequence[str] = (),
    sentence_per_line: bool = False,
) -> DataFrame:
    """Adds an array of tagged sentences to each row. A null text gets null."""
    if output_column.lower() in (name.lower() for name in rows.columns):
        raise UsageError(
            f"there is a column {output_column!r} already; choose another output_column"
        )
    options = ReadOptions(sentence_per_line=sentence_per_line)
    pipeline = ship(rows.sparkSession, _load(rows.sparkSession, models))
    if text_column in rows.columns:  # a dot is then a part of the name, not a step into a struct
        text_column = "`" + text_column.replace("`", "``") + "`"
    function = _udf(pipeline, FUNCTIONS["tag_sentences"], options)
    return rows.withColumn(output_column, function(F.col(text_column)))


def register_functions(spark: SparkSession, *, models: Sequence[str] = ()) -> None:
    """Makes tag_sentences, tag_clauses and tag_predicates of a text, and tag_tree, known in SQL."""
    register(spark, _load(spark, models))


def register(spark: SparkSession, pipeline: Pipeline) -> None:
    pipeline = ship(spark, pipeline)
    for name, function in FUNCTIONS.items():
        spark.udf.register(name, _udf(pipeline, function, ReadOptions()))


def _load(spark: SparkSession, models: Sequence[str]) -> Pipeline:
    return Pipeline.load([models] if isinstance(models, str) else models, storage_of(spark))


def _udf(pipeline: Pipeline, function: Function, options: ReadOptions) -> Any:
    def tag(batches: Arrays) -> Arrays:
        for batch in batches:
            texts, done = batch.cast(pa.large_string()), 0
            strings = (text.as_py() or "" for text in texts)
            # Small results, one after another: a whole batch of long texts would fill the memory.
            for tagged in tag_strings(
                pipeline, strings, function.reads, options, columns=function.columns
            ):
                result = function.shape(tagged)
                yield pc.if_else(texts.slice(done, len(result)).is_valid(), result, None)
                done += len(result)

    return array_udf(tag, pa.list_(function.element))


def _sentences(tagged: Tagged) -> pa.ListArray:
    sentences = tagged.sentences
    return _with_errors(sentences.values.flatten(), sentences.offsets, _SENTENCE, tagged)


def _listing(column: str, item: pa.StructType) -> Function:
    """The clauses or the predicates of all of a text's sentences, each with its sentence."""
    element = pa.struct([("sentence", pa.int32()), *item, ("error", pa.string())])
    return Function(TEXT, ("sentence", column), partial(_items, column, element), element)


def _items(column: str, element: pa.StructType, tagged: Tagged) -> pa.ListArray:
    sentences = tagged.sentences.values
    items = sentences.field(column)
    numbers = sentences.field("sentence").take(items.value_parent_indices())
    offsets = items.offsets.take(tagged.sentences.offsets)
    return _with_errors([numbers, *items.values.flatten()], offsets, element, tagged)


def _with_errors(
    columns: list[pa.Array], offsets: pa.Array, kind: pa.StructType, tagged: Tagged
) -> pa.ListArray:
    """What cannot be read becomes an element with only `error` set, and the query goes on."""
    items = pa.StructArray.from_arrays(
        [*columns, pa.nulls(len(columns[0]), pa.string())], fields=list(kind)
    )
    if not tagged.rejects:
        return pa.ListArray.from_arrays(offsets, items)
    errors = pa.array([{"error": reject.reason} for reject in tagged.rejects], kind)
    row = np.append(owners(offsets.to_numpy()), [reject.block for reject in tagged.rejects])
    merged = pa.concat_arrays([items, errors]).take(np.argsort(row, kind="stable"))
    return lists(offsets_of(np.bincount(row, minlength=len(offsets) - 1)), merged)


FUNCTIONS = {
    "tag_sentences": Function(TEXT, SENTENCE.names, _sentences, _SENTENCE),
    "tag_clauses": _listing("clauses", CLAUSE),
    "tag_predicates": _listing("predicates", PREDICATE),
    "tag_tree": Function(TREES, SENTENCE.names, _sentences, _SENTENCE),
}
