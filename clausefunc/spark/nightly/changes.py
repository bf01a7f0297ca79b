"""What a night has to do, worked out before anything is written."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from clausefunc.reading.blocks import Parsed, ReadOptions
from clausefunc.spark.sources import Batches, map_batches, parse_blocks, spread
from clausefunc.spark.warehouse import Warehouse

_FAULT = pa.struct([("line", pa.int64()), ("reason", pa.string())])
_SURVEY = pa.schema(
    [
        ("doc_id", pa.string()),
        *((name, pa.int64()) for name in ("piece", "places", "sentences", "tokens")),
        ("faults", pa.list_(_FAULT)),
    ]
)
_FATES = ("unchanged", "tag", "empty", "keep")
Keep = Callable[[DataFrame], DataFrame]  # persists until the run ends


@dataclass(frozen=True)
class Changes:
    """`documents` has a row for each document met, with its `fate`:

    unchanged  its rows are up to date
    tag        it is new or changed
    empty      it is new or changed, and has no sentence
    keep       it cannot be read, so any rows that it has stay
    """

    documents: DataFrame
    blocks: DataFrame  # those to be tagged have their sentences numbered
    rejects: DataFrame  # all that the sources met have
    by_source: dict[str, Counter[str]]  # see _count

    def total(self, name: str) -> int:
        return sum(counts[name] for counts in self.by_source.values())


def find_changes(
    warehouse: Warehouse,
    scanned: DataFrame,
    tasks: int,
    generation: int,
    options: ReadOptions,
    keep: Keep,
) -> Changes:
    scanned = keep(scanned)
    blocks, refused = scanned.where("reason is null"), scanned.where("reason is not null")
    met = keep(_compare(blocks, refused, warehouse.read("documents"), generation, options))
    # A document with rejects is parsed again even if unchanged, so that its source's list is whole.
    to_parse = met.where("not is_broken and (not is_unchanged or had_rejects)")
    ids = keep(to_parse.select("doc_id"))
    ids.count()  # knowing that they are few, Spark broadcasts them and does not shuffle all text
    wanted = blocks.join(ids, "doc_id", "left_semi")
    survey = keep(_survey(spread(wanted, tasks), options))

    totals = survey.groupBy("doc_id").agg(
        *(F.sum(name).alias(name) for name in ("places", "sentences", "tokens")),
        F.sum(F.size("faults")).alias("rejects"),
    )
    is_unreadable = F.col("is_broken") | ((F.col("tokens") == 0) & (F.col("rejects") > 0))
    fate = (
        F.when(is_unreadable, "keep")
        .when(F.col("is_unchanged"), "unchanged")
        .when(F.col("sentences") == 0, "empty")
        .otherwise("tag")
    )
    documents = keep(met.join(totals, "doc_id", "left").withColumn("fate", fate))

    faults = survey.select("doc_id", F.inline("faults")).join(met, "doc_id", "inner")
    columns: list[Column | str] = ["doc_id", F.col("source").alias("file"), "line", "reason"]
    rejects = refused.select(*columns).unionByName(faults.select(*columns))
    return Changes(documents, _numbered(blocks, survey), rejects, _count(documents, refused))


def _compare(
    blocks: DataFrame,
    refused: DataFrame,
    recorded: DataFrame,
    generation: int,
    options: ReadOptions,
) -> DataFrame:
    reading = F.lit(repr((options.sentence_per_line, options.keep_columns)))
    content = F.xxhash64("piece", "syntax", "text", F.to_json("fields"), reading)
    met = blocks.groupBy("doc_id", "source", "record_id", "is_record").agg(
        F.bit_xor(content).alias("digest"),
        F.sum(F.octet_length("text")).alias("bytes"),
        F.max(F.col("syntax").startswith("trees")).alias("has_trees"),
    )
    broken = refused.where("fatal").select("source", "fatal")
    current = recorded.where(F.col("generation") == generation)
    current = current.select("doc_id", "digest", F.col("rejects").alias("earlier_rejects"))
    return (
        met.join(broken, "source", "left")
        .join(current, ["doc_id", "digest"], "left")
        .select(
            *met.columns,
            # The records before the damage are whole; any other document may be cut short.
            (F.col("fatal").isNotNull() & ~F.col("is_record")).alias("is_broken"),
            F.col("earlier_rejects").isNotNull().alias("is_unchanged"),
            (F.col("earlier_rejects") > 0).alias("had_rejects"),
        )
    )


def _survey(blocks: DataFrame, options: ReadOptions) -> DataFrame:
    """Parsing without tagging gives the counts, the rejects and the sentences' numbers."""

    def survey(batches: Batches) -> Batches:
        return map(_summarise, parse_blocks(batches, options))

    return map_batches(blocks, survey, _SURVEY)


def _summarise(parsed: Parsed) -> pa.RecordBatch:
    faults = defaultdict(list)
    for reject in parsed.rejects:
        faults[reject.doc_id].append({"line": reject.line, "reason": reject.reason})
    size, lengths = len(parsed.blocks), np.diff(parsed.batch.offsets)
    columns = [
        [block.doc_id for block in parsed.blocks],
        [block.piece for block in parsed.blocks],
        parsed.places,
        np.bincount(parsed.block, minlength=size),
        np.bincount(parsed.block, lengths, minlength=size).astype(np.int64),
        [faults.pop(block.doc_id, []) for block in parsed.blocks],
    ]
    return pa.record_batch(columns, schema=_SURVEY)


def _numbered(blocks: DataFrame, survey: DataFrame) -> DataFrame:
    earlier = (
        Window.partitionBy("doc_id").orderBy("piece").rowsBetween(Window.unboundedPreceding, -1)
    )
    before = survey.select("doc_id", "piece", F.sum("places").over(earlier).alias("before"))
    joined = blocks.join(before.where("piece > 0"), ["doc_id", "piece"], "left")
    return joined.withColumn("first_sentence", F.coalesce("before", F.lit(0)) + 1).drop("before")


def _count(documents: DataFrame, refused: DataFrame) -> dict[str, Counter[str]]:
    """For each source: documents by fate, what is to be tagged, and what was rejected.

    `rejected` is in documents: one that is unreadable counts 1, and any other its share of bad
    sentences.
    """
    to_tag = F.col("fate") == "tag"
    bad_share = F.least(F.try_divide("rejects", F.greatest("places", F.lit(1))), F.lit(1.0))
    readable = documents.where("not is_broken").groupBy("source")
    of_documents = readable.agg(
        F.count("*").alias("documents"),
        *(F.count_if(F.col("fate") == fate).alias(fate) for fate in _FATES),
        *(
            F.sum(F.when(to_tag, F.col(name))).alias(name)
            for name in ("sentences", "tokens", "bytes")
        ),
        F.count_if(~F.col("is_record")).alias("whole"),
        F.sum("rejects").alias("rejects"),
        F.sum(F.when(F.col("rejects") > 0, bad_share)).alias("rejected"),
    )
    of_refused = refused.groupBy("source").agg(
        *(F.count("*").alias(name) for name in ("documents", "rejects", "rejected", "refused")),
        F.count_if("transient").alias("transient"),
    )
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in of_documents.unionByName(of_refused, allowMissingColumns=True).toArrow().to_pylist():
        counts[row.pop("source")].update({name: value or 0 for name, value in row.items()})
    return counts
