"""Excel workbooks. Each sheet that has a text column is a file of records."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import BinaryIO

from clausefunc.errors import InputError
from clausefunc.reading import confined
from clausefunc.reading.blocks import Block, ReadOptions, Reject
from clausefunc.reading.members import scan_member
from clausefunc.reading.records import sheets
from clausefunc.reading.records.grid import HEADER_LINES, Header, choose_header, row_blocks
from clausefunc.reading.streams import read_whole

MAIN_PART = r"xl/workbook\.(xml|bin)"
_Row = tuple[int, list[str]]


def scan(stream: BinaryIO, source: str, options: ReadOptions) -> Iterator[Block | Reject]:
    text_only = replace(options, id_column=None, keep_columns=())
    passed_over, has_records = [], False
    for name, group in groupby(confined.run(sheets.rows, read_whole(stream)), lambda row: row[0]):
        rows = ((number, cells) for _, number, cells in group)
        head = list(islice(rows, HEADER_LINES))
        try:
            choose_header((Header.of(*row) for row in head), text_only)
        except InputError as error:  # notes, totals or a chart's data
            passed_over.append(InputError(f"in {name}: {error}", error.line))
            continue
        has_records = True
        yield from scan_member(_scan_sheet(head, rows, source, options), source, name)
    if passed_over and not has_records:
        raise passed_over[0]


def _scan_sheet(
    head: list[_Row], rest: Iterator[_Row], source: str, options: ReadOptions
) -> Iterator[Block | Reject]:
    header, columns = choose_header((Header.of(*row) for row in head), options)
    rows = (row for row in chain(head, rest) if row[0] > header.line)
    yield from row_blocks(rows, header, columns, source, options)
