"""The `sources` table, and the note in which a night lists the sources that it has at stake."""

import json
from collections.abc import Sequence

from clausefunc.spark.frames import collect
from clausefunc.spark.store.migrations import as_migrated
from clausefunc.spark.store.warehouse import Warehouse
from clausefunc.warehouse.ledger import Entry

_NOTE = "_unfinished.json"


def read_ledger(warehouse: Warehouse) -> list[Entry]:
    """An interrupted night's note overrides the table."""
    table = as_migrated(warehouse, "sources").select(*Entry._fields)
    is_new = not any(map(warehouse.has, ("sources", "sentences")))
    stored = [] if is_new else [Entry(*row) for row in collect(table)]
    note = warehouse.storage.read(f"{warehouse.location}/{_NOTE}")
    noted = [Entry(**values) for values in json.loads(note or "[]")]
    return list({entry.source: entry for entry in (*stored, *noted)}.values())


def note_unfinished(warehouse: Warehouse, entries: Sequence[Entry]) -> None:
    warehouse.write_file(_NOTE, json.dumps([entry._asdict() for entry in entries]).encode())


def was_interrupted(warehouse: Warehouse) -> bool:
    return warehouse.storage.exists(f"{warehouse.location}/{_NOTE}")


def save_ledger(warehouse: Warehouse, entries: Sequence[Entry]) -> None:
    """The table is small enough to be written whole."""
    rows = warehouse.frame("sources", [entry._asdict() for entry in entries])
    warehouse.overwrite("sources", rows.coalesce(1))
    warehouse.delete_file(_NOTE)
