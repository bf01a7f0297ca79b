"""Tagging inside the caller's own session: a DataFrame's column, or any text in a query.

Only what Spark Connect offers is used here, and models travel inside the UDF.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_type

from clausefunc.arrays import offsets_of, owners
from clausefunc.arrow import lists
from clausefunc.errors import UsageError
from clausefunc.reading.blocks import TEXT, TREES, ReadOptions, Syntax
from clausefunc.results.schema import CLAUSE, SENTENCE
from clausefunc.spark.session import storage_of
from clausefunc.spark.sources import quoted
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.taggers.texts import Tagged, tag_strings

_SENTENCE = pa.struct([*SENTENCE, ("error", pa.string())])
_CLAUSE = pa.struct([("sentence", pa.int32()), *CLAUSE, ("error", pa.string())])


class Function(NamedTuple):
    reads: Syntax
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
    function = _udf(_load(rows.sparkSession, models), FUNCTIONS["tag_sentences"], options)
    column = quoted(text_column) if text_column in rows.columns else F.col(text_column)
    return rows.withColumn(output_column, function(column))


def register_functions(spark: SparkSession, *, models: Sequence[str] = ()) -> None:
    """Makes tag_sentences(text), tag_clauses(text) and tag_tree(tree) available in SQL."""
    register(spark, _load(spark, models), FUNCTIONS)


def register(spark: SparkSession, pipeline: Pipeline, names: Iterable[str]) -> None:
    for name in names:
        spark.udf.register(name, _udf(pipeline, FUNCTIONS[name], ReadOptions()))


def _load(spark: SparkSession, models: Sequence[str]) -> Pipeline:
    return Pipeline.load([models] if isinstance(models, str) else models, storage_of(spark))


def _udf(pipeline: Pipeline, function: Function, options: ReadOptions) -> Any:
    def tag(batches: Iterator[pa.Array]) -> Iterator[pa.Array]:
        for batch in batches:
            texts, done = batch.cast(pa.large_string()), 0
            strings = (text.as_py() or "" for text in texts)
            # Small results, one after another: a whole batch of long texts would fill the memory.
            for tagged in tag_strings(pipeline, strings, function.reads, options):
                result = function.shape(tagged)
                yield pc.if_else(texts.slice(done, len(result)).is_valid(), result, None)
                done += len(result)

    returns = from_arrow_type(pa.list_(function.element))
    return F.arrow_udf(tag, returns)  # type: ignore[attr-defined]


def _sentences(tagged: Tagged) -> pa.ListArray:
    sentences = tagged.sentences
    return _with_errors(sentences.values.flatten(), sentences.offsets, _SENTENCE, tagged)


def _clauses(tagged: Tagged) -> pa.ListArray:
    sentences = tagged.sentences.values
    clauses = sentences.field("clauses")
    numbers = sentences.field("sentence").take(clauses.value_parent_indices())
    offsets = clauses.offsets.take(tagged.sentences.offsets)
    return _with_errors([numbers, *clauses.values.flatten()], offsets, _CLAUSE, tagged)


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
    "tag_sentences": Function(TEXT, _sentences, _SENTENCE),
    "tag_clauses": Function(TEXT, _clauses, _CLAUSE),
    "tag_tree": Function(TREES, _sentences, _SENTENCE),
}
