import bz2
import gzip
import lzma
import os
import random
import threading
import zipfile

import pyarrow as pa
import pytest

from clausefunc.reading import limits, streams
from clausefunc.reading.blocks import ReadOptions
from clausefunc.reading.files import scan_file
from clausefunc.reading.paths import File
from clausefunc.storage import Storage
from tests.helpers import read_all
from tests.reading.makers import docx, lines, paragraph, pdf, run, xlsx, zipped

COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}
SAMPLES = {
    "a.docx": docx(paragraph(run("We left."))),
    "a.pdf": pdf(lines("We left.")),
    "a.xlsx": xlsx({"S": [["text"], ["We left."]]}),
    "a.zip": zipped({"b.md": "We *left*."}),
    "a.json": b'[{"text": "We left."}]',
    "a.html": b"<p>We <b>left</b>.",
    **{f"a.txt.{suffix}": compress(b"We left.") for suffix, compress in COMPRESSORS.items()},
}


@pytest.fixture
def small_allowance(monkeypatch):
    for module in (limits, streams):
        monkeypatch.setattr(module, "FREE_EXPANSION_BYTES", 100_000)


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_joined_compressed_files_are_read_to_the_end(scan, suffix):
    name, compress = f"a.CSV.{suffix}", COMPRESSORS[suffix]
    content = compress(b"id,body\n1,a\n") + compress(b"2,b\n")
    assert scan(name, content) == ({f"{name}#1": "a", f"{name}#2": "b"}, [])


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_a_compressed_file_that_was_cut_short_is_rejected(refusal, suffix):
    assert "cannot read" in refusal("a", COMPRESSORS[suffix](b"We left. " * 50)[:-9])


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_a_bomb_is_refused_before_any_of_it_is_read(refusal, small_allowance, suffix):
    assert "expands past" in refusal("a", COMPRESSORS[suffix](b"We left. " * 100_000))


def test_ordinary_text_may_expand_to_any_size(scan, small_allowance):
    text = "".join(f"{number},We left.\n" for number in range(12_000))
    texts, rejects = scan("a.csv.gz", gzip.compress(f"id,text\n{text}".encode()))
    assert (len(texts), rejects) == (12_000, [])


def test_a_zip_is_a_folder(scan):
    members = {"notes\\a#1.txt": "A.", "b.csv": "id,text\n1,B.", "c.csv": "id,text\n1,C."}
    passed_over = dict.fromkeys(["notes/", "__MACOSX/._b.csv", "notes/.DS_Store"], "\0")
    nested = {"in/a.xlsx": SAMPLES["a.xlsx"]}
    assert scan("x.zip", zipped(members | passed_over | nested)) == (
        {
            "x.zip#b.csv#1": "B.",
            "x.zip#c.csv#1": "C.",
            "x.zip#in/a.xlsx#S#1": "We left.",
            "x.zip#notes/a%231.txt": "A.",
        },
        [],
    )


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("packing", ["none", "gzip", "zip"])
def test_each_format_is_read_from_a_pipe_and_however_it_is_packed(tmp_path, name, packing):
    data = SAMPLES[name]
    data = {"none": data, "gzip": gzip.compress(data), "zip": zipped({name: data})}[packing]
    os.mkfifo(tmp_path / name)
    threading.Thread(target=(tmp_path / name).write_bytes, args=[data], daemon=True).start()
    (parsed,), rejects = read_all(tmp_path / name)
    assert ([block.text for block in parsed.blocks], rejects) == (["We left."], [])


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_is_read_through_an_arrow_file_system(tmp_path, monkeypatch, name):
    (tmp_path / name).write_bytes(SAMPLES[name])
    monkeypatch.setattr(Storage, "open", lambda self, uri: pa.OSFile(str(tmp_path / name)))
    (block,) = scan_file(File(f"store://bucket/{name}", name, 0, ""), ReadOptions(), Storage())
    assert block.text == "We left."


@pytest.mark.parametrize(
    ("bad", "reason"),
    [(b"\x89PNG\r\n", "an image"), (b"caf\xe9", "--encoding"), (b" " * 10**6, "expands past")],
    ids=range(3),
)
def test_a_bad_member_costs_only_itself(scan, small_allowance, bad, reason):
    texts, (reject,) = scan("x.zip", zipped({"a.txt": bad, "b.txt": "B."}))
    assert (texts, reject.doc_id, reject.fatal) == ({"x.zip#b.txt": "B."}, "x.zip#a.txt", True)
    assert reject.reason.startswith("in a.txt: ")
    assert reason in reject.reason


def test_many_small_bombs_count_together(refusal, small_allowance):
    assert "expands past" in refusal("x.zip", zipped({f"{n}": " " * 99_000 for n in range(20)}))


def test_a_word_file_that_is_a_bomb_is_refused(refusal, small_allowance):
    assert "expands past" in refusal("a.docx", docx(paragraph(run("Go. ")) * 20_000))


@pytest.mark.parametrize("name", ["a.docx", "a.pdf", "a.xlsx", "a.parquet", "a.zip"])
def test_a_failed_export_is_no_empty_document(refusal, name):
    assert refusal(name, b"")


def test_packing_has_a_limit(refusal):
    data = b"We left."
    for _ in range(4):
        data = zipped({"a": data})
    assert "more than 3 times" in refusal("x.zip", data)


def test_members_that_cannot_be_unpacked_are_named(refusal):
    data = bytearray(zipped({"a.txt": "A."}))
    data[data.index(b"PK\x01\x02") + 8] |= 1  # the flag for encryption
    assert "encrypted" in refusal("x.zip", bytes(data))
    assert "Deflate" in refusal("x.zip", zipped({"a.txt": "A."}, zipfile.ZIP_BZIP2))


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_anywhere_gives_a_reject_or_a_text_and_never_a_crash(scan, name):
    dice, was_rejected = random.Random(name), False
    for _ in range(60):
        data = bytearray(SAMPLES[name])
        data[dice.randrange(len(data))] = dice.randrange(256)
        was_rejected |= bool(scan(name, bytes(data))[1])
    assert was_rejected
