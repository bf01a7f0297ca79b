"""Histories and sizes that small, tidy tests do not reach."""

import json
import random

import pytest
from deltalake import DeltaTable

from clausefunc.spark.nightly import comparison
from clausefunc.spark.nightly.job import tag_corpus
from clausefunc.spark.store.erasing import forget
from clausefunc.spark.store.warehouse import Warehouse
from tests.spark.nightly.reading_back import files_with, table
from tests.warehouse.histories import KINDS, History

pytestmark = pytest.mark.usefixtures("without_broadcasts")


class Killed(BaseException):
    """Not an Exception, so that nothing is recorded or tidied up."""


class DeltaWarehouse:
    def __init__(self, spark, folder):
        self.spark, self.folder = spark, folder

    def night(self, path, kill_after=None, **options):
        commits, check = [], Warehouse._before_commit

        def die_in_time(warehouse):
            if len(commits) == kill_after:
                raise Killed
            commits.append(check(warehouse))

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Warehouse, "_before_commit", die_in_time)
            try:
                return tag_corpus(self.spark, path, self.folder, **options)
            except Killed:
                return None

    def forget(self, doc_id):
        forget(self.spark, doc_id, self.folder)

    def contents(self):
        rows = table(self.folder, "sentences")
        assert len({row["doc_id"] for row in rows}) == len(rows)
        return {row["doc_id"]: (row["text"], row["tag"]) for row in rows}

    def everything(self):
        names = ("sentences", "documents", "sources", "rejects")
        versions = [DeltaTable(self.folder / name).version() for name in names]
        return versions, (self.folder / "clausefunc.json").read_text()


def test_a_random_history_keeps_the_guarantees(spark, tmp_path):
    warehouse, pick = DeltaWarehouse(spark, tmp_path / "wh"), random.Random(1)
    history = History(tmp_path / "in", warehouse)

    def change_most_files():
        for name in list(history.items):
            change = pick.choice(["edit", "corrupt", "shorten", "empty", "rename", "write"])
            place = [pick.randrange(3)] if change in ("edit", "corrupt") else []
            getattr(history, change)(name, *place)

    for kind in KINDS * 4:
        history.add(kind)
    history.night()
    history.forget(pick.randrange(99))
    (number,) = history.forgotten
    assert files_with(warehouse.folder, f"Text {number} left") == []
    change_most_files()
    history.night(kill_after=2)  # between `sentences` and `documents`
    change_most_files()
    history.night()
    history.change_options(source="c")
    change_most_files()
    history.night(prune=True)
    recorded = [row for row in table(warehouse.folder, "documents") if row["sentences"]]
    assert sorted(row["doc_id"] for row in recorded) == sorted(warehouse.contents())


def test_most_of_a_table_of_more_than_10_mb_is_replaced(spark, tmp_path, monkeypatch):
    """A kept column that does not compress makes it large at little cost in tagging."""
    posts, warehouse, noise = tmp_path / "posts.jsonl", tmp_path / "wh", random.Random(1)

    def night(texts):
        rows = (
            {"id": key, "text": text, "blob": noise.randbytes(30_000).hex() if key else ""}
            for key, text in texts.items()
        )
        posts.write_text("\n".join(map(json.dumps, rows)))
        counts = tag_corpus(spark, posts, warehouse, keep_columns="blob", prune=True)
        stored = table(warehouse, "sentences", ["record_id", "text"])
        assert sorted((int(row["record_id"]), row["text"]) for row in stored) == [*texts.items()]
        return counts

    night({key: f"We left {key}." for key in range(300)})
    assert sum(file.stat().st_size for file in warehouse.glob("sentences/*.parquet")) > 10 << 20
    monkeypatch.setattr(comparison, "_ROUND_AT_MOST", 200)  # so that it takes two rounds
    counts = night({key: f"We {'stayed' if key else 'left'} {key}." for key in range(280)})
    assert (counts["documents"], counts["unchanged"], counts["removed"]) == (279, 1, 20)
