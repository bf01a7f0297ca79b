"""From lines to rows, where a quotation mark may be CSV's own or a part of the text.

Spreadsheets quote a cell that holds a line break. Scripts often write TSV with no quoting at all,
and then two rows can pass for one:

    1 ⇥ "The soup was cold.
    2 ⇥ The bread was worse."
"""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator

from clausefunc.reading.records.fields import TOO_LONG

Line = tuple[int, str | None]  # its number, and its text unless that is too long
_STRAY_QUOTE = 'a quotation mark is out of place; inside quotes, write it as ""'
# How prose goes on after a comma: with a space, a line end, or the digits of 2,000.
_PROSE_AFTER_MARK = re.compile(r'\s|"?$|\d{3}\b')


def split_rows(
    lines: Iterable[Line], delimiter: str, width: int
) -> Iterator[tuple[int, list[str] | str]]:
    """Rows or reasons, each with its first line. A stray quote costs at most its own line."""
    feed = _Feed(lines)
    reader = csv.reader(feed, delimiter=delimiter, strict=True)
    file_uses_quoting = False
    while True:
        feed.taken.clear()
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield _first_line_alone(feed, delimiter)
            continue
        first, last = feed.taken[0][0], feed.taken[-1][0]
        texts = [text or "" for _, text in feed.taken]
        if first == last:
            merges_cells = delimiter == "\t" and len(row) < width == texts[0].count("\t") + 1
            yield _first_line_alone(feed, delimiter) if merges_cells else (first, row)
        elif not _are_separate_rows(texts, delimiter, min(len(row), width)):
            file_uses_quoting = True
            yield first, row
        elif delimiter == "\t" and not file_uses_quoting:
            yield _first_line_alone(feed, delimiter)
        else:
            doubt = f"the quotation from here to line {last} seems to run over several rows"
            yield first, f'{doubt}; close it, and inside quotes write a quotation mark as ""'


class _Feed:
    """Lines for `csv.reader`. It keeps those of the present row, so they can be read again."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._unread, self._put_back = iter(lines), deque[Line]()
        self.taken: list[Line] = []

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        line = self._put_back.popleft() if self._put_back else next(self._unread)
        self.taken.append(line)
        if line[1] is None:
            raise csv.Error
        return line[1]

    def keep_first(self) -> Line:
        self._put_back.extendleft(reversed(self.taken[1:]))
        return self.taken[0]


def _first_line_alone(feed: _Feed, delimiter: str) -> tuple[int, list[str] | str]:
    line, text = feed.keep_first()
    if text is None:
        return line, TOO_LONG
    return line, text.rstrip("\r\n").split("\t") if delimiter == "\t" else _STRAY_QUOTE


def _are_separate_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether the lines of one quoted row would each be a row if the quotes were plain text."""
    first, *later = (line.rstrip("\r\n").split(delimiter) for line in lines if line.strip())
    width = max(width, 2)
    if len(first) < width:
        return False
    rows = [row for row in later if len(row) >= width and _could_start_row(first[0], row[0])]
    if delimiter == "\t":
        return bool(rows)
    # Texts are full of commas, so it takes more to doubt the quotes.
    plain_rows = [row for row in rows if not _is_prose(row, delimiter)]
    return not _is_prose(first, delimiter) and 2 * len(plain_rows) > len(later)


def _is_prose(cells: list[str], delimiter: str) -> bool:
    return bool(_PROSE_AFTER_MARK.match(delimiter.join(cells[1:])))


def _could_start_row(first_cell: str, later_cell: str) -> bool:
    """An indented line of a text is no row, nor is one with words where rows have a number."""
    if first_cell.isdigit():
        return any(map(str.isdigit, later_cell))
    return bool(later_cell.strip()) or not first_cell.strip()
