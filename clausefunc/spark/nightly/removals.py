"""Which stored documents are no longer in their source, and may go."""

from collections import Counter
from collections.abc import Callable, Collection
from functools import reduce
from typing import NamedTuple

from pyspark.sql import DataFrame

from clausefunc.spark.nightly.changes import Changes, Keep
from clausefunc.spark.warehouse import Warehouse


class Removals(NamedTuple):
    stored: DataFrame | None = None  # the ids of all documents that may have rows
    vanished: Collection[str] = ()  # sources
    documents: DataFrame | None = None
    size: int = 0


def find_removals(
    warehouse: Warehouse,
    changes: Changes,
    met: Collection[str],
    vanished_among: Callable[[set[str]], list[str]] | None,
    keep: Keep,
) -> Removals:
    """`met` are the sources that were read. `vanished_among` is given only when pruning."""
    # `sentences` is asked too, since a killed run may have left rows that are not on record.
    tables = [warehouse.read(name) for name in ("sentences", "documents") if warehouse.has(name)]
    if not tables:
        return Removals(vanished=vanished_among(set()) if vanished_among else ())
    ids = reduce(DataFrame.union, (table.select("doc_id", "source") for table in tables))
    stored, vanished = keep(ids.distinct()), []
    if vanished_among:
        vanished = vanished_among(
            {row.source for row in stored.select("source").distinct().collect()}
        )
    complete = [s for s in met if _is_complete(changes.by_source[s], pruning=bool(vanished_among))]
    rows = [{"source": source} for source in (*complete, *vanished)]
    sources = warehouse.frame("documents", rows, "source")
    absent = stored.join(sources, "source", "semi").join(changes.documents, "doc_id", "anti")
    documents = keep(absent.select("doc_id"))
    return Removals(stored, vanished, documents, documents.count() if rows else 0)


def _is_complete(counts: Counter[str], *, pruning: bool) -> bool:
    """Sections go with their file's content, and records only when pruning.

    Nothing goes if something cannot be read, for that may be just what seems to be missing.
    """
    return not (counts["refused"] or counts["keep"]) and (pruning or counts["whole"] > 0)
