"""Tagging the changed documents, and committing them in slices of whole documents."""

import math
from dataclasses import dataclass

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clausefunc.reading.blocks import ReadOptions
from clausefunc.results.schema import row_schema
from clausefunc.spark.nightly.changes import Changes
from clausefunc.spark.progress import showing
from clausefunc.spark.sources import (
    Batches,
    map_batches,
    parallelism,
    parse_blocks,
    spread,
    task_count,
)
from clausefunc.spark.warehouse import Warehouse
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.warehouse.tables import TABLES

TASK_BYTES = 8 << 20  # of text: about half a minute's work, and a Parquet file of useful size
_TASKS_IN_A_SLICE = 6  # for each core


@dataclass(frozen=True)
class Tagging:
    warehouse: Warehouse
    pipeline: Pipeline
    options: ReadOptions
    generation: int
    run_id: str

    def commit(self, changes: Changes, stored: DataFrame | None, slice_bytes: int | None) -> None:
        """`stored` has the ids of the documents that may have rows already."""
        if not changes.total("tag") + changes.total("empty"):
            return
        spark, size = self.warehouse.spark, max(changes.total("bytes"), 1)
        slice_bytes = slice_bytes or parallelism(spark) * _TASKS_IN_A_SLICE * TASK_BYTES
        slices = math.ceil(size / slice_bytes)
        tasks = task_count(spark, size / slices, TASK_BYTES)
        changed = changes.documents.where(F.col("fate").isin("tag", "empty"))
        for number in range(slices):
            documents = changed.where(F.pmod(F.xxhash64("doc_id"), F.lit(slices)) == number)
            blocks = changes.blocks.join(documents.where("fate = 'tag'"), "doc_id", "left_semi")
            tagged = self._tag(spread(blocks, tasks))
            with showing(spark, f"tagging slice {number + 1} of {slices}"):
                if stored is not None and self._withdraw(documents.join(stored, "doc_id", "semi")):
                    self.warehouse.upsert("sentences", tagged, "doc_id")
                else:
                    self.warehouse.append("sentences", tagged)
                self.warehouse.append("documents", self._records(documents))

    def _withdraw(self, replaced: DataFrame) -> bool:
        """Takes documents off the record, and tells whether any has rows to be replaced."""
        fates = {row.fate for row in replaced.select("fate").distinct().collect()}
        if fates:
            self.warehouse.delete("documents", replaced.select("doc_id"))
        if "empty" in fates:
            self.warehouse.delete("sentences", replaced.where("fate = 'empty'").select("doc_id"))
        return "tag" in fates

    def _tag(self, blocks: DataFrame) -> DataFrame:
        pipeline, options, run_id = self.pipeline, self.options, self.run_id

        def tag(batches: Batches) -> Batches:
            for parsed in parse_blocks(batches, options):
                yield pipeline.rows(parsed, run_id, options.keep_columns)

        return map_batches(blocks, tag, row_schema(options.keep_columns))

    def _records(self, documents: DataFrame) -> DataFrame:
        of_trees, of_words = (self.pipeline.model_id(trees_given=given) for given in (True, False))
        columns = {
            "generation": F.lit(self.generation).cast("long"),
            "model_id": F.when(F.col("has_trees"), of_trees).otherwise(of_words),
            "run_id": F.lit(self.run_id),
        }
        return documents.withColumns(columns).select(*TABLES["documents"].names)
