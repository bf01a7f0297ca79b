"""The command line. Commands import what they need when they run, so that --help is instant."""

import logging
import os
import re
import sys
from typing import Annotated

import typer

from clausefunc.cli import evaluate, experiment, explain, sql, starter, tag, train, warehouse
from clausefunc.errors import BusyError, ClausefuncError, UsageError

app = typer.Typer(
    help="Find the clauses of English sentences and the function of their parts.",
    epilog="Start with: clausefunc tag article.txt",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    tag.tag,
    warehouse.tag_corpus,
    sql.sql,
    train.train,
    evaluate.evaluate,
    experiment.experiment,
    explain.explain,
    warehouse.report,
    warehouse.compact,
    warehouse.forget,
    warehouse.register,
    starter.starter,
):
    app.command(short_help=re.split(r"\.\s", command.__doc__ or "")[0] + ".")(command)

_EXIT_CODES = {UsageError: 2, BusyError: 75}


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"clausefunc {version('clausefunc')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main(*command: str) -> None:
    """Runs the process's arguments, after `command` if a job gives one."""
    # Nothing here gains from threads in NumPy's BLAS, and starting them takes time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator hands each large buffer back, and then has it zeroed again.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    log = logging.getLogger("clausefunc")
    log.handlers = [logging.StreamHandler()]
    log.setLevel(logging.INFO)
    log.propagate = False
    logging.getLogger().addHandler(logging.NullHandler())  # py4j would log a Ctrl-C as a traceback
    try:
        app([*command, *sys.argv[1:]], prog_name="clausefunc")
    except (ClausefuncError, OSError) as error:
        log.error("clausefunc: %s", error)
        sys.exit(_EXIT_CODES.get(type(error), 1))  # type: ignore[arg-type]
