"""Rows as CSV that a spreadsheet opens rightly. Null is an empty cell, and an array is JSON."""

import codecs
from collections.abc import Iterable
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from clausefunc.writing.json_lines import to_json

FORMULA = r"^(\s*[=+\-@]|[\t\r])"  # what a spreadsheet would run
NEGATIVE_NUMBER = r"^-[0-9]+(\.[0-9]+)?$"


def encode(rows: pa.RecordBatch) -> pa.Buffer:
    import pyarrow.csv

    cells = pa.record_batch([_as_cells(column) for column in rows.columns], rows.column_names)
    sink = pa.BufferOutputStream()
    pyarrow.csv.write_csv(cells, sink, pyarrow.csv.WriteOptions(include_header=False))
    return sink.getvalue()


def write(batches: Iterable[pa.Buffer], schema: pa.Schema, stream: BinaryIO) -> None:
    """Excel reads a file as UTF-8 only if it starts with a byte order mark."""
    mark = b"" if stream.isatty() else codecs.BOM_UTF8
    stream.write(mark + ",".join(schema.names).encode() + b"\n")
    for lines in batches:
        stream.write(lines)
        stream.flush()


def _as_cells(column: pa.Array) -> pa.Array:
    if pa.types.is_nested(column.type):
        return pc.if_else(column.is_valid(), to_json(column), None)
    return _without_formulas(column) if pa.types.is_string(column.type) else column


def _without_formulas(texts: pa.StringArray) -> pa.StringArray:
    """An apostrophe in front keeps such a cell text."""
    is_formula = pc.match_substring_regex(texts, FORMULA)
    if not is_formula.true_count:
        return texts
    is_formula = pc.and_not(is_formula, pc.match_substring_regex(texts, NEGATIVE_NUMBER))
    return pc.if_else(is_formula, pc.binary_join_element_wise("'", texts, ""), texts)
