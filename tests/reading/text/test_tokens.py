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
        (
            "Send the encl. forms, maps, etc., to Lee.",
            "Send the encl. forms , maps , etc. , to Lee .",
        ),
        ("He ate a fig.", "He ate a fig ."),
        ("Open notes.txt first, as shown later.2,9", "Open notes.txt first , as shown later . 2,9"),
    ],
)
def test_tokens(text, tokens):
    assert sentences(parse("text", text)) == [tokens.split(" ")]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("i dont know and she cant say", "i don't know and she can't say"),
        ("Im sure THEY WONT, but thats fine", "I'm sure THEY WON'T, but that's fine"),
        ("its a pity, so ill go and lets see", "it's a pity, so i'll go and let's see"),
        ("youre right that weve lost", "you're right that we've lost"),
    ],
)
def test_contractions_get_their_apostrophes_back(typed, meant):
    batch = parse("text", typed).batch
    assert batch.words.to_list() == parse("text", meant).batch.words.to_list()
    spans = zip(batch.text.char_starts, batch.text.char_ends, strict=True)
    assert [typed[start:end] for start, end in spans] == [
        word.replace("'", "") for word in batch.words.to_list()
    ]


@pytest.mark.parametrize(
    "text",
    [
        "The dog wagged its tail, as was its wont",
        "Those who are ill have stayed at home",
        "Send an IM with your ID",
        "She lets go of the rope",
        "They were well",
    ],
)
def test_words_that_look_like_contractions_stay(text):
    assert "'" not in "".join(parse("text", text).batch.words.to_list())


@pytest.mark.parametrize("seed", range(10))
def test_offsets_slice_the_text_and_nothing_is_lost(seed):
    parts = [*"aZ9é中😀'’.,?\"(@:/  \n\t\u00a0", "\r\n", "n't", "http://", "Mr.", "9-9"]
    text = "".join(random.Random(seed).choices(parts, k=2000))
    batch = parse("text", text).batch
    spans = zip(batch.text.char_starts, batch.text.char_ends, strict=True)
    assert [text[start:end] for start, end in spans] == batch.words.to_list()
    assert "".join(batch.words.to_list()) == "".join(text.split())


@pytest.mark.parametrize("text", ["", " \n", "<p></p>", "***"])
def test_a_text_may_have_no_tokens(text):
    assert sentences(parse("text", text)) == []


def test_an_endless_token_costs_its_sentence():
    parsed = parse("text", f"We left.\n\nSee {'x' * (MAX_TOKEN_CHARS + 1)} now.\n\nThey stayed.")
    assert [reject.line for reject in parsed.rejects] == [3]
    assert parsed.numbers.tolist() == [1, 3]


def test_the_raw_texts_of_the_corpora_are_read_as_text(corpora):
    parts, rejects = read_all(corpora / "masc/text", corpora / "craft/text")
    assert {block.syntax.parser for part in parts for block in part.blocks} == {"text"}
    assert not rejects
