"""Parquet files. A row's number stands in for the line."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

import pyarrow as pa

from clausefunc.reading.blocks import Block, ReadOptions, Reject
from clausefunc.reading.records.fields import Columns
from clausefunc.reading.streams import with_random_access

SIGNATURE = rb"PAR1.*\0"


def scan(stream: BinaryIO, source: str, options: ReadOptions) -> Iterator[Block | Reject]:
    from pyarrow.parquet import ParquetFile  # slow to import, and seldom needed

    file = ParquetFile(with_random_access(stream))
    schema = file.schema_arrow
    strings = [field.name for field in schema if field.type in (pa.string(), pa.large_string())]
    columns = Columns.choose(list(_paths(schema)), options, strings)
    batches = file.iter_batches(batch_size=256, columns=columns.needed, use_threads=False)
    rows = (row for batch in batches for row in batch.to_pylist())
    for number, row in enumerate(rows, 1):
        yield from columns.blocks(row, source, number, number, options)


def _paths(fields: Iterable[pa.Field]) -> Iterator[str]:
    for field in fields:
        yield field.name
        if pa.types.is_struct(field.type):
            yield from (f"{field.name}.{inner}" for inner in _paths(field.type))
