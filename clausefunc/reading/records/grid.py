"""Rows of cells under a header, as in CSV and in a spreadsheet."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from clausefunc.errors import InputError
from clausefunc.reading.blocks import Block, ReadOptions, Reject
from clausefunc.reading.records.fields import Columns

HEADER_LINES = 20  # a title and notes may stand above the header
_VALUE = re.compile(r"-?[\d.]+|.+ .+[.!]")  # a number or a sentence, and so hardly a column's name


class Header(NamedTuple):
    """A row that may name the columns. A spreadsheet's has no delimiter."""

    line: int
    names: list[str]
    delimiter: str = ""
    last_line: int = 0  # later than `line` if a name holds a line break

    @classmethod
    def of(cls, line: int, cells: list[str], delimiter: str = "", last_line: int = 0) -> "Header":
        return cls(line, [name.strip() for name in trimmed(cells)], delimiter, last_line or line)


def choose_header(candidates: Iterable[Header], options: ReadOptions) -> tuple[Header, Columns]:
    """The first row that names the wanted columns, unless it is a title, such as "Review"."""
    lone_name: tuple[Header, Columns] | None = None
    failed: list[tuple[Header, InputError]] = []
    for header in candidates:
        if _is_row_under(header, [earlier for earlier, _ in failed]):
            continue
        try:
            columns = Columns.choose(header.names, options)
        except InputError as error:
            failed.append((header, error))
            if "id" in map(str.lower, header.names):
                lone_name = None
            continue
        if len(header.names) == 1:
            lone_name = lone_name or (header, columns)
        elif not lone_name or columns.id or options.text_column or columns.text.lower() == "text":
            return header, columns
    if lone_name:
        return lone_name
    header, failure = max(failed, key=lambda pair: min(len(pair[0].names), 2))
    raise InputError(str(failure), header.line)


def _is_row_under(row: Header, earlier: list[Header]) -> bool:
    """A record may hold the word "comment" or "text", and is no header for that."""
    has_equal_above = any(len(other.names) == len(row.names) > 1 for other in earlier)
    return has_equal_above and any(map(_VALUE.fullmatch, row.names))


def row_blocks(
    rows: Iterable[tuple[int, list[str] | str]],
    header: Header,
    columns: Columns,
    source: str,
    options: ReadOptions,
) -> Iterator[Block | Reject]:
    """`rows` has a reason in place of each row that could not be read."""
    names, number = header.names, 0
    shortest = names.index(columns.text) + 1 if columns.text in names else 0
    for line, row in rows:
        filled = trimmed(row) if isinstance(row, list) else None
        if filled in ([], names):  # files that were joined repeat their header
            continue
        number += 1
        if isinstance(row, str):
            yield columns.reject(source, line, number, row)
        elif header.delimiter and (len(filled or ()) > len(names) or len(row) < shortest):
            reason = f"this row has {len(row)} fields, and the header has {len(names)}"
            hint = f"quote a text that holds {header.delimiter!r}"
            yield columns.reject(source, line, number, f"{reason}; {hint}")
        else:
            record = dict(zip(names, row, strict=False))
            yield from columns.blocks(record, source, line, number, options)


def trimmed(row: Sequence[str]) -> list[str]:
    """Without the empty cells that a spreadsheet leaves at the end."""
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return list(row[:end])
