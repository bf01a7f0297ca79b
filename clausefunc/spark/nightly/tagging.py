"""Tagging a slice of whole documents, and committing it."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clausefunc.reading.blocks import ReadOptions
from clausefunc.results.schema import row_schema
from clausefunc.spark.frames import local_frame
from clausefunc.spark.progress import showing
from clausefunc.spark.shipping import ship
from clausefunc.spark.sources import Batches, map_batches, parse_blocks, spread, task_count
from clausefunc.spark.store.warehouse import Warehouse
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.warehouse.state import ANALYSIS
from clausefunc.warehouse.store import Slice

TASK_BYTES = 8 << 20  # of text: about half a minute's work, and a Parquet file of useful size
_PIECES = pa.schema(
    [("doc_id", pa.string()), ("piece", pa.int64()), ("first_sentence", pa.int64())]
)


@dataclass(frozen=True)
class Tagging:
    warehouse: Warehouse
    pipeline: Pipeline
    options: ReadOptions
    generation: int
    run_id: str

    def commit(self, work: Slice, blocks: DataFrame) -> None:
        """A document is on record only once its rows are there."""
        warehouse, outdated = self.warehouse, work.outdated
        if not work.changed:
            with showing(warehouse.spark, f"removing {len(outdated):,} documents"):
                warehouse.delete("sentences", doc_id=outdated)
                warehouse.delete("documents", doc_id=outdated)
            return
        with showing(warehouse.spark, f"tagging {len(work.changed):,} documents"):
            warehouse.replace("sentences", self._tag(work, blocks), doc_id=outdated)
            records = warehouse.frame("documents", self._records(work)).coalesce(1)
            warehouse.replace("documents", records, doc_id=outdated)

    def _tag(self, work: Slice, blocks: DataFrame) -> DataFrame:
        spark, options, run_id = self.warehouse.spark, self.options, self.run_id
        pipeline = ship(spark, self.pipeline)

        def tag(batches: Batches) -> Batches:
            for parsed in parse_blocks(batches, options):
                yield pipeline.rows(parsed, run_id, options.keep_columns)

        pieces = [
            {"doc_id": document.doc_id, "piece": piece, "first_sentence": first}
            for document, survey in work.changed
            if survey.sentences
            for piece, first in enumerate(survey.first_sentences)
        ]
        numbers = F.broadcast(local_frame(spark, pieces, _PIECES))
        wanted = blocks.drop("first_sentence").join(numbers, ["doc_id", "piece"], "inner")
        size = sum(document.met.bytes for document, _ in work.changed if document.met)
        spread_out = spread(wanted, task_count(spark, size, TASK_BYTES))
        return map_batches(spread_out, tag, row_schema(options.keep_columns))

    def _records(self, work: Slice) -> list[dict[str, Any]]:
        model_ids = {given: self.pipeline.model_id(trees_given=given) for given in (True, False)}
        return [
            {
                "doc_id": document.doc_id,
                "source": document.source,
                "record_id": met.record_id,
                "sentences": survey.sentences,
                "tokens": survey.tokens,
                "rejects": len(survey.faults),
                "digest": met.digest,
                "generation": self.generation,
                "model_id": model_ids[met.has_trees],
                "run_id": self.run_id,
                "id_from": met.id_from,
                "text_digest": met.text_digest,
                "analysis": ANALYSIS,
            }
            for document, survey in work.changed
            if (met := document.met)
        ]
