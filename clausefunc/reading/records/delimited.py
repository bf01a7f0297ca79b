"""CSV and TSV, as spreadsheets and scripts save them."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import TextIO

from clausefunc.reading.blocks import Block, ReadOptions, Reject
from clausefunc.reading.limits import MAX_RECORD_CHARS
from clausefunc.reading.records.fields import read_lines
from clausefunc.reading.records.grid import HEADER_LINES, Header, choose_header, row_blocks
from clausefunc.reading.records.quoting import split_rows

_DELIMITERS = "\t,;|"  # a header of one name takes the first, so that its texts may hold commas


def recognise(head: str) -> bool:
    """A first line of bare names, one of them "text", as a spreadsheet's .txt export has."""
    names = re.split(r"[,;\t]", head.partition("\n")[0].lower().replace('"', ""))
    return len(names) > 1 and "text" in names and all(name.isidentifier() for name in names)


def scan(stream: TextIO, source: str, options: ReadOptions) -> Iterator[Block | Reject]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARS))
    lines = read_lines(stream)
    head = list(islice(lines, HEADER_LINES))
    texts = [text or "" for _, text in head]
    if not "".join(texts).strip():
        return
    header, columns = choose_header(_possible_headers(texts), options)
    rows = split_rows(chain(head[header.last_line :], lines), header.delimiter, len(header.names))
    yield from row_blocks(rows, header, columns, source, options)


def _possible_headers(lines: list[str]) -> Iterator[Header]:
    """The row that starts on each line, by each delimiter that it has, the commonest first."""
    for start in range(len(lines)):
        readings = []
        for delimiter in _DELIMITERS:
            reader = csv.reader(lines[start:], delimiter=delimiter)
            cells = next(reader, [])
            readings.append(
                (len(cells), Header.of(start + 1, cells, delimiter, start + reader.line_num))
            )
        readings.sort(key=lambda reading: -reading[0])
        yield from [header for width, header in readings if width > 1] or [readings[0][1]]
