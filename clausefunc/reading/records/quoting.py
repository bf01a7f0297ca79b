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
_PROSE_AFTER_COMMA = re.compile(r'\s|"?$|\d{3}\b')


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
    wide_enough = [cells for cells in later if len(cells) >= width]
    if delimiter == "\t":
        return any(_could_start_row(first[0], cells[0]) for cells in wide_enough)
    # Texts are full of commas, so it takes more to doubt the quotes.
    return 2 * sum(_has_shape_of(first, cells) for cells in wide_enough) > len(later)


def _could_start_row(first_cell: str, later_cell: str) -> bool:
    """An indented line of a text is no row, nor is one with words where rows have a number."""
    if first_cell.isdigit():
        return any(map(str.isdigit, later_cell))
    return bool(later_cell.strip()) or not first_cell.strip()


def _has_shape_of(first: list[str], later: list[str]) -> bool:
    """Compares the cells before the one in which the quotation opens, or else the last ones."""
    opening = next((place for place, cell in enumerate(first) if cell.startswith('"')), 0)
    if not opening:
        return _shape(first[-1]) == _shape(later[-1]) and bool(first[-1][:1].strip())
    if len(later) <= opening:
        return False
    shapes = [[_shape(cell) for cell in cells[:opening]] for cells in (first, later)]
    return shapes[0] == shapes[1] and not _PROSE_AFTER_COMMA.match(later[opening])


def _shape(cell: str) -> tuple[bool, bool]:
    """Tells ids, numbers, dates and labels from each other, and from prose."""
    return any(map(str.isdigit, cell)), " " in cell
