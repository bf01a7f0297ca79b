"""Running a user's statements over warehouses."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pyspark.sql import SparkSession

from clausefunc.spark.query import views
from clausefunc.spark.query.script import refuse_changes, words_in
from clausefunc.spark.store.warehouse import Warehouse
from clausefunc.warehouse.tables import TABLES


class Queries:
    """Registers a table, view or function when a statement first names it, as each takes time.

    `folders` are warehouses by the prefix of their names. The main one has none, and lends its
    models to the SQL functions.
    """

    def __init__(self, spark: SparkSession, folders: Mapping[str, str]) -> None:
        self._spark = spark
        self._warehouses = {
            prefix: Warehouse(spark, folder).require() for prefix, folder in folders.items()
        }
        self._versions: dict[str, int | None] = {}  # of the table behind each registered name
        self._has_functions = False

    def run(
        self, statement: str, limit: int | None = None
    ) -> tuple[Sequence[str], Iterator[Sequence[Any]]]:
        """The column names and the rows."""
        refuse_changes(statement)
        words = words_in(statement)
        for prefix in self._warehouses:
            self._register_views(prefix, words)
        if not self._has_functions and any(map(_may_be_our_function, words)):
            self._register_functions()
        result = self._spark.sql(statement)
        if limit is None:
            return result.columns, result.toLocalIterator(prefetchPartitions=True)
        return result.columns, iter(result.take(limit))

    def _register_views(self, prefix: str, words: set[str]) -> None:
        """Also again after a commit, so that a shell left open overnight shows tonight's rows."""
        warehouse, outdated = self._warehouses[prefix], {}
        for name in (*TABLES, *views.VIEWS):
            if "show" in words or prefix.lower() + name in words:
                version = warehouse.version(views.VIEWS.get(name, name))
                if self._versions.get(prefix + name, -1) != version:
                    outdated[name] = version
        views.register(warehouse, outdated, prefix)
        self._versions |= {prefix + name: version for name, version in outdated.items()}

    def _register_functions(self) -> None:
        # These bring pandas along, which most queries can do without.
        from clausefunc.spark.functions import register
        from clausefunc.spark.store.pinning import stored_pipeline
        from clausefunc.taggers.pipeline import Pipeline

        main = self._warehouses.get("")
        register(self._spark, stored_pipeline(main) if main else Pipeline())
        self._has_functions = True


def _may_be_our_function(word: str) -> bool:
    return word.startswith("tag_") and word not in views.VIEWS
