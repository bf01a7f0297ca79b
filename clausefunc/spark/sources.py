"""Files as a DataFrame of blocks. All reading happens on the executors."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields
from functools import partial
from typing import Any, TypeVar

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from clausefunc.reading import formats
from clausefunc.reading.blocks import Block, Parsed, ReadOptions, Reject, Syntax
from clausefunc.reading.files import BATCH_CHARS, gather, scan_file
from clausefunc.reading.paths import File
from clausefunc.spark.session import storage_of
from clausefunc.warehouse.documents import id_from

# A row is a block or, if it has a reason, a reject.
SCANNED = pa.schema(
    [
        *((name, pa.string()) for name in ("doc_id", "source", "record_id", "syntax", "text")),
        *((name, pa.int64()) for name in ("line", "piece", "char_offset", "first_sentence")),
        ("fields", pa.list_(pa.string())),
        *((name, pa.string()) for name in ("member", "id_from", "text_column")),
        ("is_text_guessed", pa.bool_()),
        ("is_record", pa.bool_()),
        ("reason", pa.string()),
        ("fatal", pa.bool_()),
        ("transient", pa.bool_()),
    ]
)
_BLOCK_FIELDS = [field.name for field in fields(Block) if field.name in SCANNED.names]
_TASK_BYTES = 64 << 20
_OPENING_BYTES = 20_000  # what opening a file costs, as bytes read
Batches = Iterator[pa.RecordBatch]
T = TypeVar("T")


def map_batches(
    rows: DataFrame, function: Callable[[Batches], Batches], schema: pa.Schema
) -> DataFrame:
    return rows.mapInArrow(function, from_arrow_schema(schema))


def parallelism(spark: SparkSession) -> int:
    return spark.sparkContext.defaultParallelism


def task_count(spark: SparkSession, size: float, at_most: int) -> int:
    """A multiple of the cores, so that none of them idles through the last round."""
    cores = parallelism(spark)
    return cores * max(math.ceil(size / cores / at_most), 1)


def scan_files(spark: SparkSession, files: Sequence[File], options: ReadOptions) -> DataFrame:
    scan = partial(scan_file, options=options, storage=storage_of(spark))
    return scan_each(spark, [(file, file.size) for file in files], scan)


def scan_each(
    spark: SparkSession,
    sized: Sequence[tuple[T, int]],
    scan: Callable[[T], Iterable[Block | Reject]],
) -> DataFrame:
    """One task runs through each file. That is quick; a shuffle then spreads the slow work."""
    total = sum(size + _OPENING_BYTES for _, size in sized)
    tasks = max(min(task_count(spark, total, _TASK_BYTES), len(sized)), 1)
    shares = _share_out(sized, tasks)

    def scan_shares(batches: Batches) -> Batches:
        own = (file for batch in batches for task in batch["id"] for file in shares[task.as_py()])
        return as_batches(item for file in own for item in scan(file))

    return map_batches(spark.range(tasks, numPartitions=tasks), scan_shares, SCANNED)


def _share_out(sized: Sequence[tuple[T, int]], tasks: int) -> list[list[T]]:
    """The largest file first, each to the task that has the least so far."""
    shares: list[list[T]] = [[] for _ in range(tasks)]
    loads = [(0, task) for task in range(tasks)]
    for file, size in sorted(sized, key=lambda pair: -pair[1]):
        load, task = loads[0]
        heapq.heapreplace(loads, (load + size + _OPENING_BYTES, task))
        shares[task].append(file)
    return shares


def quoted(name: str) -> Column:
    return F.col("`" + name.replace("`", "``") + "`")


def as_batches(items: Iterable[Block | Reject]) -> Batches:
    rows: list[dict[str, Any]] = []
    size = 0
    for item in items:
        row = vars(item)
        if isinstance(item, Block):
            derived = {
                "doc_id": item.doc_id,
                "id_from": id_from(item),
                "text_column": item.columns and item.columns.text,
                "is_text_guessed": item.columns and item.columns.text_is_guessed,
                "is_record": item.is_record,
                "syntax": item.syntax.encode(),
            }
            row = {**row, **derived, "fields": list(item.fields.values())}
        rows.append(row)
        size += len(row.get("text", "")) + 200
        if size > 4 * BATCH_CHARS:
            yield pa.RecordBatch.from_pylist(rows, SCANNED)
            rows, size = [], 0
    yield pa.RecordBatch.from_pylist(rows, SCANNED)


def spread(blocks: DataFrame, tasks: int) -> DataFrame:
    """Evenly, and in order: neighbours share a syntax and many words, which are looked up once."""
    return blocks.repartition(tasks).sortWithinPartitions("syntax", "doc_id", "piece")


def blocks_in(batches: Batches, options: ReadOptions) -> Iterator[Block]:
    for batch in batches:
        for row in batch.select(_BLOCK_FIELDS).to_pylist():
            row["fields"] = dict(zip(options.keep_columns, row["fields"], strict=False))
            yield Block(**{**row, "syntax": Syntax.decode(row["syntax"])})


def parse_blocks(batches: Batches, options: ReadOptions) -> Iterator[Parsed]:
    for group in gather(blocks_in(batches, options)):
        if isinstance(group, list):
            yield formats.parse(group, options)
