"""A night's decisions, case by case. test_histories.py tries them in random orders."""

import gzip
import json
import logging
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from clausefunc.errors import ClausefuncError, UsageError
from tests.warehouse.memory_store import MemoryStore


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return MemoryStore()


@pytest.fixture
def write(tmp_path):
    def write(name, *lines):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = (line if isinstance(line, str) else json.dumps(line) for line in lines)
        path.write_text("\n".join(lines))
        return path

    return write


@pytest.fixture
def texts(store, tmp_path):
    return lambda: {
        doc_id.removeprefix(f"file://{tmp_path}/"): text
        for doc_id, (text, _) in store.contents().items()
    }


@pytest.fixture
def messages(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("clausefunc"), "propagate", True)
    caplog.set_level(logging.INFO, "clausefunc")
    return caplog


def post(key, text="Hi.", **others):
    return {"id": key, "text": text, **others}


def test_a_link_is_known_by_its_own_name(store, write, texts, tmp_path):
    write("v1/a.txt", "One.")
    write("v1/b.txt", "Gone.")
    write("v2/a.txt", "Two.")
    (tmp_path / "current").symlink_to("v1")
    store.night("current")
    (tmp_path / "current").unlink()
    (tmp_path / "current").symlink_to("v2")
    store.night("current", prune=True)
    assert texts() == {"current/a.txt": "Two."}


def test_ids_that_were_stored_under_a_links_target_stay_valid(store, write, texts, tmp_path):
    write("v1/a.txt", "One.")
    write("v2/a.txt", "Two.")
    store.night("v1")
    for target in ("v1", "v2"):
        (tmp_path / "current").unlink(missing_ok=True)
        (tmp_path / "current").symlink_to(target)
        store.night("current")
    assert texts() == {"v1/a.txt": "Two."}


def test_a_name_stands_for_one_folder_until_that_moves(store, write, texts, tmp_path):
    write("a/x.txt", "One.")
    write("a/gone.txt", "Gone.")
    write("b/x.txt", "Two.")
    store.night("a", source="c")
    with pytest.raises(UsageError, match="still there"):
        store.night("b", source="c")
    (tmp_path / "a").rename("moved")
    assert store.night("moved", source="c")["unchanged"] == 2
    store.night("b", source="c", moved=True, prune=True)
    write("b/new.txt", "New.")
    store.night("b")
    assert texts() == {"c/x.txt": "Two.", "c/new.txt": "New."}


def test_prune_leaves_other_paths_alone(store, write, texts, tmp_path):
    for name in ("a/x.txt", "a/y.md", "a/gone.txt", "ab/gone.txt", "ab/x.txt"):
        write(name, "Hi.")
    store.night("a", "ab")
    for gone in tmp_path.glob("*/gone.txt"):
        gone.unlink()
    store.night("a/*.txt", prune=True)
    assert texts().keys() == {"a/x.txt", "a/y.md", "ab/gone.txt", "ab/x.txt"}


def test_each_source_keeps_its_options_and_hands_them_to_new_files(store, write, texts):
    write("in/a.jsonl", {"one": "A.", "two": "B."})
    write("in/a.csv", "one,two", "C.,D.")
    store.night("in/*.jsonl", text_column="one")
    store.night("in/*.csv", text_column="two")
    write("in/b.jsonl", {"one": "E.", "two": "F."})
    write("in/b.csv", "one,two", "G.,H.")
    store.night("in/*.jsonl", "in/*.csv")
    assert sorted(texts().values()) == ["A.", "D.", "E.", "H."]


def test_an_option_that_changes_no_stored_row_needs_no_retag(store, write, messages):
    write("guessed/a.jsonl", {"id": 1, "body": "Hi."})
    store.night("guessed")
    assert "a.jsonl: took the text from the column 'body'" in messages.text
    assert store.night("guessed", text_column="body", id_column="ID", encoding="UTF8")["unchanged"]

    write("in/a.txt", "Hi.")
    write("in/b.csv", "one,two", "A.,B.")
    store.night("in", max_rejects=1)
    assert store.night("in", text_column="two")["documents"] == 1
    assert store.rejects == []


def test_another_id_column_leaves_none_of_the_old_ids(store, write, texts):
    write("a.jsonl", post(1, code="k"))
    store.night("a.jsonl")
    with pytest.raises(UsageError, match="--id-column id, and this run has --id-column code"):
        store.night("a.jsonl", id_column="code")
    store.night("a.jsonl", id_column="code", retag=True)
    assert texts() == {"a.jsonl#k": "Hi."}


@pytest.mark.parametrize("path", ["in", "in/t", "in/*"])
def test_a_folder_of_parts_is_one_source_with_its_partitions_as_columns(
    store, write, path, tmp_path
):
    for job in ("a", "b"):
        shutil.rmtree(tmp_path / "in", ignore_errors=True)
        write(f"in/t/tag=New%20York/part-00000-{job}.json", post(1))
        write(f"in/t/tag=__HIVE_DEFAULT_PARTITION__/part-00000-{job}.json", post(2))
        write(f"in/t/_temporary/0/part-00001-{job}.json", post(3))
        counts = store.night(path, keep_columns=("tag",))
    assert counts["unchanged"] == 2
    source = f"file://{tmp_path}/in/t"
    assert store.contents() == {f"{source}#1": ("Hi.", "New York"), f"{source}#2": ("Hi.", None)}
    with pytest.raises(UsageError, match="is part of"):
        store.night("in/t/tag=New%20York")


def test_partitions_that_were_tagged_one_by_one_merge_into_their_table(store, write, texts):
    for day in (1, 2):
        write(f"t/day={day}/part-00000.json", post(day))
        store.night(f"t/day={day}")
    assert texts().keys() == {"t/day=1#1", "t/day=2#2"}
    store.night("t")
    assert texts().keys() == {"t#1", "t#2"}


def test_a_parquet_folder_stays_one_source_without_its_marker(store, write, texts, tmp_path):
    marker = write("t/_SUCCESS")
    pq.write_table(pa.Table.from_pylist([post(1)]), tmp_path / "t/a.parquet")
    store.night("t")
    marker.unlink()
    (tmp_path / "t/a.parquet").rename("t/b.parquet")
    store.night("t")
    assert texts().keys() == {"t#1"}


def test_an_id_in_two_parts_is_rejected(store, write, texts):
    write("t/part-00000.json", post(1), post(2))
    write("t/part-00001.json", post(2))
    store.night("t", max_rejects=1)
    assert texts().keys() == {"t#1"}
    assert [reject.reason for reject in store.rejects] == ["2 rows have the id '2'"]


def test_files_that_are_still_being_written_are_not_read(store, write, texts):
    paths = [write(f"in/{name}", "Hi.") for name in ("a.txt", "b.txt.tmp", "c.part", "~$d.docx")]
    write("in/_temporary/e.txt", "Hi.")
    for given in (["in"], ["in/**/*"], paths):
        store.night(*given)
    assert texts().keys() == {"in/a.txt"}


def test_emptied_input_is_refused_before_any_change(store, write):
    write("a.jsonl", post(1))
    store.night("a.jsonl")
    before = store.everything()
    write("a.jsonl")
    with pytest.raises(ClausefuncError, match="holds no document"):
        store.night("a.jsonl", prune=True)
    assert store.everything() == before


def test_old_documents_do_not_hide_that_the_new_ones_are_rejected(store, write):
    good = [post(key) for key in range(20)]
    write("a.jsonl", *good)
    store.night("a.jsonl")
    write("a.jsonl", *good, "{", "{")
    with pytest.raises(ClausefuncError, match="100% of the new input was rejected"):
        store.night("a.jsonl")
    write("a.jsonl", *good, "{", "{", post(20))
    assert store.night("a.jsonl")["documents"] == 1


def test_input_that_is_all_rejected_fails_every_night(store, write):
    write("a.txt", "\0\1\2")
    for _ in range(2):
        with pytest.raises(ClausefuncError, match="100% of the input was rejected"):
            store.night("a.txt")


def test_prune_says_when_a_bad_record_stops_it(store, write, texts, messages):
    write("a.jsonl", post(1), post(2), post(3))
    store.night("a.jsonl")
    write("a.jsonl", post(1), "{")
    store.night("a.jsonl", prune=True, max_rejects=1)
    assert len(texts()) == 3
    assert "a.jsonl: --prune kept" in messages.text


def test_numbered_records_of_a_truncated_file_stay_as_they_were(store, texts, tmp_path):
    lines = [json.dumps({"text": f"Line {number}.", "pad": "x" * 9000}) for number in range(60)]
    file = tmp_path / "a.jsonl.gz"
    file.write_bytes(gzip.compress("\n".join(lines).encode(), 0))
    store.night(file)
    before = texts()
    file.write_bytes(gzip.compress("\n".join(lines[1:]).encode(), 0)[:-50_000])
    with pytest.raises(ClausefuncError, match="rejected"):
        store.night(file, prune=True)
    assert texts() == before


def test_a_new_release_tries_a_rejected_file_again(store, write, messages):
    write("in/a.txt", "Hi.")
    write("in/b.txt", "\0\1\2")
    store.night("in", max_rejects=0.5)
    assert store.night("in", max_rejects=0.5)["rejects"] == 0
    store.version = "2"
    assert store.night("in", max_rejects=0.5)["rejects"] == 1
