"""Removing documents from every file of a warehouse. Each step can be repeated after a kill."""

from dataclasses import replace

from clausefunc.errors import ClausefuncError
from clausefunc.reading.paths import DELTA_LOG
from clausefunc.spark.progress import showing
from clausefunc.spark.session import temporarily
from clausefunc.spark.store.warehouse import Warehouse
from clausefunc.warehouse.state import State

TABLES_WITH_DOCUMENTS = ("sentences", "documents", "rejects")
_NO_RETENTION = {"spark.databricks.delta.retentionDurationCheck.enabled": "false"}
_INTERVAL = "delta.checkpointInterval"


def purge(warehouse: Warehouse, state: State) -> State:
    """Erases the documents in `state.erasing`, and returns the state that says so."""
    for table in filter(warehouse.has, TABLES_WITH_DOCUMENTS):
        with showing(warehouse.spark, f"erasing from {table}"):
            warehouse.delete(table, doc_id=state.erasing)
            with temporarily(warehouse.spark, _NO_RETENTION):
                warehouse.change(f"VACUUM {warehouse.sql_name(table)} RETAIN 0 HOURS")
            if state.has_text_in_logs:
                _drop_history(warehouse, table)
    state = replace(state, erasing=(), has_text_in_logs=False)
    warehouse.save_state(state)
    return state


def _drop_history(warehouse: Warehouse, table: str) -> None:
    """A checkpoint describes only the present files, and makes all earlier commits needless."""
    warehouse.set_properties(table, {_INTERVAL: "1"})
    version, log = f"{warehouse.version(table):020d}", f"{table}/{DELTA_LOG}"
    files = warehouse.storage.children(f"{warehouse.location}/{log}")
    names = sorted(file.base_name for file in files if file.is_file)
    if not any(name.startswith(f"{version}.checkpoint") for name in names):
        raise ClausefuncError(f"Delta wrote no checkpoint for {table}; run this command again")
    for name in names:
        if name.lstrip(".")[:20].isdigit() and name.lstrip(".") < version:
            warehouse.delete_file(f"{log}/{name}")
    warehouse.change(f"ALTER TABLE {warehouse.sql_name(table)} UNSET TBLPROPERTIES ('{_INTERVAL}')")
