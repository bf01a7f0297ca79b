import re

import pytest

from tests.helpers import CASES, EXPECTED, check_case


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_tag_reads_the_file_or_names_the_line(cli, case):
    result = cli("tag", CASES / case["file"])
    reported = [line for line in result.err.splitlines() if re.search(r":\d+: ", line)]
    assert all(case["file"] in line for line in reported)
    check_case(
        case, [row["tokens"] for row in result.rows], [int(r.split(":")[1]) for r in reported]
    )
    assert result.code == bool(reported)


def test_every_wrapper_gives_one_clause(cli):
    rows = cli("tag", CASES / "wrappers.mrg").rows
    assert [(len(row["clauses"]), len(row["clause_spans"])) for row in rows] == [(1, 1)] * 7


def test_placeholder_tags_are_predicted(cli):
    rows = cli("tag", CASES / "placeholder-pos.mrg").rows
    assert [[tag[:2] for tag in row["pos"]] for row in rows] == [["DT", "NN", "VB", "."]] * 3


def test_each_marker_starts_a_document(cli):
    assert [row["record_id"] for row in cli("tag", CASES / "docstart.conll").rows] == [
        "1",
        "2",
        "3",
    ]


@pytest.mark.parametrize(
    ("file", "encoding", "word"),
    [("latin1.conll", "latin-1", "café"), ("utf16.txt", "utf-16", "kettle")],
)
def test_the_error_names_the_option_that_reads_the_file(cli, file, encoding, word):
    assert "--encoding" in cli("tag", CASES / file).err
    assert word in cli("tag", CASES / file, "--encoding", encoding).rows[-1]["tokens"]
