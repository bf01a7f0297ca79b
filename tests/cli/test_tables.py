import csv
import gzip
import io
import json

import pyarrow.parquet as pq
import pytest

from clausefunc.cli import outputs, tally
from clausefunc.reading import files
from clausefunc.results.grains import GRAINS

POSTS = [
    {"id": "007", "body": 'She said, "We left\nat noon." The café closed.', "stars": -1.5},
    {"id": "=1+1", "body": "We stayed.", "stars": "@SUM(A1)"},
    {"id": "none", "body": "", "stars": None},
]


@pytest.fixture
def posts(tmp_path):
    path = tmp_path / "in" / "posts.jsonl"
    path.parent.mkdir()
    path.write_text("".join(json.dumps(post) + "\n" for post in POSTS))
    return path


def read_csv(text):
    assert text.startswith("\ufeff")  # or Excel would not read UTF-8
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


def as_read(cell, value):
    """A cell in the type of the value that it should hold."""
    if value is None or isinstance(value, str):
        return cell.removeprefix("'") if cell or value == "" else None
    return json.loads(cell)


@pytest.mark.parametrize("rows", GRAINS)
def test_the_three_formats_hold_the_same_rows(cli, posts, tmp_path, rows):
    command = ["tag", posts, "--rows", rows, "--keep-columns", "stars"]
    expected = cli(*command).rows
    assert {row["record_id"] for row in expected} == {"007", "=1+1"}
    assert cli(*command, "--out", tmp_path / "out.parquet").code == 0
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == expected
    for cells, row in zip(read_csv(cli(*command, "--to", "csv").out), expected, strict=True):
        assert {name: as_read(cell, row[name]) for name, cell in cells.items()} == row


def test_a_spreadsheet_gets_no_formulas_but_negative_numbers(cli, posts):
    result = cli("tag", posts, "--to", "csv", "--rows", "documents", "--keep-columns", "stars")
    assert [(row["record_id"], row["stars"]) for row in read_csv(result.out)] == [
        ("007", "-1.5"),
        ("'=1+1", "'@SUM(A1)"),
    ]


@pytest.mark.parametrize("rows", GRAINS)
def test_no_rows_still_make_a_table(cli, tmp_path, rows):
    (tmp_path / "empty.txt").touch()
    command = ["tag", tmp_path / "empty.txt", "--rows", rows]
    cli(*command, "--out", tmp_path / "out.parquet")
    names = pq.read_schema(tmp_path / "out.parquet").names
    assert cli(*command, "--to", "csv").out == f"\ufeff{','.join(names)}\n"


def test_a_long_document_is_one_row_and_shows_progress(cli, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text(("We left." + " " * 1000 + "\n\n") * 500)
    (tmp_path / "b.txt").write_text("We left.")
    monkeypatch.setattr(files, "BATCH_CHARS", 1000)
    monkeypatch.setattr(tally, "_REPORT_SECONDS", 0)
    result = cli("tag", tmp_path, "--rows", "documents")
    assert [(row["S"], row["W"]) for row in result.rows] == [(500, 1000), (1, 2)]
    assert "tokens so far, in file 2 of 2" in result.err


def test_out_takes_its_format_from_its_name(cli, posts, tmp_path):
    assert cli("tag", posts, "--out", tmp_path / "out.CSV.gz").out == ""
    text = gzip.decompress((tmp_path / "out.CSV.gz").read_bytes()).decode()
    assert text == cli("tag", posts, "--to", "csv", "--rows", "predicates").out
    cli("tag", posts, "--out", tmp_path / "out.parquet.gz")
    assert (tmp_path / "out.parquet.gz").read_bytes().startswith(b"PAR1")


def test_a_failed_run_leaves_the_earlier_file(cli, posts, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError("No space left on device")

    (tmp_path / "out.csv").write_text("yesterday")
    monkeypatch.setattr(outputs.Tagging, "encode", fail)
    assert cli("tag", posts, "--out", tmp_path / "out.csv").code == 1
    assert (tmp_path / "out.csv").read_text() == "yesterday"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out.csv"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "in/posts.jsonl"], "among the input"),
        (["--out", "out.xlsx"], "add --to"),
        (["--out", "missing/out.csv"], "does not exist"),
        (["--rows", "verbs"], "must be one of sentences"),
        (["--rows", "clauses", "--to", "html"], "needs one of csv"),
    ],
)
def test_wrong_options_change_nothing(cli, posts, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    before = posts.read_text()
    result = cli("tag", "in", *options)
    assert (result.code, result.out, posts.read_text()) == (2, "", before)
    assert message in result.err


def test_a_guessed_text_column_is_named_once(cli, posts):
    posts.with_name("more.jsonl").write_text(posts.read_text())
    assert cli("tag", posts.parent).err.count("text from the column 'body'") == 1
    assert "body" not in cli("tag", posts, "--text-column", "body").err
