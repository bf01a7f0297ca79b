"""Each format, model and output without Spark: whole processes on one core, beside the peers."""

import gzip
import statistics
import sys
import tempfile
import time
from collections.abc import Callable

import pandas as pd
import spacy

import clausefunc
from benchmarks.harness import (
    PEERS,
    Bench,
    command,
    header,
    measuring,
    process,
    row,
    speed_header,
    speed_row,
    tokens_in,
)


def run(bench: Bench) -> None:
    _start_up(bench)
    speed_header()
    _formats(bench)
    _trees_and_columns(bench)
    _python(bench)


def _start_up(bench: Bench) -> None:
    small = bench.file("one.txt", lambda: "She said that the train left at noon.")
    header("start", "seconds")
    with tempfile.TemporaryDirectory() as cache:
        row("first `tag` after installing", command("tag", small, NUMBA_CACHE_DIR=cache).seconds)
    row("`tag`, one sentence", statistics.median(command("tag", small).seconds for _ in range(5)))
    row("`--help`", statistics.median(command("--help").seconds for _ in range(5)))


def _formats(bench: Bench) -> None:
    text = bench.text(330_000)
    tokens = tokens_in(text)
    speed_row(
        "spaCy, text", tokens, process(sys.executable, PEERS / "spacy_parse.py", text, cores=1)
    )
    for output in ("jsonl", "trees", "conll", "html"):
        speed_row(f"text to {output}", tokens, command("tag", text, "--to", output, cores=1))
    records = pd.DataFrame({"text": bench.paragraphs(330_000)})
    records.to_json(bench.scratch / "a.jsonl", orient="records", lines=True)
    records.to_csv(bench.scratch / "a.csv", index=False)
    records.to_parquet(bench.scratch / "a.parquet")
    (bench.scratch / "a.txt.gz").write_bytes(gzip.compress(text.read_bytes()))
    inputs = {
        **{name: bench.scratch / f"a.{name}" for name in ("jsonl", "csv", "parquet", "txt.gz")},
        "10,000 tiny files": bench.small_files(10_000, 30),
        "one endless sentence": bench.endless(),
        "the same, five times as long": bench.endless(5),
    }
    for name, path in inputs.items():
        speed_row(f"{name} to jsonl", tokens_in(path), command("tag", path, cores=1))


def _trees_and_columns(bench: Bench) -> None:
    craft = "".join(
        file.read_text("utf-8") for file in sorted(bench.data.glob("craft/[dt][er][va]*/*"))
    )
    trees = bench.file("large.mrg", lambda: craft * 4)
    tokens = tokens_in(trees)
    speed_row(
        "NLTK, parsing trees",
        tokens,
        process(sys.executable, PEERS / "nltk_read.py", trees, cores=1),
    )
    model = bench.model("functions", "tree", "masc/train")
    speed_row(
        "trees, decision trees",
        tokens,
        command("tag", trees, "--model", model, "--to", "trees", cores=1),
    )
    trees = bench.file("medium.mrg", lambda: craft)
    speed_row("trees, bundled model", tokens // 4, command("tag", trees, "--to", "trees", cores=1))
    model, columns = (
        bench.model("clauses", "memory", "conll2001/train3"),
        bench.data / "conll2001/testb3",
    )
    result = command("tag", columns, "--model", model, "--to", "conll", cores=1)
    speed_row("columns, memory-based", tokens_in(columns), result)


def _python(bench: Bench) -> None:
    tagger, paragraphs = clausefunc.load(), bench.paragraphs(330_000)
    sentences = [s.text for document in tagger.tag_many(paragraphs[:400]) for s in document][:500]
    with measuring() as result:
        tokens = sum(len(s.tokens) for document in tagger.tag_many(paragraphs) for s in document)
    speed_row("Python, `tag_many` to objects", tokens, result)

    def median_milliseconds(function: Callable[[str], object]) -> float:
        times = []
        for sentence in sentences:
            start = time.perf_counter()
            function(sentence)
            times.append(time.perf_counter() - start)
        return 1000 * statistics.median(times)

    header("one sentence through Python", "median ms")
    row("clausefunc", median_milliseconds(lambda text: tagger.tag(text).clauses))
    row("spaCy", median_milliseconds(spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])))
