"""clausefunc tag"""

import sys
from typing import Annotated

from typer import Option

from clausefunc.cli import options as o
from clausefunc.cli.start_up import skip_slow_imports
from clausefunc.cli.tally import Tally
from clausefunc.errors import UsageError
from clausefunc.machine import usable_cores


def tag(
    paths: o.OptionalPaths = None,
    model: o.Models = None,
    to: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="csv, parquet, jsonl, trees, conll, html or brackets. "
            "[default: by the name of --out; else brackets, or jsonl if piped]",
        ),
    ] = None,
    rows: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="For csv, parquet and jsonl: sentences, clauses, predicates or documents. "
            "[default: predicates for csv, else sentences]",
        ),
    ] = None,
    out: Annotated[
        str, Option(metavar="FILE", help="Write there, not to standard output.", show_default=False)
    ] = "-",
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
    clausefunc tag articles/ --rows predicates --out predicates.csv
    clausefunc tag essays/ --rows documents --to csv > complexity.csv
    clausefunc tag parsed.mrg --to trees
    """
    if not paths and sys.stdin.isatty():
        raise UsageError("give a PATH, or pipe text in; see clausefunc tag --help")
    skip_slow_imports()
    from clausefunc.cli.outputs import Tagging, choose_output
    from clausefunc.reading.files import read
    from clausefunc.reading.paths import find_files
    from clausefunc.storage import Storage
    from clausefunc.taggers.pipeline import Pipeline
    from clausefunc.writing.destination import check_not_input, open_destination

    output, grain = choose_output(to, rows, out, is_terminal=sys.stdout.isatty())
    options = o.read_options(
        format, encoding, text_column, id_column, keep_columns, sentence_per_line
    )
    storage = Storage()
    files = find_files(paths or ["-"], storage, source)
    check_not_input(out, [file.location for file in files])
    pipeline = Pipeline.load(model or (), storage, keep_tags=keep_tags)
    tally = Tally()
    batches = tally.watch(read(tally.count(files), pipeline.reading(options), storage))
    with open_destination(out, is_text=output.is_text) as stream:
        tagging = Tagging(pipeline, output, grain, options.keep_columns)
        tagging.write(batches, stream, threads=jobs or usable_cores())
    tally.exit()
