"""Names for a warehouse's tables and views."""

import re
from collections.abc import Collection
from pathlib import Path

import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql.types import StringType, StructField, StructType

from clausefunc.errors import UsageError
from clausefunc.results import views as sentence_views
from clausefunc.results.schema import row_schema
from clausefunc.spark.store.updating import bring_up_to_date
from clausefunc.spark.store.warehouse import Warehouse
from clausefunc.warehouse.tables import TABLES

# The table behind each view.
VIEWS = {**dict.fromkeys(sentence_views.VIEWS, "sentences"), "tag_scores": "confusions"}
_NEEDS_MIGRATION = (
    "an older release wrote this warehouse, so it has no {view} yet; "
    "run clausefunc compact --warehouse DIR once to add them"
)


def register_views(spark: SparkSession, warehouse: str, prefix: str = "") -> None:
    """Temporary views of a warehouse as it is now: `sentences`, `clauses` and all the others."""
    register(Warehouse(spark, warehouse).require(), [*TABLES, *VIEWS], prefix)


def register(warehouse: Warehouse, names: Collection[str], prefix: str = "") -> None:
    """Opening a Delta table takes a second or so, so only the given names are registered."""
    if prefix:
        _check_name(prefix)
    views = [name for name in VIEWS if name in names]
    for table in TABLES:
        if table in names or any(VIEWS[view] == table for view in views):
            warehouse.read(table).createOrReplaceTempView(prefix + table)
    for view in views:
        query = definition(warehouse.spark, view, prefix)
        warehouse.spark.sql(f"CREATE OR REPLACE TEMPORARY VIEW {prefix}{view} AS {query}")


def register_in_catalog(warehouse: Warehouse, schema: str) -> None:
    """Lasting names, for spark-sql and other clients of the session's catalog."""
    _check_name(schema)
    spark = warehouse.spark
    with warehouse.writing():
        bring_up_to_date(warehouse)
        spark.sql(f"CREATE SCHEMA IF NOT EXISTS {schema}")
        for table in TABLES:
            if not warehouse.has(table):
                warehouse.append(table, warehouse.frame(table, []))
            name = f"{schema}.{table}"
            if not spark.catalog.tableExists(name):
                spark.catalog.createTable(name, warehouse.uri(table), "delta")
            elif _table_id(spark, name) != warehouse.detail(table).id:
                raise UsageError(f"{name} exists and is another table; choose another --schema")
    for view in VIEWS:
        query = definition(spark, view, f"{schema}.")
        spark.sql(f"CREATE OR REPLACE VIEW {schema}.{view} AS {query}")


def _table_id(spark: SparkSession, name: str) -> str:
    return str(spark.sql(f"DESCRIBE DETAIL {name}").collect()[0].id)


def definition(spark: SparkSession, view: str, prefix: str) -> str:
    table = prefix + VIEWS[view]
    if view == "tag_scores":
        return Path(__file__).with_name("tag_scores.sql").read_text().format(confusions=table)
    stored = spark.table(table).schema
    kept, lacking = [field.name for field in stored if _is_kept(field)], lacking_columns(stored)
    if view in lacking:
        return _failing(view)
    return sentence_views.VIEWS[view].sql(table, kept, lacking)


def lacking_columns(sentences: StructType) -> set[str]:
    """Those that only a migration will add to a warehouse of an older release."""
    return set(row_schema().names) - {field.name for field in sentences if not _is_kept(field)}


def _is_kept(field: StructField) -> bool:
    """Until it is migrated, a warehouse may have a kept string where we now have an array."""
    own = row_schema()
    if field.name not in own.names:
        return True
    return isinstance(field.dataType, StringType) and own.field(field.name).type != pa.string()


def _failing(view: str) -> str:
    """A view that fails only when it is read, so that the others can be registered beside it."""
    columns = ", ".join(f"'' AS `{name}`" for name in sentence_views.VIEWS[view].columns)
    return f"SELECT {columns} WHERE raise_error('{_NEEDS_MIGRATION.format(view=view)}') IS NULL"


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z_]\w*(\.\w+)?", name, re.ASCII):
        raise UsageError(f"{name!r} cannot be part of a name in SQL; use letters, digits and _")
