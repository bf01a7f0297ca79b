"""Rows of cells under a header, as in CSV and in a spreadsheet."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from clausefunc.errors import InputError
from clausefunc.reading.blocks import Block, ReadOptions, Reject
from clausefunc.reading.records.fields import Columns

HEADER_LINES = 20  # a title and notes may stand above the header


class Header(NamedTuple):
    line: int
    names: list[str]
    delimiter: str = ""
    last_line: int = 0  # later than `line` if a name holds a line break

    @classmethod
    def of(cls, line: int, cells: list[str], delimiter: str = "", last_line: int = 0) -> "Header":
        return cls(line, [name.strip() for name in trimmed(cells)], delimiter, last_line or line)


def choose_header(candidates: Iterable[Header], options: ReadOptions) -> tuple[Header, Columns]:
    """The first that names the wanted columns, unless it is a title, such as "Review"."""
    usable, failures = [], []
    for header in candidates:
        try:
            usable.append((header, Columns.choose(header.names, options)))
        except InputError as error:
            failures.append((len(header.names) < 2, not header.names, header.line, str(error)))
        if usable and len(usable[0][0].names) > 1:
            break
    if not usable:
        *_, line, reason = min(failures, key=lambda failure: failure[:3])
        raise InputError(reason, line)
    with_ids = (found for found in usable if found[1].id and len(found[0].names) > 1)
    named_text = (f for f in usable if len(f[0].names) > 1 and f[1].text.lower() == "text")
    return next(with_ids, None) or next(named_text, None) or usable[0]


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
