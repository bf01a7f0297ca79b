"""Nights over 10,000 files, as whole processes: nothing new, and 1% new."""

import shutil
import tempfile
from pathlib import Path

from deltalake import DeltaTable

from benchmarks.harness import Bench, command, header, row


def run(bench: Bench) -> None:
    with tempfile.TemporaryDirectory(dir=bench.scratch) as scratch:
        corpus = shutil.copytree(bench.small_files(10_000, 30), Path(scratch, "corpus"))
        warehouse = Path(scratch, "warehouse")

        def night() -> float:
            return command("tag-corpus", corpus, "--warehouse", warehouse).seconds

        def files() -> dict[str, int]:
            added = DeltaTable(warehouse / "sentences").get_add_actions()
            return dict(
                zip(added["path"].to_pylist(), added["num_records"].to_pylist(), strict=True)
            )

        header("night", "figure")
        row("the first, seconds", night())
        row("nothing new, seconds", night())
        query = command(
            "sql", "SELECT count(DISTINCT doc_id) FROM sentences", "--warehouse", warehouse
        )
        row("starting Spark for one query, seconds", query.seconds)
        before = files()
        for number in range(0, 10_000, 100):
            shutil.copy(corpus / f"{number}.txt", corpus / f"new-{number}.txt")
        row("1% new, seconds", night())
        written = sum(rows for path, rows in files().items() if path not in before)
        row("1% new, % of the table's rows written", 100 * written / sum(before.values()))
