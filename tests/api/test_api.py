import json
import pickle
import random
from dataclasses import asdict
from xml.etree import ElementTree

import pytest

import clausefunc
from tests.helpers import ROOT

SAID = "She said that the train left at noon."


def test_a_string_gives_sentences_with_clauses(tagger):
    (sentence,) = tagger.tag(SAID)
    main, inner = sentence.clauses
    assert (main.kind, main.subject, main.lemma, main.own_text) == (
        "main",
        "She",
        "say",
        "She said.",
    )
    assert (inner.marker, inner.subject, inner.parent) == ("that", "the train", 0)
    assert SAID[inner.char_start : inner.char_end] == inner.text
    assert 0.5 < inner.confidence <= 1


def test_tokens_and_trees_are_kept_as_given(tagger):
    tokens = ["New York", "(", "NY", ")", "sleeps"]
    sentence = tagger.tag_tokens(tokens)
    assert sentence.tokens == tokens
    assert len(sentence.to_nltk().leaves()) == len(tokens)
    tree = tagger.tag_tree("(S (NP (PRP We)) (VP (VBD left)))")
    assert tree.tree == "(S (NP-SBJ (PRP We)) (VP (VBD left)))"
    assert tagger.tag_tree(tree.to_nltk()).tree == tree.tree


def test_conversions(tagger):
    document = tagger.tag(SAID + " <b>We</b> stayed.")
    assert document.to_pandas()["sentence"].tolist()[:3] == [1, 1, 2]
    assert document.to_arrow().num_rows == 2
    assert "cf-complement" in document._repr_html_()
    assert "<b>" not in document[1]._repr_html_()


@pytest.mark.parametrize("text", ["", " \n"])
def test_no_text_gives_no_sentences(tagger, text):
    assert len(tagger.tag(text)) == len(tagger.tag(text).to_pandas()) == 0


@pytest.mark.parametrize(
    ("method", "bad"),
    [("tag_tree", "(S (NP"), ("tag_tree", ""), ("tag", 7), ("tag_tokens", "We left")],
)
def test_bad_input_raises(tagger, method, bad):
    with pytest.raises(clausefunc.InputError):
        getattr(tagger, method)(bad)


def test_a_result_does_not_depend_on_its_batch(tagger):
    words = (ROOT / "examples/articles/harbour.txt").read_text().replace(".", "").split()
    dice = random.Random(0)
    texts = [" ".join(dice.choices(words, k=dice.choice([1, 2, 9, 30]))) for _ in range(200)]
    together = [document.to_arrow().to_pylist() for document in tagger.tag_many(texts)]
    assert together == [tagger.tag(text).to_arrow().to_pylist() for text in texts]


def test_the_tags_of_a_tree_do_not_depend_on_its_batch(tagger, cli, treebank):
    together = [row["tree"] for row in cli("tag", treebank).rows[:40]]
    assert together == [tagger.tag_tree(t).tree for t in treebank.read_text().splitlines()[:40]]


def test_an_endless_sentence_is_cut_and_loses_no_token(tagger):
    (sentence,) = tagger.tag("we packed cups, and " * 10_000)
    assert (len(sentence.tokens), sentence.cut) == (50_000, True)
    assert sentence.to_nltk().leaves() == sentence.tokens
    assert not tagger.tag(SAID)[0].cut


def test_a_sentence_has_every_column_as_an_attribute(tagger):
    document = tagger.tag(f"Hello. {SAID}")
    sentence, row = pickle.loads(pickle.dumps(document[1])), document.to_arrow().to_pylist()[1]
    as_row = json.dumps({name: getattr(sentence, name) for name in row}, default=asdict)
    assert json.loads(as_row) == row
    assert set(row) <= set(dir(sentence))
    assert not hasattr(sentence, "token")


def test_a_tree_is_drawn_with_its_words_as_text(tagger):
    tree = "( (S (NP (PRP <i>)) (-LRB- -LRB-) (VP (VBD left&))) )"
    page = tagger.tag_tree(tree).draw_tree()._repr_html_()
    boxes = ElementTree.fromstring(page.partition("</style>")[2])
    assert [word.text for word in boxes.iter("bdi")] == ["<i>", "(", "left&"]
    assert [label.text for label in boxes.findall("span/span/span/span/span/small")][1:] == [
        "-LRB-",
        "VP",
    ]
