import gzip
import random

import pytest

from clausefunc.errors import ClausefuncError
from clausefunc.reading import blocks, files
from clausefunc.reading.paths import find_files
from clausefunc.storage import Storage
from clausefunc.taggers.pipeline import Pipeline
from tests.helpers import CASES, EXPECTED, random_treebank, read_all, sentences
from tests.reading.makers import zipped

OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


def prose(pick):
    ends = [". ", ". ", "? ", ".\n", "\n", ".\n\n", "\r\n", ", ", " Inc. ", ":\n2. "]
    words = ["We", "left", "Anna", "the", "3", "boat", "😀"]
    return "".join(
        " ".join(pick(words) for _ in range(pick(range(1, 18)))) + pick(ends) for _ in range(900)
    )


def long_line(pick):
    return prose(pick).replace("\n", " ").replace("\r", "")


def damaged_trees(pick):
    lines = random_treebank(0, 200).splitlines()
    return "".join(line.replace(" (VP", "\r\n  (VP") + pick([*"\n" * 9, ")\n"]) for line in lines)


def columns(pick):
    return "".join(
        "We PRP\r\nleft VBD\r\n\r\n" + pick([""] * 9 + ["-DOCSTART-\r\n", "x\r\n"])
        for _ in range(900)
    )


@pytest.mark.parametrize("make", [prose, long_line, damaged_trees, columns])
@pytest.mark.parametrize("size", [997, 1500, 4801])
def test_cutting_a_file_anywhere_gives_the_same_sentences(tmp_path, monkeypatch, make, size):
    def summary():
        parts, rejects = read_all(tmp_path / "a.txt")
        places = [
            (part.blocks[block].doc_id, number, part.batch.text.char_starts[first])
            for part in parts
            for block, number, first in zip(
                part.block, part.numbers, part.batch.offsets, strict=False
            )
        ]
        return (
            sum(len(part.blocks) for part in parts),
            sentences(*parts),
            places,
            [*map(str, rejects)],
        )

    (tmp_path / "a.txt").write_bytes(make(random.Random(size).choice).encode())
    few, *whole = summary()
    monkeypatch.setattr(blocks, "BLOCK_CHARS", size)
    monkeypatch.setattr(files, "BATCH_CHARS", size)
    many, *in_pieces = summary()
    assert many > few
    assert in_pieces == whole


@pytest.mark.parametrize("seed", range(4))
def test_mangled_files_never_crash(tmp_path, seed):
    dice = random.Random(seed)
    outcomes = set()
    for case in EXPECTED * 3:
        data = bytearray((CASES / case["file"]).read_bytes()[:600])
        for _ in range(dice.randint(1, 6)):
            at = dice.randrange(len(data) + 1)
            insert = dice.choice(
                [b"", b"(", b")", b"\n", b"\r", b"\t", b" ", b'"', b"#", b"-", b"\xc2\xa0"]
            )
            data[at : at + dice.choice([0, 1, 1, 9, 200])] = insert
        (tmp_path / case["file"]).write_bytes(data)
        parts, rejects = read_all(tmp_path / case["file"])
        for parsed in parts:
            rows = Pipeline().rows(parsed)
            rows.validate(full=True)
            assert rows["tokens"].to_pylist() == sentences(parsed)
        outcomes.add(bool(rejects))
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0", "an image"),
        (b"\x7fELF\2\1\1\0\0", "binary"),
        (b"%PDF-1.7\n", "PDF is damaged"),
        (b"PK\x03\x04\x14\0", "damaged or incomplete"),
        (b"{\\rtf1 We left.}", "RTF"),
        (b"<?xml version='1.0'?><p>We left.</p>", "XML"),
        (OLD_OFFICE + "WordDocument".encode("utf-16-le"), "old Word file"),
        (OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (zipped({"ppt/presentation.xml": ""}), "PowerPoint"),
        (gzip.compress(bytes(257) + b"ustar\x0000"), "tar archive"),
        (gzip.compress(b"We left. " * 50)[:-12], "cannot read"),
        (b"PAR1\0\0\0", "cannot read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_text_is_rejected_by_name(tmp_path, content, reason):
    (tmp_path / "odd.txt").write_bytes(content)
    parts, (reject,) = read_all(tmp_path)
    assert not parts
    assert "odd.txt:1: " in str(reject)
    assert reason in reject.reason


@pytest.mark.parametrize(
    "text", ["(A(B) is one.)", "(See (B) below.)\nWe left.\nThey stayed.", "(Laughs) Yes."]
)
def test_prose_in_brackets_is_not_taken_for_trees(tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    (parsed,), rejects = read_all(tmp_path)
    assert (parsed.blocks[0].syntax.parser, rejects) == ("text", [])


def test_text_without_a_sentence_end_is_refused_at_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "MAX_RECORD_CHARS", 300_000)
    (tmp_path / "a.txt").write_text("on and " * 100_000)
    assert "no sentence ends" in read_all(tmp_path)[1][0].reason


def test_odd_names_and_each_file_once(tmp_path):
    names = ["_draft.txt", "a [1].txt", "b#1.txt", "sub/a [1].txt"]
    (tmp_path / "sub").mkdir()
    for name in [*names, ".hidden", "_SUCCESS"]:
        (tmp_path / name).write_text("Hi.")
    (tmp_path / "link.txt").symlink_to(tmp_path / "b#1.txt")
    paths = [tmp_path, tmp_path / "a [1].txt", f"file://{tmp_path}/sub", tmp_path / "*.txt"]
    assert [file.location for file in find_files([*map(str, paths)], Storage())] == [
        str(tmp_path / name) for name in names
    ]
    assert [f.source for f in find_files([str(tmp_path)], Storage(), "news")][
        -1
    ] == "news/sub/a [1].txt"


@pytest.mark.parametrize("name", ["missing.txt", "*.txt", "."])
def test_a_path_that_matches_nothing_is_an_error(tmp_path, name):
    with pytest.raises(ClausefuncError, match="matches no file"):
        find_files([str(tmp_path / name)], Storage())
