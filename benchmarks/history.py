"""All raw text of MASC and CRAFT through a history of nights, each checked against `tag`."""

import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from deltalake import DeltaTable

from benchmarks.harness import CLAUSEFUNC, Bench, header, row
from clausefunc.spark.nightly.job import tag_corpus
from clausefunc.spark.session import open_session
from clausefunc.spark.store.erasing import forget


def in_order(rows: pa.Table) -> pa.Table:
    rows = rows.drop_columns([name for name in rows.column_names if name == "run_id"])
    return rows.sort_by([("doc_id", "ascending"), ("sentence", "ascending")])


def fresh_rows(corpus: Path) -> pa.Table:
    out = corpus.with_name("fresh.parquet")
    options = ["--to", "parquet", "--rows", "sentences", "--out", str(out)]
    subprocess.run([*CLAUSEFUNC, "tag", str(corpus), *options], check=True)
    return in_order(pq.read_table(out))


def columns_that_differ(warehouse: Path, expected: pa.Table) -> list[str]:
    stored = in_order(DeltaTable(warehouse / "sentences").to_pyarrow_table())
    return [
        name
        for name in stored.column_names
        if not stored[name].cast(expected[name].type).equals(expected[name])
    ]


def without(rows: pa.Table, files: list[Path]) -> pa.Table:
    return rows.filter(~pc.field("doc_id").isin([f"file://{file}" for file in files]))


def run(bench: Bench) -> None:
    with tempfile.TemporaryDirectory(dir=bench.scratch) as scratch, open_session({}) as spark:
        corpus, warehouse = Path(scratch, "corpus"), Path(scratch, "warehouse")
        for name in ("masc", "craft"):
            shutil.copytree(bench.data / name / "text", corpus / name)
        files = sorted(file for file in corpus.rglob("*") if file.is_file())

        def step(name: str, work, expected: pa.Table) -> None:
            start = time.perf_counter()
            counts = work() or {}
            seconds = time.perf_counter() - start
            differing = ", ".join(columns_that_differ(warehouse, expected)) or "none"
            tagged = (f"{counts.get(key, 0):,}" for key in ("documents", "tokens"))
            row(name, seconds, *tagged, f"{len(expected):,}", differing)

        def night(**options):
            return lambda: tag_corpus(spark, corpus, warehouse, **options)

        header("night", "seconds", "documents tagged", "tokens", "rows", "columns that differ")
        step("the first", night(), fresh_rows(corpus))
        for file in files[len(files) // 5 :]:
            file.write_bytes(b"It was edited.\n\n" + file.read_bytes())
        expected = fresh_rows(corpus)
        step("four in five files edited", night(), expected)
        step("--retag", night(retag=True), expected)
        for file in files[::7]:
            file.unlink()
        step("--prune", night(prune=True), expected := without(expected, files[::7]))
        expected = without(expected, files[1:2])
        step("forget", lambda: forget(spark, f"file://{files[1]}", warehouse), expected)
        files[1].touch()
        step("the night after", night(), expected)
