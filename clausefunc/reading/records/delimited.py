"""CSV and TSV, as spreadsheets and scripts save them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TextIO

from clausefunc.errors import InputError
from clausefunc.reading.blocks import Block, ReadOptions, Reject
from clausefunc.reading.limits import MAX_RECORD_CHARS
from clausefunc.reading.records.fields import TOO_LONG, Columns, read_lines

_DELIMITERS = ",;\t|"
_HEADER_LINES = 20  # a title and notes may stand above the header
Line = tuple[int, str | None]


def recognise(head: str) -> bool:
    """A first line of bare names, one of them "text", as a spreadsheet's .txt export has."""
    names = re.split(r"[,;\t]", head.partition("\n")[0].lower().replace('"', ""))
    return len(names) > 1 and "text" in names and all(name.isidentifier() for name in names)


def scan(stream: TextIO, source: str, options: ReadOptions) -> Iterator[Block | Reject]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARS))
    lines = read_lines(stream)
    head = list(islice(lines, _HEADER_LINES))
    if not any(text and text.strip() for _, text in head):
        return
    header_line, delimiter, header, columns = _find_header(head, options)
    number = 0
    for line, row in _rows(chain(head[header_line:], lines), delimiter):
        if isinstance(row, list) and (not "".join(row).strip() or _trimmed(row) == header):
            continue
        number += 1
        if isinstance(row, str):
            yield Reject(source, line, row)
        elif len(_trimmed(row)) > len(header) or len(row) <= header.index(columns.text):
            reason = f"this row has {len(row)} fields, and the header has {len(header)}"
            yield Reject(source, line, f"{reason}; quote a text that holds {delimiter!r}")
        else:
            record = dict(zip(header, row, strict=False))
            yield from columns.blocks(record, source, line, number, options)


def _find_header(head: list[Line], options: ReadOptions) -> tuple[int, str, list[str], Columns]:
    """The first line that names the wanted columns."""
    candidates = []
    for line, text in head:
        rows = [(next(csv.reader([text or ""], delimiter=mark), []), mark) for mark in _DELIMITERS]
        row, delimiter = max(rows, key=lambda pair: len(pair[0]))
        header = [name.strip() for name in _trimmed(row)]
        try:
            return line, delimiter, header, Columns.choose(header, options)
        except InputError as error:
            candidates.append((len(header) < 2, not header, line, str(error)))
    *_, line, reason = min(candidates)
    raise InputError(reason, line)


def _trimmed(row: list[str]) -> list[str]:
    """Without the empty cells that a spreadsheet leaves at the end."""
    filled = [index for index, cell in enumerate(row) if cell.strip()]
    return row[: filled[-1] + 1] if filled else []


def _rows(lines: Iterable[Line], delimiter: str) -> Iterator[tuple[int, list[str] | str]]:
    """Rows, or reasons. A stray quote costs its own line, and the lines after it are read again."""
    unread, again, taken = iter(lines), deque[Line](), list[Line]()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(unread, None):
            taken.append(line)
            if line[1] is None:
                raise csv.Error
            yield line[1]

    while True:
        taken.clear()
        try:
            row = next(csv.reader(feed(), delimiter=delimiter, strict=True))
            yield taken[0][0], row
        except StopIteration:
            return
        except csv.Error:
            (line, text), *swallowed = taken
            again.extendleft(reversed(swallowed))
            if text is None:
                yield line, TOO_LONG
            elif delimiter == "\t":  # scripts write TSV without quoting
                yield line, text.rstrip("\r\n").split("\t")
            else:
                yield line, 'a quotation mark is out of place; inside quotes, write it as ""'
