import gzip
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from clausefunc.reading.blocks import ColumnChoice, ReadOptions
from clausefunc.reading.files import scan_file
from clausefunc.reading.paths import File
from clausefunc.reading.records import json_values
from clausefunc.storage import Storage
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
        b'{"text":"x"}',
        b"[" * 100_000,
    ],
    ids=range(7),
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


@pytest.mark.parametrize(
    ("content", "wanted"),
    [
        ('id\ttext\n1\t"Cold.\n2\tWorse."\n3\tc', {"1": '"Cold.', "2": 'Worse."', "3": "c"}),
        (
            'id\ttext\na\t"Cold.\n\nb\tSo.\nc\tIt is 5"',
            {"a": '"Cold.', "b": "So.", "c": 'It is 5"'},
        ),
        ('text\tid\n"Cold.\t1\nWorse."\t2\n', {"1": '"Cold.', "2": 'Worse."'}),
        ('id\ttext\tnote\n1\t"Cold.\n2\tWorse."\n', {"1": '"Cold.', "2": 'Worse."'}),
        ('id\ttext\tnote\n1\t"Cold.\tx\n2\tSo.\ty"\n', {"1": '"Cold.', "2": "So."}),
        ('id\ttext\tnote\n1\tCold.\t"x\n2\tSo."\ty\n', {"1": "Cold.", "2": 'So."'}),
        ('id\ttext\tnote\n1\t"Cold.\tx"\n', {"1": '"Cold.'}),
        ('id\ttext\n1\t"Dear all,\n\tWe left."\n', {"1": "Dear all,\n\tWe left."}),
        ('id,text\n1,"It cost\n2,000 euros"\n', {"1": "It cost\n2,000 euros"}),
        ('id,text\nann,"Hello\nWell, bye"\n', {"ann": "Hello\nWell, bye"}),
        (
            "text\nEggs, flour; milk.\nNo, comment\n",
            {"1": "Eggs, flour; milk.", "2": "No, comment"},
        ),
        ('id,"Rating\n(1 to 5)",text\n1,4,Fun.\n', {"1": "Fun."}),
        ("id;text;Rating (1,2,3,4)\n1;Fun, too.;4\n", {"1": "Fun, too."}),
        ("Review\n\nid,body\n7,Fun.\n", {"7": "Fun."}),
    ],
)
def test_rows_are_neither_merged_nor_split(tmp_path, content, wanted):
    (tmp_path / "a.tsv").write_text(content)
    assert documents(tmp_path / "a.tsv") == (wanted, [])


@pytest.mark.parametrize("mark", ",;\t")
def test_a_quotation_that_may_hold_rows_is_reported(tmp_path, mark):
    content = 'id,text\n0,"a\nb"\n1,"Cold.\n2,Worse."\n3,c\n'
    (tmp_path / "a.csv").write_text(content.replace(",", mark))
    found, ((line, reason),) = documents(tmp_path / "a.csv")
    assert (found, line) == ({"0": "a\nb", "3": "c"}, 4)
    assert "to line 5" in reason


@pytest.mark.parametrize("seed", range(20))
def test_unquoted_tsv_keeps_every_row_wherever_its_quotes_fall(tmp_path, seed):
    pick = random.Random(seed).choice
    texts = [pick(['"', "", ""]) + pick(["Go", "Go, go"]) + pick(['"', "", ""]) for _ in range(30)]
    rows = "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
    (tmp_path / "a.tsv").write_text(f"id\ttext\n{rows}")
    found, rejects = documents(tmp_path / "a.tsv")
    assert [text.strip('"') for text in found.values()] == [text.strip('"') for text in texts]
    assert not rejects


@pytest.mark.parametrize(
    ("value", "wanted"),
    [(1.0, "1"), ("1.0", "1"), ("1.2E7", "12000000"), ("1.10", "1.10"), ("01.0", "01.0")],
)
def test_a_whole_number_is_one_id_however_it_was_saved(tmp_path, value, wanted):
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": value, "text": "a"}))
    assert documents(tmp_path / "a.jsonl") == ({wanted: "a"}, [])


@pytest.mark.parametrize(
    ("content", "options", "choice"),
    [
        ("ID,Body\n1,a", {}, ColumnChoice("Body", "ID", True, True)),
        ("key,note\n1,a", {"text_column": "note"}, ColumnChoice("note", None, False, True)),
    ],
)
def test_a_block_says_which_columns_were_taken(tmp_path, content, options, choice):
    (tmp_path / "a.csv").write_text(content)
    (block,) = read_all(tmp_path, **options)[0][0].blocks
    assert (block.columns, block.id_is_position) == (choice, choice.id is None)


@pytest.mark.parametrize(("name", "content"), [("a.csv", "text\nHi."), ("a.txt", "Hi.")])
def test_partition_values_are_columns(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    file = File(str(tmp_path / name), name, 0, "", partition=(("year", "2024"),))
    (block,) = scan_file(file, ReadOptions(keep_columns=("Year",)), Storage())
    assert block.fields == {"Year": "2024"}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("size", [1, 7, 200_000])
@pytest.mark.parametrize("layout", ["array", "wrapped", "objects"])
def test_json_in_any_layout_and_cut_anywhere(tmp_path, monkeypatch, layout, indent, size):
    monkeypatch.setattr(json_values, "BLOCK_CHARS", size)
    records = [{"id": n, "ok": [True, -1.5e30], "text": f'é "{n}" ], 😀'} for n in range(9)]
    values = {"array": [records], "wrapped": [{"status": "ok", "data": records}]}
    dumped = (json.dumps(value, indent=indent) for value in values.get(layout, records))
    (tmp_path / "a.json").write_text("\n".join(dumped))
    assert documents(tmp_path) == ({str(r["id"]): r["text"] for r in records}, [])


@pytest.mark.parametrize(
    ("rest", "reason"),
    [('{"text": oops}]', "not JSON"), ("", "ends before"), ('{"text": "b', "not JSON")],
)
def test_a_damaged_array_is_reported_with_its_line(tmp_path, rest, reason):
    (tmp_path / "a.json").write_text(f'[\n{{"text": "a"}},\n{rest}')
    ((line, found),) = documents(tmp_path)[1]
    assert line == 3
    assert reason in found


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_nested_fields_are_columns(tmp_path, name):
    records = [
        {"post": {"key": 7, "body": "Hi.", "by": {"name": "Ann"}}, "a.b": "x"},
        {"post": {"key": 8, "body": None, "by": None}, "a.b": "y"},
    ]
    if name.endswith("parquet"):
        pq.write_table(pa.Table.from_pylist(records), tmp_path / name)
    else:
        (tmp_path / name).write_text("\n".join(map(json.dumps, records)))
    (parsed,), rejects = read_all(
        tmp_path,
        text_column="post.body",
        id_column="Post.Key",
        keep_columns=("post.by.name", "a.b"),
    )
    found = [(block.record_id, block.text, *block.fields.values()) for block in parsed.blocks]
    assert (found, rejects) == ([("7", "Hi.", "Ann", "x"), ("8", "", None, "y")], [])


@pytest.mark.parametrize("title", ["", "Review\n"])
def test_neither_a_record_nor_a_title_is_taken_for_the_header(tmp_path, title):
    (tmp_path / "a.csv").write_text(f"{title}id,kind,said\n1,comment,We left.\n")
    found, ((line, reason),) = documents(tmp_path)
    assert (found, line, reason.endswith(": id, kind, said")) == ({}, 1 + bool(title), True)


def test_a_header_in_another_encoding_can_be_listed(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"r\xe9ponse,note\n")
    assert documents(tmp_path)[1][0][1].endswith(": r\ufffdponse, note")


@pytest.mark.parametrize(
    "content",
    [
        'id,price,text\n1,250,"Cold.\n2,300,Worse."\n',
        'text,id\n"Cold.,100\nWorse.",101\n',
        'label,text\nbad,"Cold.\ngood,Warm.\nbad,Worse."\n',
    ],
)
def test_csv_rows_do_not_merge_wherever_the_text_stands(tmp_path, content):
    (tmp_path / "a.csv").write_text(content)
    found, rejects = documents(tmp_path)
    assert (found, [line for line, _ in rejects]) == ({}, [2])


def test_half_an_emoji_keeps_its_place(tmp_path):
    (tmp_path / "a.jsonl").write_text(r'{"text": "\ud83d\ude00 So \\ud83d fun \ud83d"}')
    assert documents(tmp_path) == ({"1": "😀 So \\ud83d fun \ufffd"}, [])


def test_json_is_written_as_the_standard_library_reads_it():
    rows = [
        {"a": 'q"\\n\n\x01😀', "b": [{"c": None, "d": 0.5}, {"c": "x", "d": None}], "e": True},
        {"a": None, "b": None, "e": None},
        {"a": "", "b": [], "e": False},
    ]
    rows *= 1500  # several slices
    lines = pa.chunked_array(to_json_lines(pa.array(rows))).to_pylist()
    assert [json.loads(line) for line in lines] == rows
