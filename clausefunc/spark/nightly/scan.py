"""A night's sources as one DataFrame of blocks and rejects."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import NamedTuple

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql.types import DataType, StringType, StructType

from clausefunc.errors import InputError
from clausefunc.reading.blocks import ReadOptions, Reject, document_id
from clausefunc.reading.records.fields import Columns
from clausefunc.spark.frames import local_frame
from clausefunc.spark.sources import SCANNED, Batches, as_batches, map_batches, quoted, scan_each
from clausefunc.storage import Storage, as_uri
from clausefunc.warehouse.identity import Source
from clausefunc.warehouse.inputs import CATALOG_TABLE, SourceFile


def scan_sources(
    spark: SparkSession, sources: Sequence[Source], options: ReadOptions, storage: Storage
) -> DataFrame:
    files = [
        each
        for source in sources
        if not source.input.is_table
        for each in SourceFile.all_of(source.input, source.name)
    ]
    scan = partial(SourceFile.scan, options=options, storage=storage)
    of_files = scan_each(spark, [(each, each.file.size) for each in files], scan)
    of_tables = [_scan_table(spark, each, options) for each in sources if each.input.is_table]
    return reduce(DataFrame.union, of_tables, of_files)


def _scan_table(spark: SparkSession, source: Source, options: ReadOptions) -> DataFrame:
    name, files = source.name, source.input.files
    if files:
        table = spark.read.format("delta").load(as_uri(files[0].location))
    else:
        table = spark.read.table(source.input.place.removeprefix(CATALOG_TABLE))
    fields = dict(_fields(table.schema))
    strings = [key for key, field in fields.items() if isinstance(field.kind, StringType)]
    try:
        columns = Columns.choose(list(fields), options, strings)
        if columns.id is None:  # rows have no order, so they cannot be numbered
            raise InputError(f"name the id column with --id-column: {', '.join(table.columns)}")
    except InputError as error:
        reject = Reject(name, 0, str(error), document_id(name, None), fatal=True)
        return local_frame(spark, [vars(reject)], SCANNED)

    def scan(batches: Batches) -> Batches:
        records = (
            row for batch in batches for row in batch.rename_columns(columns.needed).to_pylist()
        )
        return as_batches(
            item for row in records for item in columns.blocks(row, name, 0, 0, options)
        )

    needed = [fields[key].column.cast("string") for key in columns.needed]
    numbered = (column.alias(f"column_{number}") for number, column in enumerate(needed))
    return map_batches(table.select(*numbered), scan, SCANNED)


class _Field(NamedTuple):
    column: Column
    kind: DataType


def _fields(schema: StructType, parent: Column | None = None) -> Iterator[tuple[str, _Field]]:
    """With those inside structs, as "post.body"."""
    for field in schema:
        column = quoted(field.name) if parent is None else parent.getField(field.name)
        yield field.name, _Field(column, field.dataType)
        if isinstance(field.dataType, StructType):
            for name, inner in _fields(field.dataType, column):
                yield f"{field.name}.{name}", inner
