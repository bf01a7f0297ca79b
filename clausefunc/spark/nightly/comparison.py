"""Scanned sources beside their stored documents.

Spark sets the unchanged documents aside. Only the others reach the driver, and without their text.
"""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from clausefunc.reading.blocks import ReadOptions, Reject
from clausefunc.spark import rejects
from clausefunc.spark.frames import collect, local_frame
from clausefunc.spark.nightly.tagging import TASK_BYTES, Tagging
from clausefunc.spark.sources import (
    Batches,
    map_batches,
    parallelism,
    parse_blocks,
    spread,
    task_count,
)
from clausefunc.warehouse import survey
from clausefunc.warehouse.documents import POSITION, Document, Findings, Met, Stored
from clausefunc.warehouse.store import Slice

# How many differing documents the driver holds at once, at about 1 kB each.
_ROUND_FOR_A_CORE, _ROUND_AT_MOST = 100_000, 1_000_000
_FILES_IN_A_CONDITION = 1000
_IDS = pa.schema([("doc_id", pa.string())])


class SparkComparison:
    def __init__(
        self,
        scanned: DataFrame,
        stored: DataFrame,
        tagging: Tagging,
        keep: Callable[[DataFrame], DataFrame],
    ) -> None:
        """`keep` persists a DataFrame until the night ends."""
        self._tagging, self._spark = tagging, scanned.sparkSession
        self._blocks = scanned.where("reason IS NULL")
        self._refusals = scanned.where("reason IS NOT NULL").withColumnRenamed("source", "file")
        self._documents = keep(_side_by_side(scanned, stored, tagging.options, tagging.generation))
        self.findings = _findings(self._documents)

    def differences(self) -> Iterator[list[Document]]:
        at_once = min(parallelism(self._spark) * _ROUND_FOR_A_CORE, _ROUND_AT_MOST)
        rounds = math.ceil(sum(each.differing for each in self.findings.values()) / at_once)
        columns = ["doc_id", "source", "refusals", *Met._fields]
        differing = self._documents.where("differs").select(*columns, "stored.*")
        bounds = [f"{(1 << 32) * number // rounds:08x}" for number in range(rounds)]
        for low, high in pairwise([*bounds, "g"]):  # hashes are in hex, so "g" is above all
            rows = differing.where(f"md5(doc_id) >= '{low}' AND md5(doc_id) < '{high}'")
            yield [_document(row) for row in collect(rows)]

    def survey(self, documents: Sequence[Document]) -> dict[str, survey.Survey]:
        if not documents:
            return {}
        options, size = self._tagging.options, sum(each.met.bytes for each in documents if each.met)

        def summarise(batches: Batches) -> Batches:
            return map(survey.summarise, parse_blocks(batches, options))

        ids = local_frame(self._spark, [{"doc_id": each.doc_id} for each in documents], _IDS)
        blocks = self._blocks.join(F.broadcast(ids), "doc_id", "left_semi")
        if size > TASK_BYTES // 8:  # for less, the shuffle would take longer than the parsing
            blocks = spread(blocks, task_count(self._spark, size, 8 * TASK_BYTES))
        return survey.by_document(collect(map_batches(blocks, summarise, survey.PIECES)))

    def commit(self, work: Slice) -> None:
        self._tagging.commit(work, self._blocks)

    def first_refusals(self, count: int) -> list[Reject]:
        return rejects.first(self._refusals, count)

    def replace_rejects(self, sources: Collection[str], others: Sequence[Reject]) -> None:
        warehouse, columns = self._tagging.warehouse, ("doc_id", "file", "line", "reason")
        if len(sources) > _FILES_IN_A_CONDITION:
            listed = warehouse.read("rejects").select("file").distinct()
            sources = {file for (file,) in collect(listed)}.intersection(sources)
        rows = [{**vars(reject), "file": reject.source} for reject in others]
        both = self._refusals.select(*columns).union(warehouse.frame("rejects", rows, *columns))
        labelled = both.withColumn("run_id", F.lit(self._tagging.run_id))
        warehouse.replace("rejects", labelled.coalesce(1), file=sources)


def _side_by_side(
    scanned: DataFrame, stored: DataFrame, options: ReadOptions, generation: int
) -> DataFrame:
    """A row for each id: the fields of `Met`, the `stored` record, and whether it `differs`."""
    # Stored digests were made by this very expression, so any change to it retags everything.
    reading = F.lit(repr((options.sentence_per_line, options.keep_columns)))
    digest = F.xxhash64("piece", "syntax", "text", F.to_json("fields"), reading)
    is_block = F.col("reason").isNull()
    tonight = scanned.select(
        *"source doc_id record_id id_from is_record text_column is_text_guessed".split(),
        *"piece fatal transient".split(),
        F.col("syntax").startswith("trees").alias("has_trees"),
        F.when(is_block, digest).alias("digest"),
        F.when(is_block, F.xxhash64("piece", "text")).alias("text_digest"),
        F.octet_length("text").alias("bytes"),
    )
    before = stored.select(
        F.col("tonight").alias("source"), "doc_id", F.struct(*Stored._fields).alias("stored")
    )
    same_in_all_pieces = "record_id id_from is_record has_trees text_column is_text_guessed".split()
    documents = (
        tonight.unionByName(before, allowMissingColumns=True)
        .groupBy("source", "doc_id")
        .agg(
            *_each("max", [*same_in_all_pieces, "fatal", "transient", "stored"]),
            *_each("bit_xor", ["digest", "text_digest"]),
            F.sum("bytes").alias("bytes"),
            F.expr("count_if(piece = 0)").alias("copies"),
            F.count("fatal").alias("refusals"),
        )
    )
    is_unchanged = F.expr(f"""
        digest <=> stored.digest AND copies = 1 AND refusals = 0 AND stored.rejects = 0
        AND stored.generation = {generation} AND id_from = coalesce(stored.id_from, id_from)""")
    is_document = F.expr("copies > 0 OR stored IS NOT NULL")
    return documents.withColumn("differs", is_document & ~is_unchanged.eqNullSafe(True))


def _each(function: str, names: Sequence[str]) -> list[Column]:
    return [F.expr(f"{function}({name})").alias(name) for name in names]


def _findings(documents: DataFrame) -> dict[str, Findings]:
    aggregates = {
        "met": "count_if(copies > 0)",
        "stored": "count(stored)",
        "differing": "count_if(differs)",
        "only_stored": "count_if(copies = 0 AND stored IS NOT NULL)",
        "displaced": f"count_if(id_from = '{POSITION}' AND digest != stored.digest)",
        "refusals": "sum(refusals)",
        "hides_ids": "max(doc_id IS NULL)",
        "is_transient": "max(transient <=> true)",
        "cut_short": "collect_set(if(fatal, doc_id, NULL))",
        "ids_from": "collect_set(id_from)",
        "text_columns": "collect_set(text_column)",
        "is_text_guessed": "max(is_text_guessed <=> true)",
    }
    rows = documents.groupBy("source").agg(*(F.expr(sql).alias(n) for n, sql in aggregates.items()))
    return {
        source: Findings(**dict(zip(aggregates, values, strict=True)))
        for source, *values in collect(rows)
    }


def _document(row: tuple) -> Document:
    doc_id, source, refusals = row[:3]
    met, stored = Met(*row[3 : -len(Stored._fields)]), Stored(*row[-len(Stored._fields) :])
    return Document(
        doc_id, source, refusals, met if met.copies else None, stored if stored.source else None
    )
