"""What `tag` can write. A new output is a file in this folder and a line in `OUTPUTS`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, BinaryIO

import pyarrow as pa

from clausefunc.results import tree_text
from clausefunc.writing import conll, csv, html, json_lines, parquet, strings, terminal


class Takes(Enum):
    TABLE = auto()  # Arrow rows of the grain that --rows names
    DRAWING = auto()  # Arrow rows of `drawing.COLUMNS`
    TREES = auto()  # a tagged `Batch`
    BRACKETS = auto()  # a `Batch` with chunks and clause brackets, and perhaps no trees


@dataclass(frozen=True)
class Output:
    """`encode` runs on any thread, for each batch. `write` gets its results in order.

    `write` also gets the schema of the rows, so that no rows at all still make a valid file.
    """

    suffixes: tuple[str, ...]  # of an --out that means this format
    takes: Takes
    encode: Callable[[Any], Any] = lambda rows: rows
    write: Callable[[Iterable[Any], pa.Schema, BinaryIO], None] = strings.write
    rows: str = "sentences"  # when --rows is left out
    is_text: bool = True


OUTPUTS = {
    "csv": Output((".csv",), Takes.TABLE, csv.encode, csv.write, rows="predicates"),
    "parquet": Output((".parquet",), Takes.TABLE, write=parquet.write, is_text=False),
    "jsonl": Output((".jsonl", ".ndjson"), Takes.TABLE, json_lines.encode),
    "trees": Output((".mrg", ".trees"), Takes.TREES, strings.as_lines(tree_text.write)),
    "conll": Output((".conll",), Takes.BRACKETS, strings.as_lines(conll.write)),
    "html": Output((".html", ".htm"), Takes.DRAWING, write=html.write),
    "brackets": Output((), Takes.DRAWING, write=terminal.write),
}
