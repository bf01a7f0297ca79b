"""The `sources` table: the files that a night need not open."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from clausefunc.keys import key_of
from clausefunc.reading.paths import File
from clausefunc.spark.warehouse import Warehouse


class Ledger:
    """It has a row for each file, and is small enough to be read and written whole."""

    def __init__(self, warehouse: Warehouse, settings: object, *, pruning: bool) -> None:
        """A file that was finished under other `settings` counts as unfinished."""
        self._warehouse, self._settings, self._pruning = warehouse, key_of(settings), pruning
        self.rows = {row["source"]: row for row in warehouse.read("sources").toArrow().to_pylist()}

    def is_finished(self, file: File) -> bool:
        row = self.rows.get(file.source)
        return bool(row and row["stamp"] == self._stamp(file) and row["pruned"] >= self._pruning)

    def withdraw(self, sources: Collection[str]) -> None:
        if self.rows.keys() & sources:
            self._save([self.rows[source] for source in self.rows.keys() - sources])

    def record(
        self, files: Sequence[File], counts: Mapping[str, Counter[str]], run_id: str
    ) -> None:
        """A file that failed for a reason that may pass is tried again next time."""
        rows = [
            {
                "source": file.source,
                "stamp": self._stamp(file),
                "documents": int(counts[file.source]["documents"]),
                "rejected": counts[file.source]["rejected"],
                "pruned": self._pruning,
                "run_id": run_id,
            }
            for file in files
            if not counts[file.source]["transient"]
        ]
        if rows:
            self._save([*self.rows.values(), *rows])

    def _stamp(self, file: File) -> str:
        return f"{file.stamp} {self._settings}"

    def _save(self, rows: Sequence[dict[str, Any]]) -> None:
        self._warehouse.overwrite("sources", self._warehouse.frame("sources", rows).coalesce(1))
        self.rows = {row["source"]: row for row in rows}
