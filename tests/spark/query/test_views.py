"""The views in Spark against the same rows made without it."""

import json

import pyarrow.parquet as pq
import pytest
from pyspark.sql import functions as F

from clausefunc.spark.query import views
from tests.helpers import ROOT

VIEW_OF = {"clauses": "clauses", "predicates": "predicates", "documents": "document_stats"}
KEPT = ["found", "x", "voice"]


@pytest.fixture
def tag(cli, tmp_path):
    articles = [path.read_text() for path in sorted(ROOT.glob("examples/articles/*"))]
    lines = [
        json.dumps({"text": text, **dict.fromkeys(KEPT, number or None)})
        for number, text in enumerate([*articles, "Good morning!"])
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))

    def write(rows):
        out = tmp_path / f"{rows}.parquet"
        options = ["--rows", rows, "--keep-columns", ",".join(KEPT), "--out", out]
        assert cli("tag", tmp_path / "in.jsonl", *options).code == 0
        return str(out)

    return write


def select(spark, view):
    return spark.sql(views.definition(spark, view, "local_"))


def test_rows_without_spark_equal_the_views(spark, tag):
    spark.read.parquet(tag("sentences")).createOrReplaceTempView("local_sentences")
    for rows, view in VIEW_OF.items():
        local, found = tag(rows), select(spark, view)
        assert found.dtypes == spark.read.parquet(local).dtypes
        expected = pq.read_table(local).to_pylist()
        in_order = found.orderBy(found.columns[:5]).collect()
        assert [row.asDict(recursive=True) for row in in_order] == expected != []


def test_rows_of_an_older_release_keep_their_views(spark, tag):
    old = spark.read.parquet(tag("sentences")).drop("complexity", "predicates")
    old = old.withColumn("clauses", F.transform("clauses", lambda c: c.dropFields("clause")))
    old.withColumn("predicates", F.lit("kept")).createOrReplaceTempView("local_sentences")
    assert select(spark, "document_stats").columns[-5:] == [
        *("max_depth", "found", "x", "source_voice", "predicates")
    ]
    assert select(spark, "clauses").select("clause", "predicates").first() == (0, "kept")
    unreadable = select(spark, "predicates")
    with pytest.raises(Exception, match="run clausefunc"):
        unreadable.count()
