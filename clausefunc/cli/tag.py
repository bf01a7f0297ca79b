"""clausefunc tag"""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Annotated, TypeVar

from typer import Option

from clausefunc.cli import options as o
from clausefunc.cli.start_up import skip_slow_imports
from clausefunc.cli.tally import Tally
from clausefunc.errors import UsageError
from clausefunc.machine import usable_cores

_In = TypeVar("_In")
_Out = TypeVar("_Out")


def tag(
    paths: o.OptionalPaths = None,
    model: o.Models = None,
    to: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="jsonl, trees, conll, html or brackets. [default: brackets, or jsonl if piped]",
        ),
    ] = None,
    format: o.Format = None,
    encoding: o.Encoding = "utf-8",
    text_column: o.TextColumn = None,
    id_column: o.IdColumn = None,
    keep_columns: o.KeepColumns = None,
    sentence_per_line: o.SentencePerLine = False,
    keep_tags: o.KeepTags = False,
    source: o.Source = None,
    jobs: Annotated[int, Option(min=0, metavar="N", help="Cores to use; 0 for all.")] = 0,
) -> None:
    """Tag files or standard input on this machine, without Spark.

    \b
    clausefunc tag article.txt
    clausefunc tag articles/ --to jsonl > sentences.jsonl
    clausefunc tag parsed.mrg --to trees
    """
    if not paths and sys.stdin.isatty():
        raise UsageError("give a PATH, or pipe text in; see clausefunc tag --help")
    skip_slow_imports()
    from clausefunc.cli.outputs import OUTPUTS
    from clausefunc.reading.files import read
    from clausefunc.reading.paths import find_files
    from clausefunc.storage import Storage
    from clausefunc.taggers.pipeline import Pipeline

    output = OUTPUTS.get(to or ("brackets" if sys.stdout.isatty() else "jsonl"))
    if output is None:
        raise UsageError(f"--to must be one of {', '.join(OUTPUTS)}")
    options = o.read_options(
        format, encoding, text_column, id_column, keep_columns, sentence_per_line
    )
    storage, tally = Storage(), Tally()
    pipeline = Pipeline.load(model or (), storage, keep_tags=keep_tags)
    options = pipeline.reading(options)
    batches = tally.watch(read(find_files(paths or ["-"], storage, source), options, storage))
    kept = options.keep_columns
    output.write(_in_order(lambda parsed: output.render(pipeline, parsed, kept), batches, jobs))
    tally.exit()


def _in_order(function: Callable[[_In], _Out], items: Iterable[_In], jobs: int) -> Iterator[_Out]:
    """`map` on threads, reading no further ahead than they can work."""
    threads = jobs or usable_cores()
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
