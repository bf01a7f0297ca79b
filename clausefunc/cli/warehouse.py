"""The commands that fill and look after a warehouse."""

from logging import getLogger
from typing import Annotated

from typer import Argument, Option

from clausefunc.cli import options as o
from clausefunc.reading.limits import MAX_REJECTED_SHARE

_log = getLogger(__name__)


def tag_corpus(
    warehouse: o.Warehouse,
    paths: o.OptionalPaths = None,
    table: Annotated[
        list[str] | None, Option(metavar="NAME", help="A catalog table to tag.")
    ] = None,
    model: o.Models = None,
    retag: Annotated[
        bool, Option("--retag", help="Tag everything anew, with these or the bundled models.")
    ] = False,
    prune: Annotated[
        bool, Option("--prune", help="Remove the rows of files and records that have vanished.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would be done.")] = False,
    format: o.Format = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of the input. [default: utf-8]")
    ] = None,
    text_column: o.TextColumn = None,
    id_column: o.IdColumn = None,
    keep_columns: o.KeepColumns = None,
    sentence_per_line: Annotated[
        bool | None,
        Option("--sentence-per-line/--no-sentence-per-line", help="Each line is one sentence."),
    ] = None,
    keep_tags: o.KeepTags = False,
    source: o.Source = None,
    moved: Annotated[
        bool, Option("--moved", help="This folder takes the place of the one that --source named.")
    ] = False,
    max_rejects: o.MaxRejects = MAX_REJECTED_SHARE,
    slice_mb: Annotated[
        float | None,
        Option(min=1e-6, metavar="MB", help="Text to tag between commits. [default: 50 a core]"),
    ] = None,
    conf: o.Conf = None,
    verbose: o.Verbose = False,
) -> None:
    """Tag what is new or changed in a corpus, on Spark, into Delta tables.

    How a source is read is recorded on its first night, and holds where an option is left out.

    \b
    clausefunc tag-corpus articles/ --warehouse warehouse
    clausefunc tag-corpus posts.jsonl.gz --warehouse warehouse --keep-columns date,author
    """
    from clausefunc.spark.nightly import job

    o.read_options(format or None, encoding or "utf-8")  # a mistake shows before Spark starts
    with o.session(conf, verbose) as spark:
        job.tag_corpus(
            spark,
            paths or (),
            warehouse,
            tables=table or (),
            models=model or (),
            retag=retag,
            prune=prune,
            dry_run=dry_run,
            format=format,
            encoding=encoding,
            text_column=text_column,
            id_column=id_column,
            keep_columns=keep_columns or None,
            sentence_per_line=sentence_per_line,
            keep_tags=keep_tags,
            source=source,
            moved=moved,
            max_rejects=max_rejects,
            slice_mb=slice_mb,
        )


def forget(
    doc_ids: Annotated[list[str], Argument(metavar="DOC_ID", help="As in the tables.")],
    warehouse: o.Warehouse,
    undo: Annotated[
        bool, Option("--undo", help="Let the next night tag these documents again.")
    ] = False,
    conf: o.Conf = None,
    verbose: o.Verbose = False,
) -> None:
    """Erase documents from every file of a warehouse, and keep them out.

    \b
    clausefunc forget 'news/posts.jsonl#17' --warehouse warehouse
    """
    from clausefunc.spark.store import erasing

    with o.session(conf, verbose) as spark:
        erasing.forget(spark, doc_ids, warehouse, undo=undo)


def report(
    warehouse: o.Warehouse,
    out: Annotated[str, Option(metavar="FILE", help="The HTML page to write.")],
    conf: o.Conf = None,
    verbose: o.Verbose = False,
) -> None:
    """Draw a warehouse's runs, rejects, statistics and scores on one page.

    \b
    clausefunc report --warehouse warehouse --out report.html
    """
    from clausefunc.report.page import render
    from clausefunc.spark.query.overview import overview
    from clausefunc.spark.store.warehouse import Warehouse
    from clausefunc.storage import normalise

    with o.session(conf, verbose) as spark:
        opened = Warehouse(spark, warehouse).require()
        opened.storage.write(normalise(out), render(warehouse, overview(opened)).encode())
    _log.info("wrote %s", out)


def compact(
    warehouse: o.Warehouse,
    retain_days: Annotated[int, Option(metavar="N", help="Keep replaced files this long.")] = 7,
    conf: o.Conf = None,
    verbose: o.Verbose = False,
) -> None:
    """Merge a warehouse's small files, and delete those replaced long ago.

    Like any command that writes, it first migrates the warehouse of an older release.

    \b
    clausefunc compact --warehouse warehouse
    """
    from clausefunc.spark.store import upkeep

    with o.session(conf, verbose) as spark:
        upkeep.compact(spark, warehouse, retain_days)


def register(
    warehouse: o.Warehouse,
    schema: Annotated[str, Option(metavar="NAME", help="Where the names go.")] = "clausefunc",
    conf: o.Conf = None,
    verbose: o.Verbose = False,
) -> None:
    """Put a warehouse's tables and views in your catalog, for spark-sql and other clients.

    \b
    clausefunc register --warehouse warehouse --schema news
    """
    from clausefunc.spark.query.views import register_in_catalog
    from clausefunc.spark.store.warehouse import Warehouse

    # Spark's default catalog would forget the names when this command ends.
    with o.session(["spark.sql.catalogImplementation=hive", *(conf or ())], verbose) as spark:
        register_in_catalog(Warehouse(spark, warehouse).require(), schema)
    _log.info("registered %s.sentences, %s.clauses and the others", schema, schema)
