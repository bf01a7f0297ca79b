import json

import pytest

from tests.helpers import ROOT, read_all, sentences

CASES = ROOT / "tests" / "data" / "file-cases"
EXPECTED = [json.loads(line) for line in (CASES / "expected.jsonl").read_text().splitlines()]


def letters(text):
    return "".join(filter(str.isalnum, text))


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_the_file_gives_its_sentences(case):
    parts, rejects = read_all(CASES / case["file"], text_column=case.get("text_column"))
    assert not rejects
    found = [letters("".join(tokens)) for tokens in sentences(*parts)]
    assert found == [letters(sentence) for sentence in case["sentences"]]
