"""A warehouse's tables through delta-rs, which shows that other readers can open them."""

from collections import defaultdict

import pyarrow.parquet as pq
from deltalake import DeltaTable


def table(warehouse, name, columns=None):
    return DeltaTable(warehouse / name).to_pyarrow_table(columns=columns).to_pylist()


def texts(warehouse):
    """The sentences of each document, by its id without the --source name."""
    found = defaultdict(list)
    rows = table(warehouse, "sentences", ["doc_id", "sentence", "text"])
    for row in sorted(rows, key=lambda row: row["sentence"]):
        found[row["doc_id"].split("/", 1)[1]].append(row["text"])
    return found


def last_run(warehouse):
    return max(table(warehouse, "runs"), key=lambda run: run["started"])


def files_with(warehouse, word):
    """Parquet is compressed, so it is searched by its values."""
    return [
        file.relative_to(warehouse)
        for file in warehouse.rglob("*")
        if file.is_file()
        and (
            word.encode() in file.read_bytes()
            or (file.suffix == ".parquet" and word in str(pq.read_table(file).to_pylist()))
        )
    ]
