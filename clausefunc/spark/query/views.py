"""Names for a warehouse's tables and views. Each file in sql/ is a view."""

import re
from collections.abc import Collection
from pathlib import Path

from pyspark.sql import SparkSession

from clausefunc.errors import UsageError
from clausefunc.spark.warehouse import Warehouse
from clausefunc.syntax.labels import CATEGORIES
from clausefunc.warehouse.tables import TABLES

VIEWS = {
    file.stem: file.read_text() for file in sorted(Path(__file__).with_name("sql").glob("*.sql"))
}


def register_views(spark: SparkSession, warehouse: str, prefix: str = "") -> None:
    """Temporary views of a warehouse as it is now: `sentences`, `clauses` and all the others."""
    register(Warehouse(spark, warehouse).require(), [*TABLES, *VIEWS], prefix)


def register(warehouse: Warehouse, names: Collection[str], prefix: str = "") -> None:
    """Opening a Delta table takes a second or so, so only the given names are registered."""
    if prefix:
        _check_name(prefix)
    views = [name for name in VIEWS if name in names]
    for table in TABLES:
        if table in names or any(f"{{{table}}}" in VIEWS[view] for view in views):
            warehouse.read(table).createOrReplaceTempView(prefix + table)
    for view in views:
        query = _definition(warehouse.spark, view, prefix)
        warehouse.spark.sql(f"CREATE OR REPLACE TEMPORARY VIEW {prefix}{view} AS {query}")


def register_in_catalog(warehouse: Warehouse, schema: str) -> None:
    """Lasting names, for spark-sql and other clients of the session's catalog."""
    _check_name(schema)
    spark = warehouse.spark
    with warehouse.writing():
        spark.sql(f"CREATE SCHEMA IF NOT EXISTS {schema}")
        for table in TABLES:
            if not warehouse.has(table):
                warehouse.append(table, warehouse.frame(table, []))
            name = f"{schema}.{table}"
            if not spark.catalog.tableExists(name):
                spark.catalog.createTable(name, warehouse.uri(table), "delta")
            elif _table_id(spark, name) != warehouse.delta(table).detail().collect()[0].id:
                raise UsageError(f"{name} exists and is another table; choose another --schema")
    for view in VIEWS:
        query = _definition(spark, view, f"{schema}.")
        spark.sql(f"CREATE OR REPLACE VIEW {schema}.{view} AS {query}")


def _table_id(spark: SparkSession, name: str) -> str:
    return str(spark.sql(f"DESCRIBE DETAIL {name}").collect()[0].id)


def _definition(spark: SparkSession, view: str, prefix: str) -> str:
    """A view's file may name any table, any category's tags, and the user's kept columns."""
    columns = spark.table(f"{prefix}sentences").columns if "{kept}" in VIEWS[view] else []
    kept = "".join(f", `{name}`" for name in columns if name not in TABLES["sentences"].names)
    tags = {category: "|".join(members) for category, members in CATEGORIES.items()}
    return VIEWS[view].format(kept=kept, **tags, **{table: prefix + table for table in TABLES})


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z_]\w*(\.\w+)?", name, re.ASCII):
        raise UsageError(f"{name!r} cannot be part of a name in SQL; use letters, digits and _")
