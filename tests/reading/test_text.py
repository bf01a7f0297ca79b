import random

import pytest

from clausefunc.reading.limits import MAX_TOKEN_CHARS
from tests.helpers import parse, read_all, sentences


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("“I can’t,” she said.", "“ I ca n’t , ” she said ."),
        ("Dr. Lee's well-known e-mail (U.S.).", "Dr. Lee 's well - known e-mail ( U.S. ) ."),
        ("It costs $1,200.50, or 3/4 of 5%...", "It costs $ 1,200.50 , or 3/4 of 5 % ..."),
        (
            "See https://a.example/x?y=1, or me@a.example.",
            "See https://a.example/x?y=1 , or me@a.example .",
        ),
        ("We cannot go—yet👩‍👩‍👧🎉 #late", "We can not go — yet 👩‍👩‍👧 🎉 #late"),
        ("a\u00a0cafe\u0301\u2009bar", "a cafe\u0301 bar"),
    ],
)
def test_tokens(text, tokens):
    assert sentences(parse("text", text)) == [tokens.split(" ")]


@pytest.mark.parametrize(
    "marked",
    [
        "Mr. Diaz came at 5 p.m. on Friday. |He left Acme Inc. |Then he rested.",
        '"Why?" she asked. |"Go home!" |They went.',
        "Results\n|The crews worked for the whole of the night and met with\nMaria Lopez at dawn.",
        "Bring:\n|1. A coat\n|2. Some tea\n\n|- maps\n|- rope",
        "He said “Go. ” |They went.",
        '"Why?" Ann asked. |"Go!" |Tom left. |"No." |Ann said more.',
        "It opened in May.[3][4] |Trade grew (Moss, p. 28), as did plot No. 80) too.",
        "> We can meet at the harbour on any day of the coming\n> week. |> Tell us when.",
        "See Fig. 3 and No. 5 by J. K. Moss.",
    ],
)
def test_sentences(marked):
    batch = parse("text", marked.replace("|", "")).batch
    found = batch.text.between(batch.offsets[:-1], batch.offsets[1:]).to_pylist()
    assert found == [sentence.strip() for sentence in marked.split("|")]


def test_one_sentence_a_line():
    parsed = parse("text", "We left. They\nstayed\r\n\r\nhere", sentence_per_line=True)
    assert sentences(parsed) == [["We", "left", ".", "They"], ["stayed"], ["here"]]


@pytest.mark.parametrize("seed", range(10))
def test_offsets_slice_the_text_and_nothing_is_lost(seed):
    pieces = [
        *"aZ9é中😀'’.,-?\"(@:/ ",
        " ",
        " ",
        "\n",
        "\r\n",
        "\t",
        "\u00a0",
        "n't",
        "http://",
        "Mr.",
    ]
    text = "".join(random.Random(seed).choices(pieces, k=2000))
    batch = parse("text", text).batch
    spans = zip(batch.text.char_starts, batch.text.char_ends, strict=True)
    assert [text[start:end] for start, end in spans] == batch.words.to_list()
    assert "".join(batch.words.to_list()) == "".join(text.split())


def test_an_endless_token_costs_its_sentence():
    parsed = parse("text", f"We left.\n\nSee {'x' * (MAX_TOKEN_CHARS + 1)} now.\n\nThey stayed.")
    assert [reject.line for reject in parsed.rejects] == [3]
    assert parsed.numbers.tolist() == [1, 3]


def test_the_raw_texts_of_the_corpora_are_read_as_text(corpora):
    parts, rejects = read_all(corpora / "masc/text", corpora / "craft/text")
    assert {block.syntax.parser for part in parts for block in part.blocks} == {"text"}
    assert not rejects
