"""Options that several commands share."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from clausefunc.errors import UsageError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from clausefunc.reading.blocks import ReadOptions

Paths = Annotated[list[str], Argument(metavar="PATH", help="Files, folders, globs or URIs.")]
OptionalPaths = Annotated[
    list[str] | None, Argument(metavar="PATH", help="Files, folders, globs or URIs.")
]
Models = Annotated[
    list[str] | None,
    Option(
        "--model",
        metavar="DIR",
        help='A model for one layer, or "accurate": slower, and downloads 500 MB once.',
    ),
]
Format = Annotated[
    str | None,
    Option(
        "--format",
        metavar="NAME",
        help="text, html, markdown, jsonl, json, csv, tsv, trees or conll. "
        "[default: by name and content]",
    ),
]
Encoding = Annotated[str, Option(metavar="NAME", help="Of the input.")]
TextColumn = Annotated[
    str | None,
    Option(metavar="NAME", help="The field that holds the text; a nested one as post.body."),
]
IdColumn = Annotated[str | None, Option(metavar="NAME", help="The field that holds a record's id.")]
KeepColumns = Annotated[
    list[str] | None, Option(metavar="A,B", help="Fields to carry into the results.")
]
SentencePerLine = Annotated[bool, Option("--sentence-per-line", help="Each line is one sentence.")]
KeepTags = Annotated[
    bool, Option("--keep-tags", help="Keep the function tags on given trees; add the missing ones.")
]
Source = Annotated[
    str | None,
    Option(metavar="NAME", help="Stands for the root folder in ids, so that it can move."),
]
Warehouse = Annotated[str, Option(metavar="DIR", help="The folder or URI of the Delta tables.")]
OptionalWarehouse = Annotated[
    str | None, Option(metavar="DIR", help="Record the run, model, predictions and scores there.")
]
MaxRejects = Annotated[
    float, Option(min=0, max=1, metavar="SHARE", help="Fail if more of the input is rejected.")
]
Conf = Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="A Spark setting.")]
Verbose = Annotated[bool, Option("--verbose", help="Show Spark's own log.")]


def read_options(
    format: str | None,
    encoding: str,
    text_column: str | None = None,
    id_column: str | None = None,
    keep_columns: Sequence[str] | None = None,
    sentence_per_line: bool = False,
) -> "ReadOptions":
    from clausefunc.reading.blocks import ReadOptions
    from clausefunc.reading.files import check_options
    from clausefunc.results.schema import row_schema

    kept = [name.strip() for names in keep_columns or () for name in names.split(",")]
    options = ReadOptions(format, encoding, text_column, id_column, (*kept,), sentence_per_line)
    check_options(options)
    row_schema(options.keep_columns)
    return options


def pairs(values: Sequence[str] | None, option: str) -> dict[str, str]:
    if bad := [value for value in values or () if "=" not in value]:
        raise UsageError(f"{option} takes KEY=VALUE, not {bad[0]!r}")
    return dict(value.split("=", 1) for value in values or ())


def session(conf: Sequence[str] | None, verbose: bool) -> "AbstractContextManager[SparkSession]":
    from clausefunc.spark.session import open_session

    return open_session(pairs(conf, "--conf"), verbose=verbose)
