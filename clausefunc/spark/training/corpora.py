"""Annotated corpora on Spark, and work on them in grouped pandas UDFs.

Executors parse the files into *cells*: pickled batches, which exist only inside Spark's shuffle.
Each job gets one copy of the cells, however many set-ups it runs on them.
"""

import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from clausefunc.errors import ClausefuncError, UsageError
from clausefunc.reading import formats
from clausefunc.reading.blocks import ReadOptions
from clausefunc.reading.paths import STANDARD_INPUT, File
from clausefunc.spark import rejects
from clausefunc.spark.progress import showing
from clausefunc.spark.sources import Batches, blocks_in, map_batches, parallelism, scan_files
from clausefunc.syntax.selection import concat
from clausefunc.taggers.fitting import UNLABELLED, Splits, for_learning
from clausefunc.taggers.learner import Need
from clausefunc.warehouse.tally import check_share

_CELLS = pa.schema(
    [
        ("file", pa.string()),
        ("line", pa.int64()),
        ("sentences", pa.int64()),
        ("cell", pa.binary()),
        ("reason", pa.string()),  # a row with a reason is a reject
    ]
)
_CANDIDATES_EACH = 50  # then the chance that none hashes to a partition is 2e-22


@dataclass(frozen=True)
class Corpus:
    cells: DataFrame
    splits: Mapping[str, Sequence[str]]  # the sources of each, in order
    digest: int
    sentences: int
    rejects: int

    def run_jobs(
        self, jobs: Sequence[Any], work: Callable[[Any, Splits], Iterable[bytes]]
    ) -> DataFrame:
        """One task for each job, whatever its size, so that jobs really run side by side."""
        splits, keys = self.splits, _partition_keys(self.cells.sparkSession, len(jobs))

        def run(group: pd.DataFrame) -> pd.DataFrame:
            batches = defaultdict(list)
            for row in group.sort_values("line", kind="stable").itertuples():
                batches[row.file].append(pickle.loads(row.cell))
            joined = {
                name: concat(parts)
                for name, files in splits.items()
                if (parts := [batch for file in files for batch in batches[file]])
            }
            del batches
            results = list(work(jobs[keys.index(group["key"].iloc[0])], joined))
            return pd.DataFrame({"result": pd.Series(results, dtype=object)})

        key = F.explode(F.lit(keys).cast("array<long>")).alias("key")
        copies = self.cells.where("reason is null").select("file", "line", "cell", key)
        return (
            copies.repartition(len(jobs), "key").groupBy("key").applyInPandas(run, "result binary")
        )


def read_corpus(
    spark: SparkSession,
    splits: Mapping[str, Sequence[File]],
    options: ReadOptions,
    layer: str,
    needs: Sequence[Need],
    max_rejects: float,
) -> Corpus:
    """Sentences to learn a layer from. The bundled model supplies the `needs` that they lack.

    Only the split named `UNLABELLED` may lack the layer.
    """
    labelled = {file.source for name in splits if name != UNLABELLED for file in splits[name]}
    files = list({file.source: file for split in splits.values() for file in split}.values())
    if any(file.location == STANDARD_INPUT for file in files):
        raise UsageError("executors cannot read standard input; give a file")

    def parse(batches: Batches) -> Batches:
        for block in blocks_in(batches, options):
            parsed = formats.parse([block], options)
            rows = [{"file": r.source, "line": r.line, "reason": r.reason} for r in parsed.rejects]
            place = {"file": block.source, "line": block.line}
            if len(parsed.batch.words):
                try:
                    batch = parsed.batch
                    if block.source in labelled:
                        batch = for_learning(batch, layer, needs)
                    rows.append({**place, "sentences": len(batch), "cell": pickle.dumps(batch)})
                except ClausefuncError as error:
                    rows.append({**place, "reason": str(error)})
            yield pa.RecordBatch.from_pylist(rows, _CELLS)

    scanned = scan_files(spark, files, options).persist(StorageLevel.DISK_ONLY)
    blocks = scanned.where("reason is null")
    refused = scanned.where("reason is not null").select(
        F.col("source").alias("file"), "line", "reason"
    )
    cells = map_batches(blocks.repartition(parallelism(spark)), parse, _CELLS)
    cells = cells.unionByName(refused, allowMissingColumns=True).persist(StorageLevel.DISK_ONLY)
    with showing(spark, f"reading the input files ({len(files):,})"):
        counts = cells.groupBy("file").agg(F.sum("sentences"), F.count("reason")).collect()
        digest = blocks.agg(F.bit_xor(F.xxhash64("source", "line", "text"))).collect()[0][0]
    sentences, refusals = sum(row[1] or 0 for row in counts), sum(row[2] for row in counts)
    if refusals:
        rejects.report(cells.where("reason is not null"), refusals)
    if not counts:
        raise ClausefuncError("the input holds no sentence")
    shares = [bad / (bad + (good or 0)) for _, good, bad in counts]
    check_share(sum(shares) / len(shares), max_rejects)
    order = {name: [file.source for file in split] for name, split in splits.items()}
    return Corpus(cells, order, digest, sentences, refusals)


def _partition_keys(spark: SparkSession, partitions: int) -> list[int]:
    """For each partition, a number that `repartition` sends there.

    The jobs' own numbers would not do: two of them could hash to one partition.
    """
    partition = F.pmod(F.hash("id"), F.lit(partitions))
    candidates = spark.range(_CANDIDATES_EACH * partitions, numPartitions=1)
    return [key for _, key in sorted(candidates.groupBy(partition).min("id").collect())]
