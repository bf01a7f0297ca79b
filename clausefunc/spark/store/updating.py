"""What a writer does first: migrate, and complete whatever a kill interrupted."""

from clausefunc.spark.store import ledger, recovery
from clausefunc.spark.store.migrations import migrate
from clausefunc.spark.store.purging import purge
from clausefunc.spark.store.warehouse import Warehouse
from clausefunc.warehouse.state import State


def bring_up_to_date(warehouse: Warehouse) -> State:
    for file in warehouse.storage.children(warehouse.location):
        if ".json." in file.base_name and file.extension == "tmp":  # a draft that a kill left
            warehouse.delete_file(file.base_name)
    state = migrate(warehouse)
    if ledger.was_interrupted(warehouse):
        if warehouse.has("sentences"):
            documents, sentences = warehouse.read("documents"), warehouse.read("sentences")
            warehouse.overwrite("documents", recovery.checked(documents, sentences))
        ledger.save_ledger(warehouse, ledger.read_ledger(warehouse))
    return purge(warehouse, state) if state.erasing else state
