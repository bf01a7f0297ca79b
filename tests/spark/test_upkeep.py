import json
import os
import time

import pytest

from clausefunc.errors import ClausefuncError
from clausefunc.spark.nightly.job import tag_corpus
from clausefunc.spark.store.erasing import forget
from clausefunc.spark.store.runs import recorded
from clausefunc.spark.store.upkeep import compact
from clausefunc.spark.store.warehouse import Warehouse
from tests.spark.nightly.reading_back import files_with, texts

DAY = 24 * 60 * 60


def test_compact_deletes_only_what_was_replaced_longer_ago_than_asked(spark, tmp_path):
    warehouse, folder = Warehouse(spark, str(tmp_path / "new")), tmp_path / "aged/models"
    with warehouse.writing():
        for number in range(3):
            warehouse.overwrite("models", warehouse.frame("models", [{"model_id": str(number)}]))
    (tmp_path / "new").rename(tmp_path / "aged")  # so that Delta has not cached its log

    replaced = {}
    for version, days in ((1, 40), (2, 10)):
        commit = folder / f"_delta_log/{version:020}.json"
        actions = [json.loads(line) for line in commit.read_text().splitlines()]
        (removal,) = [action["remove"] for action in actions if "remove" in action]
        removal["deletionTimestamp"] = int(time.time() - days * DAY) * 1000
        commit.write_text("\n".join(map(json.dumps, actions)))
        replaced[days] = folder / removal["path"]
        os.utime(replaced[days], (0, time.time() - 50 * DAY))
    for checksum in folder.glob("_delta_log/*.crc"):
        checksum.unlink()

    compact(spark, str(tmp_path / "aged"), 30)
    assert (replaced[40].exists(), replaced[10].exists()) == (False, True)


def test_a_document_can_be_forgotten_after_it_was_pruned_and_be_let_back_in(spark, tmp_path):
    folder, warehouse = tmp_path / "in", tmp_path / "wh"
    folder.mkdir()
    (folder / "a.txt").write_text("We left.")
    (folder / "b.txt").write_text("Zqxsecret left.")

    def settings():
        return spark.sql("SET").where("key NOT LIKE '%lastCommitVersionInSession'").collect()

    before = settings()

    def night():
        tag_corpus(spark, folder, warehouse, source="c", prune=True)
        return texts(warehouse).keys()

    night()
    (folder / "b.txt").rename(tmp_path / "b.txt")
    assert (night(), bool(files_with(warehouse, "Zqxsecret"))) == ({"a.txt"}, True)
    with pytest.raises(ClausefuncError, match="no document has the id 'c/c"):
        forget(spark, ["c/a.txt", "c/c.txt"], warehouse)
    forget(spark, "c/b.txt", warehouse)
    (tmp_path / "b.txt").rename(folder / "b.txt")
    assert (night(), files_with(warehouse, "Zqxsecret")) == ({"a.txt"}, [])
    forget(spark, "c/b.txt", warehouse, undo=True)
    assert night() == {"a.txt", "b.txt"}
    assert settings() == before


def test_a_full_disk_is_named(spark, tmp_path):
    def fill_the_disk(batches):
        with open("/dev/full", "wb", buffering=0) as device:
            device.write(b"rows")
        yield from batches

    warehouse = Warehouse(spark, str(tmp_path))
    with pytest.raises(ClausefuncError, match="no space left"), recorded(warehouse, "test", {}):
        spark.range(1).mapInArrow(fill_the_disk, "id long").collect()
