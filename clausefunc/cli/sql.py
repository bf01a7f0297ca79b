"""clausefunc sql"""

from typing import Annotated

from typer import Argument, Option

from clausefunc.cli import options as o
from clausefunc.cli.printing import PRINTERS
from clausefunc.errors import UsageError


def sql(
    query: Annotated[str, Argument(metavar="QUERY", help="Spark SQL.")],
    warehouse: Annotated[str | None, Option(metavar="DIR", help="Whose tables to query.")] = None,
    also: Annotated[
        list[str] | None,
        Option(metavar="NAME=DIR", help="Another warehouse, as NAME_clauses, NAME_tokens ..."),
    ] = None,
    to: Annotated[str, Option(metavar="NAME", help="table, csv or jsonl.")] = "table",
    conf: o.Conf = None,
    verbose: o.Verbose = False,
) -> None:
    """Query a warehouse's tables and views, or tag text inside a query.

    \b
    clausefunc sql "SELECT kind, count(*) FROM clauses GROUP BY kind" --warehouse warehouse
    clausefunc sql "SELECT inline(tag_clauses('We left when it rained.'))" --to jsonl
    """
    if to not in PRINTERS:
        raise UsageError(f"--to must be one of {', '.join(PRINTERS)}")
    from clausefunc.spark.query.statements import run_query

    warehouses = {f"{name}_": folder for name, folder in o.pairs(also, "--also").items()}
    with o.session(conf, verbose) as spark:
        PRINTERS[to](*run_query(spark, query, warehouses | ({"": warehouse} if warehouse else {})))
