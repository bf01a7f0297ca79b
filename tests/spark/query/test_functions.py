import pyarrow.parquet as pq
from pyspark.ml import Pipeline, PipelineModel

import clausefunc
from clausefunc.reading.limits import MAX_TOKEN_CHARS
from clausefunc.spark import ClauseTagger, add_sentences, register_functions

TEXT = "She said that it left. We stayed 😀."


def test_a_dataframe_keeps_its_rows_and_columns(spark, tagger, tmp_path):
    texts = [TEXT, None, "", "Hi.\n\n" + "x" * (MAX_TOKEN_CHARS + 1), "We left. " * 60_000, TEXT]
    rows = spark.createDataFrame(enumerate(texts), "id int, `my.text` string").coalesce(1)
    add_sentences(rows, "my.text").write.parquet(str(tmp_path / "tagged"))
    tagged = pq.read_table(tmp_path / "tagged").sort_by("id")
    assert tagged.column_names == ["id", "my.text", "sentences"]
    first, null, empty, refused, long, last = tagged["sentences"]
    expected = [{**row, "error": None} for row in tagger.tag(TEXT).to_arrow().to_pylist()]
    assert first.as_py() == last.as_py() == expected
    assert (null.as_py(), empty.as_py(), len(long)) == (None, [], 60_000)
    assert [(s["text"], bool(s["error"])) for s in refused.as_py()] == [
        ("Hi.", False),
        (None, True),
    ]


def test_sql_functions(spark):
    register_functions(spark)
    found = spark.sql(f"SELECT inline(tag_clauses('{TEXT}'))").collect()
    assert [(row.sentence, row.lemma) for row in found] == [(1, "say"), (1, "leave"), (2, "stay")]
    found = spark.sql(f"SELECT inline(tag_predicates('{TEXT}'))").collect()
    assert [(row.sentence, row.subject) for row in found] == [(1, "She"), (1, "it"), (2, "We")]
    query = "SELECT tag_tree('(S (NP (PRP We)) (VP (VBD left)))')[0].tree, tag_tree('(S')[0].error"
    tree, error = spark.sql(query).first()
    assert "(NP-SBJ" in tree
    assert "closing bracket" in error


def test_a_saved_pipeline_tags_a_stream_with_the_accurate_parser(spark, accurate_model, tmp_path):
    rows = spark.createDataFrame([(TEXT,)], "body string")
    rows.write.parquet(str(tmp_path / "in"))
    stage = ClauseTagger(inputCol="body", outputCol="found", models=[accurate_model])
    Pipeline(stages=[stage]).fit(rows).save(str(tmp_path / "p"))
    stream = spark.readStream.schema(rows.schema).parquet(str(tmp_path / "in"))
    tagged = PipelineModel.load(str(tmp_path / "p")).transform(stream)
    tagged.writeStream.format("memory").queryName("streamed").trigger(
        availableNow=True
    ).start().awaitTermination()
    found = spark.sql("SELECT found.tree, found.model_id FROM streamed").first()
    expected = clausefunc.load(accurate_model).tag(TEXT)
    assert found.tree == [sentence.tree for sentence in expected]
    assert "accurate" in found.model_id[0]
