import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from clausefunc.writing.json_lines import to_json_lines
from tests.helpers import read_all

WANTED = {"1": 'We said "yes", then\nleft.', "2": "NA"}


def documents(path, **options):
    parts, rejects = read_all(path, **options)
    found = {block.record_id: block.text for part in parts for block in part.blocks}
    return found, [(reject.line, reject.reason) for reject in rejects]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,text\n1,"We said ""yes"", then\nleft."\n2,NA\n'),
        ("a.csv", '\ufeffID; Text ;;\n;;;\n1;"We said ""yes"", then\nleft.";;\n\n2;NA;;'),
        ("a.csv", 'Survey, spring\n\nText,Id\n"We said ""yes"", then\nleft.",1\nNA,2\n'),
        ("a.csv", 'sep=;\nbody\n"We said ""yes"", then\nleft."\nNA\n'),
        ("a.tsv", 'id\ttext\n1\t"We said ""yes"", then\nleft."\n2\tNA\n'),
        ("a.txt", 'id\ttext\n1\t"We said ""yes"", then\nleft."\n2\tNA\n'),
        (
            "a.jsonl",
            '{"id":1,"Text":"We said \\"yes\\", then\\nleft."}\r\n\r\n{"id":2,"Text":"NA"}',
        ),
        ("a.txt", '{"note":"We said \\"yes\\", then\\nleft."}\n{"note":"NA"}\n'),
    ],
)
@pytest.mark.parametrize("zipped", [False, True])
def test_records_as_people_save_them(tmp_path, name, content, zipped):
    path = tmp_path / (name + ".gz" * zipped)
    path.write_bytes(gzip.compress(content.encode()) if zipped else content.encode())
    assert documents(path) == (WANTED, [])


def test_a_first_record_without_its_text_does_not_decide_the_column(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id":1,"date":"May"}\n{"id":2,"date":"May","text":"b"}')
    found, rejects = documents(tmp_path / "a.jsonl")
    assert (found, rejects) == ({"2": "b"}, [(1, "this record has no string in text")])


def test_parquet(tmp_path):
    pq.write_table(pa.table({"key": [1, 2], "words": [*WANTED.values()]}), tmp_path / "data")
    assert documents(tmp_path / "data", id_column="key") == (WANTED, [])


def test_an_unclear_text_column_lists_the_columns(tmp_path):
    (tmp_path / "a.csv").write_text("title,summary\nx,y\n")
    ((_, reason),) = documents(tmp_path / "a.csv")[1]
    assert reason.endswith("--text-column: title, summary")
    assert documents(tmp_path / "a.csv", text_column="Summary")[0] == {"1": "y"}


@pytest.mark.parametrize(
    "bad",
    [
        b'{"id":2,"text":"cut',
        b"[1]",
        b'{"id":2,"text":5}',
        b'{"id":1,"text":"again"}',
        b'{"id":2,"text":"caf\xe9"}',
        b'{"id":2,"text":"\\ud800"}',
        b'{"text":"x"}',
        b"[" * 100_000,
    ],
    ids=range(8),
)
def test_a_bad_json_line_costs_only_itself(tmp_path, bad):
    (tmp_path / "a.jsonl").write_bytes(b'{"id":1,"text":"a"}\n' + bad + b'\n{"id":3,"text":null}')
    found, rejects = documents(tmp_path / "a.jsonl")
    assert found == {"1": "a", "3": ""}
    assert [line for line, _ in rejects] == [2]


@pytest.mark.parametrize("bad", ['2,"never closed', "2,one, two", "2"])
def test_a_bad_row_costs_only_itself(tmp_path, bad):
    (tmp_path / "a.csv").write_text(f'id,text\n1,a\n{bad}\n3,c\n4,"d"\n')
    found, rejects = documents(tmp_path / "a.csv")
    assert found == {"1": "a", "3": "c", "4": "d"}
    assert [line for line, _ in rejects] == [3]


def test_tsv_without_quoting_keeps_its_quotation_marks(tmp_path):
    (tmp_path / "a.tsv").write_text('id\ttext\n1\t"Yes," we said.\n2\t"Open\n3\tc\n')
    assert documents(tmp_path / "a.tsv") == ({"1": '"Yes," we said.', "2": '"Open', "3": "c"}, [])


def test_json_is_written_as_the_standard_library_reads_it():
    rows = [
        {"a": 'q"\\n\n\x01😀', "b": [{"c": None, "d": 0.5}, {"c": "x", "d": None}], "e": True},
        {"a": None, "b": None, "e": None},
        {"a": "", "b": [], "e": False},
    ]
    rows *= 1500  # several slices
    lines = pa.chunked_array(to_json_lines(pa.array(rows))).to_pylist()
    assert [json.loads(line) for line in lines] == rows
