import random

import pytest

from clausefunc.syntax.clause_spans import clause_spans
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.writing import conll
from tests.helpers import CASES, pairs, random_treebank, read_all, read_batch, sentences, trees


@pytest.fixture
def save(tmp_path):
    def write(text, name="columns.txt"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "tags",
    [
        "B-NP I-NP B-NP O",
        "I-NP I-NP B-NP O",
        "I-NP E-NP I-NP O",
        "B-NP E-NP S-NP O",
        "B-NP L-NP U-NP O",
    ],
)
def test_chunk_schemes_mean_the_same(save, tags):
    batch = read_batch(save("".join(f"w NN {tag}\n" for tag in tags.split())))
    assert batch.chunks.to_list() == ["B-NP", "I-NP", "B-NP", "O"]


def test_the_fourth_column_is_clauses_or_entities():
    assert pairs(read_batch(CASES / "clause-column.conll").clauses) == [(0, 6), (2, 5), (3, 5)]
    entities = read_batch(CASES / "entity-column.conll")
    assert entities.clauses is None
    assert entities.chunks.to_list() == ["B-NP", "O", "B-ADJP", "O", "B-VP", "O"]


@pytest.mark.parametrize("text", ["We PRP\nleft VBD\n", "We\tPRON\nleft\tVERB\n", "We O\nleft O\n"])
def test_two_columns_in_a_txt_file_are_not_prose(save, text):
    assert sentences(*read_all(save(text))[0]) == [["We", "left"]]


def test_comments_and_named_documents(save):
    row = "1\tNew York\t_\tPROPN\tNNP\t_\t0\troot\t_\t_\n"
    text = f"# newdoc id = a\n# text = New York\n{row}\n# newdoc id = b\n{row}\n"
    (parsed,), rejects = read_all(save(text, "u.conllu"))
    assert (sentences(parsed), rejects) == ([["New York"]] * 2, [])
    assert [block.record_id for block in parsed.blocks] == ["a", "b"]


@pytest.mark.parametrize(("bad", "line"), [("*", 4), ("*S)S)", 5), ("?", 5)])
def test_bad_brackets_cost_one_sentence(save, bad, line):
    good = "We PRP B-NP (S*\nleft VBD B-VP *S)\n\n"
    parts, rejects = read_all(save(good + good.replace("*S)", bad) + good))
    assert [reject.line for reject in rejects] == [line]
    assert pairs(parts[0].batch.clauses) == [(0, 2), (2, 4)]


@pytest.mark.parametrize("seed", range(3))
def test_written_columns_read_back_the_same(save, seed):
    batch = Pipeline().supply(
        trees(random_treebank(seed, random.Random(seed).randint(5, 50))), ["chunks"]
    )
    again = read_batch(save("\n".join(conll.write(batch).to_pylist())))
    for name in ("words", "pos", "chunks"):
        assert getattr(again, name).to_list() == getattr(batch, name).to_list()
    assert pairs(again.clauses) == pairs(clause_spans(batch))


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("train3", (8936, 211727, 24841)),
        ("testa3", (2012, 47377, 5418)),
        ("testb3", (1671, 40039, 4856)),
        ("testb3.org", (1671, 40039, 5225)),
    ],
)
def test_the_shared_task_has_its_documented_counts(corpora, name, counts):
    batch = read_batch(corpora / "conll2001" / name)
    assert (len(batch), len(batch.words), len(batch.clauses)) == counts
