"""What release 0.1.0 stored still opens. tests/data/format-1/make.py says how it was made."""

import json

import pytest

from clausefunc.reading.blocks import TEXT, Block, ReadOptions
from clausefunc.reading.formats import parse
from clausefunc.storage import Storage
from clausefunc.taggers.pipeline import Pipeline
from tests.spark.nightly.reading_back import files_with, table, texts

MODELS = "parser-network clauses-network clauses-memory functions-network functions-tree".split()
UNCHANGED = "doc_id sentence text char_start tokens token_ends pos tree clause_spans run_id".split()


@pytest.mark.parametrize("name", MODELS)
def test_a_model_gives_the_trees_and_clauses_that_it_gave(frozen, name):
    folders = {str(frozen / "models" / each) for each in ("parser-network", name)}
    block = Block("story", TEXT, (frozen / "input/story.txt").read_text())
    rows = Pipeline.load(folders, Storage()).rows(parse([block], ReadOptions()))
    expected = json.loads((frozen / "results.json").read_text())[name]
    assert rows.select(["tree", "clause_spans"]).to_pylist() == expected


def in_order(rows, columns=None):
    rows = sorted(rows, key=lambda row: (row["doc_id"], row["sentence"]))
    return [{name: row[name] for name in columns or row} for row in rows]


def test_a_warehouse_is_read_migrated_and_goes_on(cli, spark, frozen, monkeypatch):
    from clausefunc.spark.store.warehouse import Warehouse

    warehouse, before = frozen / "warehouse", table(frozen / "warehouse", "sentences")
    state, old_texts = (warehouse / "clausefunc.json").read_text(), texts(warehouse)

    def query(sql):
        return cli("sql", sql, "--warehouse", warehouse, "--to", "jsonl")

    def night(*options):
        arguments = [frozen / "input", "--warehouse", warehouse, "--source", "corpus", *options]
        return cli("tag-corpus", *arguments)

    kept = "SELECT DISTINCT {0}voice AS v, {0}predicates AS p FROM clauses WHERE record_id = 'a'"
    assert query(kept.format("")).rows == [{"v": "voice a", "p": "kept"}]
    assert "clausefunc compact" in cli("sql", "TABLE predicates", "--warehouse", warehouse).err
    assert night("--keep-columns", "voice").code == 2
    assert (warehouse / "clausefunc.json").read_text() == state

    overwrite = Warehouse.overwrite

    def die_after_sentences(self, name, rows):
        overwrite(self, name, rows)
        if name == "sentences":
            raise OSError("killed")

    with monkeypatch.context() as patch:
        patch.setattr(Warehouse, "overwrite", die_after_sentences)
        assert "killed" in night().err
    migrated = table(warehouse, "sentences")
    assert in_order(migrated, UNCHANGED) == in_order(before, UNCHANGED)
    renamed = in_order(migrated, ["source_voice", "source_predicates"])
    assert [[*row.values()] for row in renamed] == [
        [row["voice"], row["predicates"]] for row in in_order(before)
    ]
    assert all(row["predicates"] for row in migrated if row["tokens"])

    (frozen / "input/export/part-00000-first.json").rename(
        frozen / "input/export/part-00000-2.json"
    )
    further = night()
    assert (further.code, "9 documents were analysed by an older" in further.err) == (0, True)
    new_ids = {
        "export/part-00000-first.json#a": "export#a",
        "export/part-00000-first.json#b": "export#b",
        "posts.jsonl#3.0": "posts.jsonl#3",
    }
    assert texts(warehouse) == {
        **{new_ids.get(doc_id, doc_id): each for doc_id, each in old_texts.items()},
        "page.html": ["the farmer met the cook at school."],  # which 0.1.0 rejected
    }
    assert query(kept.format("source_")).rows == [{"v": "voice a", "p": "kept"}]

    # This text sorts last, so format 1 kept it in the statistics of Delta's log.
    assert any("_delta_log" in file.parts for file in files_with(warehouse, "café child"))
    assert cli("forget", "corpus/café 😀.txt", "--warehouse", warehouse).code == 0
    assert files_with(warehouse, "café child") == []

    retagged = night("--retag")
    assert (retagged.code, "older" in retagged.err) == (0, False)
    (frozen / "input/café 😀.txt").unlink()
    fresh = cli("tag", frozen / "input", "--source", "corpus", "--keep-columns", "voice,predicates")
    columns = [name for name in fresh.rows[0] if name not in ("doc_id", "source", "run_id")]
    assert in_order(table(warehouse, "sentences"), columns) == in_order(fresh.rows, columns)
