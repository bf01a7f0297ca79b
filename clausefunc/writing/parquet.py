"""Rows as one Parquet file, with a row group for each batch."""

from collections.abc import Iterable
from typing import BinaryIO

import pyarrow as pa


def write(batches: Iterable[pa.RecordBatch], schema: pa.Schema, stream: BinaryIO) -> None:
    from pyarrow.parquet import ParquetWriter

    with ParquetWriter(stream, schema) as writer:
        for rows in filter(len, batches):
            writer.write_batch(rows)
