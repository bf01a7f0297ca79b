"""Tagging on Spark through each interface, into Delta, beside spaCy in a pandas UDF.

All run in one warm session. "Beyond start-up" leaves out what the same call takes on one sentence.
"""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from benchmarks.harness import Bench, command, header, measuring, row, tokens_in
from clausefunc.spark import add_sentences, nightly, register_functions
from clausefunc.spark.session import open_session

_SIZE = 3_000_000
_PARSE = "array<struct<text string, start int, pos string, relation string, head int>>"


def _spacy(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
    import spacy

    pipeline = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "attribute_ruler"])
    for texts in batches:
        documents = pipeline.pipe(texts, batch_size=64)
        yield pd.Series([[(t.text, t.idx, t.tag_, t.dep_, t.head.i) for t in d] for d in documents])


def run(bench: Bench) -> None:
    one = bench.file("one.txt", lambda: "She said that the train left at noon.")
    header("what", "tokens", "seconds", "tokens/s beyond start-up", "peak MB")

    def report(name: str, tokens: int, work: Callable[[], object], start_up: float) -> None:
        with measuring() as result:
            work()
        rate = tokens / (result.seconds - start_up)
        row(name, f"{tokens:,}", result.seconds, rate, round(result.megabytes))

    def seconds(work: Callable[[], object]) -> float:
        work()
        with measuring() as result:
            work()
        return result.seconds

    alone = seconds(lambda: command("tag", one, cores=1))
    with open_session({}) as spark, tempfile.TemporaryDirectory(dir=bench.scratch) as scratch:

        def night(path: Path) -> Callable[[], object]:
            return lambda: nightly.tag_corpus(
                spark, tempfile.mkdtemp(dir=scratch), nightly.Request([str(path)])
            )

        night(bench.text(330_000))()
        start_up = seconds(night(one))
        for name, size in (("one file", 1_000_000), ("ten times the size", 10_000_000)):
            path = bench.text(size)
            report(f"`tag-corpus`, {name}", tokens_in(path), night(path), start_up)
        for name, path in {
            "one large file": bench.text(_SIZE),
            "10,000 files": bench.small_files(10_000, _SIZE // 10_000),
        }.items():
            tokens = tokens_in(path)
            report(f"`tag`, {name}", tokens, partial(command, "tag", path, cores=1), alone)
            report(f"`tag-corpus`, {name}", tokens, night(path), start_up)

        def into_delta(tag: Callable[[DataFrame], DataFrame], tokens: int) -> Callable[[], object]:
            source = tempfile.mkdtemp(dir=scratch)
            texts = spark.createDataFrame(pd.DataFrame({"text": bench.paragraphs(tokens)}))
            texts.repartition(spark.sparkContext.defaultParallelism).write.parquet(
                source, "overwrite"
            )
            return lambda: (
                tag(spark.read.parquet(source))
                .write.format("delta")
                .save(tempfile.mkdtemp(dir=scratch))
            )

        register_functions(spark)
        parse = F.pandas_udf(_spacy, _PARSE)
        for name, tag, size in [
            ("`add_sentences`", add_sentences, _SIZE),
            (
                "SQL, `tag_sentences`",
                lambda rows: rows.selectExpr("*", "tag_sentences(text) AS s"),
                _SIZE,
            ),
            (
                "spaCy in a pandas UDF",
                lambda rows: rows.withColumn("parse", parse("text")),
                330_000,
            ),
        ]:
            start_up = seconds(into_delta(tag, 100))
            report(name, tokens_in(bench.text(size)), into_delta(tag, size), start_up)
