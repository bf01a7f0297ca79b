"""From what `tag` has read to what it writes, on several threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, BinaryIO, TypeVar

import pyarrow as pa

from clausefunc.errors import UsageError
from clausefunc.reading.blocks import Parsed
from clausefunc.results.grains import Grain, find_grain
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.writing import drawing
from clausefunc.writing.destination import STANDARD_OUTPUT, suffix_of
from clausefunc.writing.formats import OUTPUTS, Output, Takes

_In = TypeVar("_In")
_Out = TypeVar("_Out")


def choose_output(
    to: str | None, rows: str | None, out: str, *, is_terminal: bool
) -> tuple[Output, Grain]:
    """From --to, --rows and --out. `is_terminal` is about standard output."""
    names = ", ".join(OUTPUTS)
    if to is None and out != STANDARD_OUTPUT:
        to = next((name for name in OUTPUTS if suffix_of(out) in OUTPUTS[name].suffixes), None)
        if to is None:
            raise UsageError(f"the name {out} tells no format; add --to with one of {names}")
    if to is None:
        to = ("csv" if rows else "brackets") if is_terminal else "jsonl"
    if to not in OUTPUTS:
        raise UsageError(f"--to must be one of {names}")
    output = OUTPUTS[to]
    if not output.is_text and is_terminal and out == STANDARD_OUTPUT:
        raise UsageError(f"{to} is not text; name a file with --out")
    if output.takes is Takes.TABLE:
        return output, find_grain(rows or output.rows, "--rows")
    if rows not in (None, output.rows):
        tables = ", ".join(name for name in OUTPUTS if OUTPUTS[name].takes is Takes.TABLE)
        raise UsageError(f"--to {to} writes sentences; --rows {rows} needs one of {tables}")
    return output, Grain(drawing.COLUMNS)


@dataclass(frozen=True)
class Tagging:
    pipeline: Pipeline
    output: Output
    grain: Grain
    keep_columns: Sequence[str] = ()

    def write(self, batches: Iterable[Parsed], stream: BinaryIO, threads: int) -> None:
        if self.grain.of_batches is None:
            encoded = _in_order(self.encode, batches, threads)
        else:
            rows = self.grain.of_batches(_in_order(self._sentences, batches, threads))
            encoded = map(self.output.encode, rows)
        self.output.write(encoded, self.grain.schema(self.keep_columns), stream)

    def encode(self, parsed: Parsed) -> Any:
        takes = self.output.takes
        if takes in (Takes.TREES, Takes.BRACKETS):
            return self.output.encode(self.pipeline.tag(parsed.batch, trees=takes is Takes.TREES))
        return self.output.encode(self.grain.of_batch(self._sentences(parsed)))

    def _sentences(self, parsed: Parsed) -> pa.RecordBatch:
        return self.pipeline.rows(parsed, None, self.keep_columns, self.grain.reads)


def _in_order(
    function: Callable[[_In], _Out], items: Iterable[_In], threads: int
) -> Iterator[_Out]:
    """`map` on threads, reading no further ahead than they can work."""
    pool, running = ThreadPoolExecutor(threads), deque[Future[_Out]]()
    try:
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
