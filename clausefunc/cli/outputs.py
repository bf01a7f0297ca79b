"""What `tag` can write. Each output turns a parsed batch into text, on any thread."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from clausefunc.reading.blocks import Parsed
from clausefunc.results import tree_text
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.writing import conll, html, terminal
from clausefunc.writing.json_lines import to_json_lines


def _write_strings(batches: Iterable[list[pa.StringArray]]) -> None:
    """Fresh Arrow strings lie end to end in one buffer, which is written as it is."""
    for strings in filter(len, chain.from_iterable(batches)):
        sys.stdout.buffer.write(strings.buffers()[2][: pc.sum(pc.binary_length(strings)).as_py()])
        sys.stdout.buffer.flush()


def _as_lines(strings: pa.StringArray) -> list[pa.StringArray]:
    return [pc.binary_join_element_wise(strings, "\n", "")]


@dataclass(frozen=True)
class Output:
    render: Callable[[Pipeline, Parsed, Sequence[str]], Any]
    write: Callable[[Iterable[Any]], None] = _write_strings


def _jsonl(pipeline: Pipeline, parsed: Parsed, kept: Sequence[str]) -> list[pa.StringArray]:
    return to_json_lines(pipeline.rows(parsed, None, kept).to_struct_array())


def _trees(pipeline: Pipeline, parsed: Parsed, kept: Sequence[str]) -> list[pa.StringArray]:
    return _as_lines(tree_text.write(pipeline.tag(parsed.batch)))


def _conll(pipeline: Pipeline, parsed: Parsed, kept: Sequence[str]) -> list[pa.StringArray]:
    return _as_lines(conll.write(pipeline.tag(parsed.batch, trees=False)))


def _rows(pipeline: Pipeline, parsed: Parsed, kept: Sequence[str]) -> pa.RecordBatch:
    return pipeline.rows(parsed)


def _each_row(batches: Iterable[pa.RecordBatch]) -> Iterator[dict[str, Any]]:
    return (row for batch in batches for row in batch.to_pylist())


def _write_html(batches: Iterable[pa.RecordBatch]) -> None:
    sys.stdout.writelines(html.page(_each_row(batches)))


def _write_brackets(batches: Iterable[pa.RecordBatch]) -> None:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    for row in _each_row(batches):
        print(terminal.draw(row, colour=colour))


OUTPUTS = {
    "jsonl": Output(_jsonl),
    "trees": Output(_trees),
    "conll": Output(_conll),
    "html": Output(_rows, _write_html),
    "brackets": Output(_rows, _write_brackets),
}
