import random
from pathlib import Path

import pytest

import clausefunc
from clausefunc.models import Model, bundled
from clausefunc.reading import blocks, formats
from clausefunc.reading.blocks import TEXT, Block, ReadOptions
from clausefunc.reading.text import plain
from clausefunc.storage import Storage
from clausefunc.syntax.batch import Batch
from clausefunc.taggers.sentences.corpus import as_written
from tests.helpers import parse, read_batch, scores, sentences

LINES = Path(__file__).with_name("sentence_ends.txt").read_text("utf-8").splitlines()
MARKED = [line.replace("\\n", "\n") for line in LINES if not line.startswith("#")]


def is_split_rightly(marked, **options):
    batch = parse("text", marked.replace("|", ""), **options).batch
    found = batch.text.between(batch.offsets[:-1], batch.offsets[1:]).to_pylist()
    return found == [sentence.strip().lstrip("-* ") for sentence in marked.split("|")]


def test_nearly_all_of_the_hard_cases_are_split_rightly():
    wrong = [marked for marked in MARKED if not is_split_rightly(marked)]
    assert len(wrong) <= 0.05 * len(MARKED), wrong


@pytest.mark.parametrize("blank", ["\n\n", "\r\n \r\n", "\r\r", "\u2029"])
def test_a_blank_line_always_ends_a_sentence(blank):
    assert sentences(parse("text", f"We saw the{blank}boat")) == [["We", "saw", "the"], ["boat"]]


def test_one_sentence_a_line():
    parsed = parse("text", "We left. They\nstayed\r\n\r\nhere", sentence_per_line=True)
    assert sentences(parsed) == [["We", "left", ".", "They"], ["stayed"], ["here"]]


@pytest.mark.parametrize(
    "join",
    [
        " ".join,
        "\n".join,
        lambda texts: " ".join(texts).lower().replace(".", ""),
        lambda texts: "".join(f"**{text}**<br>" for text in texts),
        lambda texts: "".join(
            f"{text} <!-- {'Not. This. ' * (at % 50 == 0) * 600}--> "
            for at, text in enumerate(texts)
        ),
    ],
    ids=["one line", "many lines", "no capitals or stops", "marks", "long comments"],
)
def test_the_ends_of_blocks_change_nothing(join, monkeypatch):
    text = join([marked.replace("|", "") for marked in random.Random(1).choices(MARKED, k=300)])
    for module in (blocks, plain):
        monkeypatch.setattr(module, "BLOCK_CHARS", 3001)
    parts = list(plain.split_block(Block("", TEXT, text), ReadOptions()))
    whole, in_parts = parse("text", text), formats.parse(parts, ReadOptions())
    assert len(parts) > 2
    assert sentences(in_parts) == sentences(whole)
    assert in_parts.batch.text.char_starts.tolist() == whole.batch.text.char_starts.tolist()


def test_tokens_are_spaced_as_writers_space_them():
    tokens = "`` I ca n't , '' said Lee -LRB- a well - known cook -RRB- for $ 5 .".split()
    assert as_written(Batch.of_lists([tokens, []])) == [
        '"I can\'t," said Lee (a well-known cook) for $5.'
    ]


def test_a_splitter_learns_a_users_conventions_and_keeps_the_rest(tmp_path):
    def orders(seed, count):
        pick = random.Random(seed).choice
        things = ["pumps", "valves", "hoses", "clamps", "filters"]
        return "".join(
            f"{pick(['We need', 'They sent', 'Order'])} {pick(things)} from the depot. "
            f"{pick(['North', 'South'])} {pick(['today', 'again', 'by rail'])};\n"
            for _ in range(count)
        )

    for name, seed in (("train", 1), ("dev", 2)):
        (tmp_path / f"{name}.txt").write_text(orders(seed, 300))
    clausefunc.train("sentences", tmp_path / "train.txt", out=tmp_path / "model")
    model = Model.load(str(tmp_path / "model"), Storage())
    dev = read_batch(tmp_path / "dev.txt", sentence_per_line=True)
    assert scores(bundled("sentences"), dev)["sentences", "run together"] < 70
    assert scores(model, dev)["sentences", "run together"] > 99
    assert sum(is_split_rightly(marked, splitter=model) for marked in MARKED) > 0.8 * len(MARKED)
    tagged = clausefunc.load(tmp_path / "model").tag(orders(3, 4).replace("\n", " "))
    assert [sentence.text for sentence in tagged] == orders(3, 4).splitlines()


@pytest.mark.parametrize("name", ["Stocks.pdf", "API.pdf", "alt.animals.dog", "me@home.we"])
def test_no_sentence_ends_inside_a_dotted_name(name):
    assert sentences(parse("text", f"see {name} is there")) == [["see", name, "is", "there"]]
