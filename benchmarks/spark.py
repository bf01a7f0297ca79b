"""Tagging on Spark through each interface, into Delta, beside `tag` and spaCy in a pandas UDF.

The interfaces take turns in one warm session, so that a slow spell does not hit one alone.
"Beyond start-up" leaves out what the same call took on a tiny input just before.
"""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import pandas as pd
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from benchmarks.harness import Bench, Measured, command, header, measuring, row, tokens_in
from clausefunc.spark import add_sentences, register_functions
from clausefunc.spark.nightly import job
from clausefunc.spark.session import open_session
from clausefunc.spark.sources import parallelism

_ROUNDS = 3
_SIZE, _SPACY_SIZE, _TINY = 3_000_000, 330_000, 10
_PARSE = "array<struct<text string, start int, pos string, relation string, head int>>"
Interface = Callable[[Path], Measured]


def _spacy(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
    import spacy

    pipeline = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "attribute_ruler"])
    for texts in batches:
        documents = pipeline.pipe(texts, batch_size=64)
        yield pd.Series([[(t.text, t.idx, t.tag_, t.dep_, t.head.i) for t in d] for d in documents])


def _tag(path: Path) -> Measured:
    return command("tag", path, cores=1)


def _tag_corpus(path: Path) -> Measured:
    with tempfile.TemporaryDirectory(dir=path.parent) as warehouse:
        return command("tag-corpus", path, "--warehouse", warehouse)


def _night(spark: SparkSession, scratch: Path) -> Interface:
    def night(path: Path) -> Measured:
        with tempfile.TemporaryDirectory(dir=scratch) as warehouse, measuring() as result:
            job.tag_corpus(spark, warehouse, job.Request([str(path)]))
        return result

    return night


def _into_delta(
    spark: SparkSession, scratch: Path, tag: Callable[[DataFrame], DataFrame]
) -> Interface:
    """A text's paragraphs are the rows of the input table."""

    def into_delta(path: Path) -> Measured:
        texts = spark.createDataFrame(pd.DataFrame({"text": path.read_text("utf-8").split("\n\n")}))
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            texts.repartition(parallelism(spark)).write.parquet(f"{folder}/in")
            with measuring() as result:
                tag(spark.read.parquet(f"{folder}/in")).write.format("delta").save(f"{folder}/out")
        return result

    return into_delta


def _compare(cases: dict[str, tuple[Interface, Path]], tiny: Path, rounds: int) -> None:
    runs = defaultdict(list)
    for _ in range(rounds):
        for name, (interface, path) in cases.items():
            interface(tiny)  # Spark ends idle workers, and restarting them would count as start-up
            start_up, result = interface(tiny).seconds, interface(path)
            runs[name].append((start_up, result.seconds - start_up, result.megabytes))
    for name, (_, path) in cases.items():
        tokens, (start_ups, seconds, peaks) = tokens_in(path), zip(*runs[name], strict=True)
        each = ", ".join(f"{value:.1f}" for value in seconds)
        row(
            name,
            f"{tokens:,}",
            median(start_ups),
            each,
            tokens / median(seconds),
            round(max(peaks)),
        )


def run(bench: Bench) -> None:
    tiny, large = bench.text(_TINY), bench.text(_SIZE)
    small = bench.small_files(10_000, _SIZE // 10_000)
    header("what", "tokens", "start-up", "seconds beyond it", "tokens/s, median", "peak MB")
    with open_session({}) as spark:
        register_functions(spark)
        night, parse = _night(spark, bench.scratch), F.pandas_udf(_spacy, _PARSE)
        frame, sql, spacy = (
            _into_delta(spark, bench.scratch, tag)
            for tag in (
                add_sentences,
                lambda rows: rows.selectExpr("*", "tag_sentences(text) AS s"),
                lambda rows: rows.withColumn("parse", parse("text")),
            )
        )
        night(bench.text(_SPACY_SIZE))
        scaling = {
            "`tag-corpus`, one file": (night, bench.text(1_000_000)),
            "`tag-corpus`, ten times the size": (night, bench.text(10_000_000)),
        }
        interfaces = {
            "`tag`, one large file": (_tag, large),
            "`tag-corpus`, one large file": (night, large),
            "one large file, starting its own Spark": (_tag_corpus, large),
            "`tag`, 10,000 files": (_tag, small),
            "`tag-corpus`, 10,000 files": (night, small),
            "10,000 files, starting its own Spark": (_tag_corpus, small),
            "`add_sentences`": (frame, large),
            "SQL, `tag_sentences`": (sql, large),
        }
        _compare(scaling, tiny, rounds=1)
        _compare(interfaces, tiny, _ROUNDS)
        # Last, because spaCy's memory stays in the workers.
        _compare({"spaCy in a pandas UDF": (spacy, bench.text(_SPACY_SIZE))}, tiny, _ROUNDS)
