from pyspark.ml import Pipeline, PipelineModel

from clausefunc.reading.limits import MAX_TOKEN_CHARS
from clausefunc.spark import ClauseTagger, add_sentences, register_functions

TEXT = "She said that it left. We stayed 😀."


def test_a_dataframe_keeps_its_rows_and_columns(spark, tagger):
    texts = [TEXT, None, "", "Hi.\n\n" + "x" * (MAX_TOKEN_CHARS + 1), "We left. " * 60_000, TEXT]
    rows = spark.createDataFrame(enumerate(texts), "id int, `my.text` string").coalesce(1)
    tagged = add_sentences(rows, "my.text").toArrow().sort_by("id")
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
    query = "SELECT tag_tree('(S (NP (PRP We)) (VP (VBD left)))')[0].tree, tag_tree('(S')[0].error"
    tree, error = spark.sql(query).first()
    assert "(NP-SBJ" in tree
    assert "closing bracket" in error


def test_a_saved_pipeline_tags_a_stream(spark, tmp_path):
    rows = spark.createDataFrame([(TEXT,)], "body string")
    rows.write.parquet(str(tmp_path / "in"))
    Pipeline(stages=[ClauseTagger(inputCol="body", outputCol="found")]).fit(rows).save(
        str(tmp_path / "p")
    )
    stream = spark.readStream.schema(rows.schema).parquet(str(tmp_path / "in"))
    tagged = PipelineModel.load(str(tmp_path / "p")).transform(stream)
    tagged.writeStream.format("memory").queryName("streamed").trigger(
        availableNow=True
    ).start().awaitTermination()
    assert spark.sql("SELECT found[1].clauses[0].verb FROM streamed").first()[0] == "stayed"
