"""Bringing the tables of an earlier release to today's format.

A step is a module with an upgrade for each table that changes: a function from the stored rows to
the new ones, or to None if the table is already new. So a step can be repeated after a kill, and a
dry run can read a table as it would be.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from logging import getLogger

from pyspark.sql import DataFrame

from clausefunc.spark.progress import showing
from clausefunc.spark.store.migrations import to_format_2
from clausefunc.spark.store.warehouse import PROPERTIES, Warehouse
from clausefunc.warehouse.state import FORMAT, State

_log = getLogger(__name__)
Upgrade = Callable[[Warehouse, DataFrame], DataFrame | None]
STEPS: Mapping[int, Mapping[str, Upgrade]] = {2: to_format_2.UPGRADES}  # by the format they reach


def migrate(warehouse: Warehouse) -> State:
    state = warehouse.state() or State()
    for reached in range(state.migrated_to + 1, FORMAT + 1):
        warehouse.save_state(state := replace(state, format=reached))  # older releases keep out
        for table, upgrade in STEPS[reached].items():
            with showing(warehouse.spark, f"migrating {table} to format {reached}"):
                if (rows := upgrade(warehouse, warehouse.read(table))) is not None:
                    if warehouse.has(table):
                        warehouse.set_properties(table, PROPERTIES)
                    warehouse.overwrite(table, rows)
        warehouse.save_state(state := replace(state, migrated_to=reached))
        _log.info("migrated; if you use `clausefunc register`, run it again")
    return state


def as_migrated(warehouse: Warehouse, table: str) -> DataFrame:
    """A table as it will be after the migration, which this does not start."""
    rows, state = warehouse.read(table), warehouse.state() or State()
    for reached in range(state.migrated_to + 1, FORMAT + 1):
        upgrade = STEPS[reached].get(table)
        if upgrade and (upgraded := upgrade(warehouse, rows)) is not None:
            rows = upgraded
    return rows
