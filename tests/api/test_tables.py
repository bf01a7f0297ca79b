import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import clausefunc
from clausefunc.reading import files
from clausefunc.reading.limits import MAX_RECORD_CHARS
from clausefunc.results.grains import GRAINS

TEXTS = ["She said that we left. It rained.", None, "", "They stayed."]
POSTS = {"key": [7, 8, 9, 2**60], "body": TEXTS, "text": ["a", "b", "c", "d"]}


def records(table):
    return pa.table(table).to_pylist()


@pytest.mark.parametrize("rows", GRAINS)
@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_table_gives_a_table_with_its_ids(tagger, monkeypatch, library, rows):
    monkeypatch.setattr(files, "BATCH_CHARS", 1)
    given = library(POSTS)
    found = tagger.tag_table(given, "body", rows=rows, id_column="key", keep_columns=["text"])
    kept = "source_text" if rows in ("sentences", "clauses") else "text"
    assert type(found) is type(given)
    assert records(found) == [
        {"key": key, **row, kept: text}
        for key, body, text in zip(*POSTS.values(), strict=True)
        for row in tagger.tag(body).to_arrow(rows).to_pylist()
    ]


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pa.table])
def test_without_ids_a_row_has_its_position(tagger, library):
    found = tagger.tag_table(library({"text": TEXTS}), rows="documents")
    assert [row["row"] for row in records(found)] == [0, 3]
    assert len(tagger.tag_table(library({"text": []}), rows="documents")) == 0


def test_the_index_of_pandas_is_an_id_and_ids_may_repeat(tagger):
    table = pd.DataFrame({"text": TEXTS}, pd.Index(list("xyzx"), name="code"))
    assert tagger.tag_table(table, rows="documents")["code"].tolist() == ["x", "x"]
    assert tagger.tag_table(table.assign(id=[4, 3, 2, 1]), rows="documents")["id"].tolist() == [
        4,
        1,
    ]


def test_a_parent_is_the_number_of_a_clause(tagger):
    clauses = tagger.tag(TEXTS[0]).to_pandas()
    pairs = clauses.merge(clauses, left_on=["sentence", "parent"], right_on=["sentence", "clause"])
    assert pairs[["lemma_x", "lemma_y"]].values.tolist() == [["leave", "say"]]


@pytest.mark.parametrize(
    "texts",
    [
        [None, "We left."],
        [float("nan"), "We left."],
        pd.Series([None, "We left."], dtype="string"),
        pl.Series([None, "We left."]),
        pa.chunked_array([[None, "We left."]]),
    ],
)
def test_a_missing_text_is_an_empty_document(tagger, texts):
    assert [len(document) for document in tagger.tag_many(texts)] == [0, 1]


def test_mistakes_are_named(tagger):
    table = pd.DataFrame(POSTS)
    with pytest.raises(TypeError, match="use tag_table"):
        tagger.tag_many(table)
    with pytest.raises(TypeError, match="not a builtins"):
        tagger.tag_table(TEXTS)
    with pytest.raises(clausefunc.ClausefuncError, match=r"'Body' must name one of .*'body'"):
        tagger.tag_table(table, "Body")
    with pytest.raises(clausefunc.InputError, match="text 0 is not a string but int"):
        tagger.tag_table(table, "key")
    with pytest.raises(clausefunc.InputError, match="text 1, line 1"):
        list(tagger.tag_many(["We left.", " " * (MAX_RECORD_CHARS + 1)]))
