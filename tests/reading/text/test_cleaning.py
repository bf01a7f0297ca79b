import random

import numpy as np
import pytest

from clausefunc.reading import formats
from clausefunc.reading.blocks import EXTRACTED_TEXT, TEXT, Block, ReadOptions
from clausefunc.reading.text.broken_words import mend
from clausefunc.reading.text.edits import Cleaned, Edit
from tests.helpers import parse, sentences


def as_seen(text, **options):
    """Each sentence from its words and their spaces."""
    batch = parse("text", text, **options).batch
    tokens = [
        " " * space + word
        for space, word in zip(batch.text.spaced.tolist(), batch.words.to_list(), strict=True)
    ]
    spans = zip(batch.offsets, batch.offsets[1:], strict=False)
    return "|".join("".join(tokens[start:end]).strip() for start, end in spans)


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("Salt &amp; pepper didn&#39;t cost&nbsp;&pound;2.", "Salt & pepper didn't cost £2."),
        ("It&amp;#x27;s a caf&eacute; &amp;amp; bar", "It's a café & bar"),
        ("Write &lt;b&gt; for bold", "Write <b> for bold"),
        ("We open at <b>nine</b>, or <I CLASS=x>ten</I>.", "We open at nine, or ten."),
        ("<h1>Hours</h1><p>We open</p><ul><li>daily<li>early</ul>", "Hours|We open|daily|early"),
        (
            "It was slow.<br /><br />it got better<BR><BR>and ended",
            "It was slow.|it got better|and ended",
        ),
        ("We went to the<br>\nshop at noon.", "We went to the shop at noon."),
        ("We went to the<br>\r\nshop at noon.", "We went to the shop at noon."),
        ("See <a href='a.html?x=1&amp;y=2'\n title=\"a > b\">the map</a>.", "See the map."),
        ("Go<style>p {}\n\nb {}</style> home<!-- x > y --><script>a<b</script>.", "Go home."),
        ("The <term>firm</term> grew<o:p></o:p>.", "The firm grew."),
        ("We **must** leave _very_ ~~late~~ `now`.", "We must leave very late now."),
        ("It is *so **very** hot* and ***dry***.", "It is so very hot and dry."),
        ('See [the *map*](https://a.example/m_(1) "Map") ![x](x.png)now.', "See the map now."),
        ("# Title #\nsome text\n***\nmore text\n====\nend", "Title|some text|more text|end"),
        ("Bring these\n- maps\n* rope\n  + tea\n• cups", "Bring these|maps|rope|tea|cups"),
        (
            "> We can meet on any day of the\n> week.\n>\n>> Say when.",
            "We can meet on any day of the week.|Say when.",
        ),
        (
            "They exam-\nined the well-\r\n  known rain-\nfall.",
            "They examined the well-known rainfall.",
        ),
        (
            "The pre-\nand post-war exam- ination of anti-\nFrench zor-\nbles",
            "The pre- and post-war examination of anti-French zorbles",
        ),
        ("A Ferriby-\nbased firm", "A Ferriby-based firm"),
        ("He sighed.“Go home.”", "He sighed.|“Go home.”"),
        ("The oﬃce con\u00adﬁrmed it ac\u00ad\ncordingly.", "The office confirmed it accordingly."),
        ("We\u00a0ac\u200bcepted\u2009the\u200boffer\u200e.", "We accepted the offer."),
        ("A cafe\u0301 is \x1b[1;32mopen\x1b[0m.", "A café is open."),
    ],
)
def test_text_is_read_as_a_reader_sees_it(text, seen):
    assert as_seen(text) == seen


@pytest.mark.parametrize(
    "text",
    [
        "If a < b and c > d, then a<b and c>d",
        "R&D at AT&T; Q&A; see a.example/?x=1&copy=2&notes;",
        "Dear <name>, use List<String> or <ann@a.example>",
        "Put the <script> tag first <3",
        "So 2 * 3 * 4 is 2*3*4 in my_file_name and *.txt or *.csv",
        "It held (*p < 0.05, **p < 0.01) for rows[0](x)",
        "He said ``yes'' and `no' to it`s owner",
        "#1 was #late",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert as_seen(text).replace("|", " ") == text


def test_a_dash_that_wrapping_moved_is_no_bullet():
    text = "The ferry was late again for the third time in one week\n- and nobody told us why."
    assert as_seen(text) == text.replace("\n", " ")


def test_slices_and_offsets_are_of_the_input():
    text = "<p>É &amp; I exam-\nined <b>it</b>.</p>"
    found = parse("text", text).batch.text
    slices = [
        text[start:end] for start, end in zip(found.char_starts, found.char_ends, strict=True)
    ]
    assert slices == ["É", "&amp;", "I", "exam-\nined", "it", "."]
    assert found.between(np.array([0]), np.array([6])).to_pylist() == [text[3:-4]]


def test_with_a_sentence_a_line_only_lines_count():
    text = "We left. They exam-\nined<br><br>it\r\n\r\n- <p>here</p> now"
    assert as_seen(text, sentence_per_line=True) == "We left. They exam-|ined it|here now"


def test_extracted_text_has_no_markup_but_may_have_broken_words():
    parsed = formats.parse(
        [Block("", EXTRACTED_TEXT, "Type <b> ﬁrst, exam-\nine it")], ReadOptions()
    )
    assert sentences(parsed) == ["Type < b > first , examine it".split()]
    assert mend("well-\nknown volun-\nteers\nleft", ReadOptions()) == "well-known volunteers\nleft"


@pytest.mark.parametrize("seed", range(5))
def test_any_mix_of_markup_gives_each_text_its_own_ordered_tokens(seed):
    parts = "<b> </p> <a href=x > <br> <!-- --> <style> </style> &amp; &#0; &#1; &shy;".split()
    parts += "* ** _ ` [ ](x.y) # - • dont Its a We exam ﬁ \u00ad \u0301 \u200b . 😀".split()
    dice = random.Random(seed)
    texts = [
        "".join(dice.choices([*parts, *" \n\r" * 5], k=dice.randrange(30))) for _ in range(100)
    ]
    together = formats.parse([Block("", TEXT, text) for text in texts], ReadOptions())
    alone = [parse("text", text) for text in texts]
    assert sentences(together) == sentences(*alone)
    starts = [parsed.batch.text.char_starts for parsed in alone]
    assert together.batch.text.char_starts.tolist() == np.concatenate(starts).tolist()
    for text, parsed in zip(texts, alone, strict=True):
        found = parsed.batch.text
        places = [0, *np.column_stack([found.char_starts, found.char_ends]).ravel(), len(text)]
        assert places == sorted(places)
        assert (found.char_starts < found.char_ends).all()


@pytest.mark.parametrize("seed", range(20))
def test_edits_lead_back_to_the_source_as_tracking_each_character_does(seed):
    dice = random.Random(seed)
    cuts = sorted(dice.sample(range(41), 12))
    edits = [
        Edit(*cuts[at : at + 2], "x" * dice.randrange(3)) for at in range(11) if dice.random() < 0.6
    ]
    origins = [(at, at + 1) for at in range(40)]
    for start, end, replacement in reversed(edits):
        origins[start:end] = [(start, end)] * len(replacement)
    cleaned = Cleaned.of("a" * 40, edits)
    places = np.arange(len(cleaned.text))
    assert list(zip(*cleaned.in_source(places, places + 1), strict=True)) == origins
