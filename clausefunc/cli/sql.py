"""clausefunc sql"""

import sys
from collections.abc import Iterable
from functools import partial
from importlib import import_module
from logging import getLogger
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from clausefunc.cli import options as o
from clausefunc.cli.printing import PRINTERS
from clausefunc.errors import ClausefuncError, UsageError

if TYPE_CHECKING:
    from clausefunc.spark.query.statements import Queries

_log = getLogger(__name__)
_SMALL_WAREHOUSE_BYTES = 100 << 20


def sql(
    query: Annotated[
        str | None,
        Argument(metavar="[QUERY]", help="Spark SQL. [default: a shell, or standard input]"),
    ] = None,
    warehouse: Annotated[str | None, Option(metavar="DIR", help="Whose tables to query.")] = None,
    also: Annotated[
        list[str] | None,
        Option(metavar="NAME=DIR", help="Another warehouse, as NAME_clauses, NAME_tokens ..."),
    ] = None,
    to: Annotated[str, Option(metavar="NAME", help="table, csv or jsonl.")] = "table",
    max_rows: Annotated[
        int, Option(min=1, metavar="N", help="Of a table; csv and jsonl have all rows.")
    ] = 1000,
    conf: o.Conf = None,
    verbose: o.Verbose = False,
) -> None:
    """Query a warehouse's tables and views, or tag text inside a query.

    \b
    clausefunc sql "SELECT kind, count(*) FROM clauses GROUP BY kind" --warehouse warehouse
    clausefunc sql "SELECT inline(tag_predicates('We left when it rained.'))" --to jsonl
    clausefunc sql --warehouse warehouse
    """
    if to not in PRINTERS:
        raise UsageError(f"--to must be one of {', '.join(PRINTERS)}")
    from clausefunc.cli.shell import piped_statements, prompt_for_statements
    from clausefunc.spark.query.script import refuse_changes

    given = list(piped_statements(iter([query or ""])))
    if query is not None and not given:
        raise UsageError("the query is empty")
    for statement in given:
        refuse_changes(statement)
    folders = {f"{name}_": folder for name, folder in o.pairs(also, "--also").items()}
    folders |= {"": warehouse} if warehouse else {}

    from clausefunc.spark.session import open_session

    # These imports take as long as a query, and so are made while the JVM starts.
    Thread(target=import_module, args=["clausefunc.spark.query.statements"]).start()
    settings = o.pairs(conf, "--conf")
    with open_session(settings, verbose=verbose, brief=_are_small(folders.values())) as spark:
        from clausefunc.spark.query.statements import Queries

        queries = Queries(spark, folders)
        attempt = partial(_attempt, queries, to, max_rows, verbose)
        if given:
            for statement in given:
                _print_result(queries, to, max_rows, statement)
        elif sys.stdin.isatty():
            prompt_for_statements(attempt)
        else:
            sys.stdin.reconfigure(encoding="utf-8-sig")  # type: ignore[union-attr]
            succeeded = [attempt(statement) for statement in piped_statements(sys.stdin)]
            if not all(succeeded):
                raise Exit(1)


def _print_result(queries: "Queries", to: str, max_rows: int, statement: str) -> None:
    """A table is laid out in memory, so it has a limit. The other formats stream."""
    if to == "table":
        header, found = queries.run(statement, max_rows + 1)
        rows = list(found)
        if header:
            PRINTERS[to](header, rows[:max_rows])
        if len(rows) > max_rows:
            _log.info(
                f"these are the first {max_rows:,} rows; raise --max-rows, "
                "or get all with --to csv or --to jsonl"
            )
    else:
        header, found = queries.run(statement)
        if header:
            PRINTERS[to](header, found)
    sys.stdout.flush()


def _attempt(queries: "Queries", to: str, max_rows: int, verbose: bool, statement: str) -> bool:
    """A statement that fails is reported, and the next one still runs."""
    from clausefunc.spark.session import SPARK_ERRORS, essence

    try:
        _print_result(queries, to, max_rows, statement)
    except (ClausefuncError, *SPARK_ERRORS) as error:
        _log.error("clausefunc: %s", error if verbose else essence(error))
        return False
    return True


def _are_small(folders: Iterable[str]) -> bool:
    """A remote warehouse is taken to be large."""
    paths = [Path(folder).expanduser() for folder in folders]
    sizes = (file.stat().st_size for path in paths for file in path.glob("*/*.parquet"))
    return all(map(Path.is_dir, paths)) and sum(sizes) < _SMALL_WAREHOUSE_BYTES
