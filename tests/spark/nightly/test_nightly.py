import json
import os
import shutil

import pytest
from deltalake import DeltaTable

from clausefunc.reading.blocks import BLOCK_CHARS
from clausefunc.spark import register_views
from clausefunc.spark.store.warehouse import Warehouse
from clausefunc.storage import Storage
from clausefunc.taggers import pipeline
from tests.helpers import CASES, EXPECTED, check_case, fit, read_batch
from tests.spark.nightly.reading_back import last_run, table, texts

pytestmark = pytest.mark.usefixtures("spark")


def records(*pairs):
    return "".join(json.dumps({"id": key, "text": text}) + "\n" for key, text in pairs)


def test_the_input_cases_give_the_same_rows_as_tag(cli, spark, tmp_path):
    folder, warehouse = tmp_path / "in put [1]", tmp_path / "ware house"
    shutil.copytree(CASES, folder, ignore=lambda *_: ["expected.jsonl"])
    (folder / "it's 😀.txt").write_text(
        "😀 We left.\r\n\r\n" + "They 🎉 stayed here. " * (BLOCK_CHARS // 8)
    )
    (folder / "endless.txt").write_text("the 🎉 café that we\nleft, " * 300)
    assert cli("tag-corpus", folder, "--warehouse", warehouse).code == 0

    def in_order(rows):
        return sorted(
            ({**row, "run_id": None} for row in rows), key=lambda r: (r["doc_id"], r["sentence"])
        )

    stored, rejects = in_order(table(warehouse, "sentences")), table(warehouse, "rejects")
    assert stored == in_order(cli("tag", folder).rows)
    for case in EXPECTED:
        tokens = [row["tokens"] for row in stored if row["source"].endswith("/" + case["file"])]
        check_case(
            case, tokens, [r["line"] for r in rejects if r["file"].endswith("/" + case["file"])]
        )

    register_views(spark, str(warehouse))
    for view in ("tokens", "constituents"):
        rows, sliced = spark.sql(f"""
            SELECT count(*), count_if(t.text = substring(
                s.text, int(t.char_start - s.char_start) + 1, int(t.char_end - t.char_start)))
            FROM {view} t JOIN sentences s USING (doc_id, sentence)""").first()
        assert rows == sliced == sum(len(row[view]) for row in stored)
    assert last_run(warehouse)["tokens"] == sum(len(row["tokens"]) for row in stored)


def test_nights_follow_the_corpus(cli, tmp_path):
    folder, warehouse = tmp_path / "in", tmp_path / "wh"

    def night(*options, **files):
        for name, content in files.items():
            (folder / name).write_bytes(content.encode("latin-1"))
        arguments = [folder, "--warehouse", warehouse, "--source", "c", "--max-rejects", "0.5"]
        return cli("tag-corpus", *arguments, *options)

    folder.mkdir()
    two = "We left. They stayed."
    sections = "-DOCSTART-\nWe PRP\nleft VBD\n\n-DOCSTART-\nGo VB\n"
    names = ("same", "touched", "edited", "shorter", "emptied", "broken", "gone")
    posts = records(("a", two), ("b", two), ("c", two))
    assert night(**dict.fromkeys(names, two), posts=posts, sections=sections).code == 0
    first = last_run(warehouse)

    versions = [DeltaTable(warehouse / name).version() for name in ("sentences", "documents")]
    assert "tagged 0 documents" in night().err
    assert [
        DeltaTable(warehouse / name).version() for name in ("sentences", "documents")
    ] == versions

    before = (folder / "edited").stat()
    (folder / "edited").write_text(two.replace("We", "He"))
    os.utime(folder / "edited", ns=(before.st_atime_ns, before.st_mtime_ns))
    (folder / "gone").unlink()
    posts = records(("a", two), ("b", "Hi."), ("d", "New."))
    changes = {
        "touched": two,
        "shorter": "We left.",
        "emptied": "",
        "broken": "café",
        "posts": posts,
    }
    assert "would tag 5 documents" in night("--dry-run", **changes, sections=sections[:28]).err
    assert DeltaTable(warehouse / "sentences").version() == versions[0]
    assert night().code == 0
    both = ["We left.", "They stayed."]
    assert texts(warehouse) == {
        **dict.fromkeys(["same", "touched", "broken", "gone", "posts#a", "posts#c"], both),
        **{"edited": ["He left.", "They stayed."], "shorter": ["We left."]},
        **{"posts#b": ["Hi."], "posts#d": ["New."], "sections#1": ["We left"]},
    }
    untouched = {
        row["doc_id"] for row in table(warehouse, "sentences") if row["run_id"] == first["run_id"]
    }
    assert {"c/touched", "c/posts#a"} <= untouched
    assert [(row["file"], row["line"]) for row in table(warehouse, "rejects")] == [("c/broken", 1)]

    assert night("--prune", broken=two).code == 0
    assert {"gone", "posts#c"}.isdisjoint(texts(warehouse))
    assert (last_run(warehouse)["removed"], last_run(warehouse)["documents"]) == (2, 0)
    assert table(warehouse, "rejects") == []

    kept = texts(warehouse)
    shutil.rmtree(folder)
    folder.mkdir()
    assert night("--prune").code == 1
    assert (texts(warehouse), last_run(warehouse)["status"]) == (kept, "failed")


def test_a_warehouse_keeps_its_models(cli, tmp_path, treebank, accurate_model, monkeypatch):
    model = fit("functions", "tree", read_batch(treebank))
    model.save(str(tmp_path / "model"), Storage())
    warehouse, text = tmp_path / "wh", tmp_path / "a.txt"
    text.write_text("We left.")
    command = ["tag-corpus", text, "--warehouse", warehouse]
    cli(*command)
    refused = cli(*command, "--model", tmp_path / "model")
    assert refused.code == 2
    assert "--retag" in refused.err
    cli(*command, "--model", tmp_path / "model", "--model", accurate_model, "--retag")
    (retagged,) = table(warehouse, "sentences")
    assert retagged["model_id"].endswith(model.id)

    shutil.rmtree(tmp_path / "model")
    monkeypatch.setattr(
        pipeline, "bundled", lambda layer: pytest.fail("used today's bundled model")
    )
    text.write_text("We stayed.")
    assert cli(*command).code == 0
    assert [(r["text"], r["model_id"]) for r in table(warehouse, "sentences")] == [
        ("We stayed.", retagged["model_id"])
    ]


def test_tables_join_back_to_their_rows(cli, spark, tmp_path):
    rows = [(1, "We left.", "May"), (2, None, "May"), (3, "One.", "June"), (3, "Two.", "June")]
    posts = spark.createDataFrame(rows, "key long, body string, `Sent On` string")
    posts.write.parquet(str(tmp_path / "parquet [1]"))
    posts.toDF("key", "body", "sent").write.format("delta").save(str(tmp_path / "delta"))
    posts.createOrReplaceTempView("posts")
    warehouse, options = tmp_path / "wh", ["--id-column", "key", "--max-rejects", "0.6"]
    sources = [tmp_path / "parquet [1]", "--table", "posts", "--keep-columns", "sent on"]
    assert cli("tag-corpus", *sources, "--warehouse", warehouse, *options).code == 0
    for rejects in (1, 0):  # a Delta table without a new commit is not read again
        delta = cli("tag-corpus", tmp_path / "delta", "--warehouse", warehouse, *options)
        assert (delta.code, f"{rejects} rejects" in delta.err) == (0, True)
    query = "SELECT key, verb, sent_on FROM clauses JOIN posts ON record_id = key ORDER BY sent_on"
    found = cli("sql", query, "--warehouse", warehouse, "--to", "jsonl").rows
    assert found == [{"key": 1, "verb": "left", "sent_on": month} for month in (None, "May", "May")]
    assert (
        sum(row["reason"] == "2 rows have the id '3'" for row in table(warehouse, "rejects")) == 3
    )
    assert "Delta table" in cli("tag", tmp_path / "delta").err


def test_a_kill_between_any_two_commits_is_made_good(cli, tmp_path, monkeypatch):
    """A copy of the warehouse taken just before a commit is what a kill at that moment leaves."""
    folder, warehouse = tmp_path / "in", tmp_path / "wh"
    folder.mkdir()

    def night(place, **files):
        for name, text in files.items():
            (folder / name).write_text(text)
        assert cli("tag-corpus", folder, "--warehouse", place, "--source", "c").code == 0
        documents = sorted((row["doc_id"], row["sentences"]) for row in table(place, "documents"))
        return texts(place), documents, sorted(row["source"] for row in table(place, "sources"))

    night(warehouse, a="We left. They stayed.", b="Hi.")
    copies, check = [], Warehouse._before_commit

    def copy_first(self):
        copies.append(shutil.copytree(warehouse, tmp_path / f"killed{len(copies)}"))
        check(self)

    with monkeypatch.context() as patch:
        patch.setattr(Warehouse, "_before_commit", copy_first)
        clean = night(warehouse, a="We ran.", b="", c="New one. New two.")
    assert len(copies) >= 5
    for copy in copies:
        assert texts(copy)["a"] in (["We left.", "They stayed."], ["We ran."])
    # Rows of a version that was never on record must also go if the file changes back.
    unrecorded = shutil.copytree(
        next(c for c in copies if "c" in texts(c)), tmp_path / "unrecorded"
    )
    assert [night(copy) for copy in copies[1:-1]] == [clean] * (len(copies) - 2)
    assert night(unrecorded, a="We left. They stayed.")[0]["a"] == ["We left.", "They stayed."]
