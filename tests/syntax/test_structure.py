import numpy as np
import pytest

from clausefunc.features.nodes import paper_features, reduce_word
from clausefunc.features.windows import EDGE, Units
from clausefunc.syntax.chunks import chunks_from_trees
from clausefunc.syntax.clause_spans import clause_spans, pair_boundaries
from clausefunc.syntax.heads import COLLINS, OBJECT_HEADED, find_heads
from clausefunc.syntax.links import link
from clausefunc.syntax.selection import concat, select
from clausefunc.syntax.spelling import plain
from tests.helpers import pairs, parse, random_treebank, trees

EXPECTED_TO_RISE = """(S (NP-SBJ (NP (NNP Spain) (POS 's)) (ADJP (RB very) (JJ high)) (NN rate))
    (VP (VBZ is) (ADVP (RB widely)) (VP (VBN expected) (S (NP-SBJ (-NONE- *)) (VP (TO to)
    (VP (VB rise) (PP-TMP (IN in) (NP (NNP May)))))))) (. .))"""


@pytest.mark.parametrize(
    ("tree", "rules", "head"),
    [
        (EXPECTED_TO_RISE, COLLINS, "is"),
        ("(NP (NP (DT a) (NN cup)) (PP (IN of) (NP (NN tea))))", COLLINS, "cup"),
        ("(NP (NN salt) (CC and) (NN pepper))", COLLINS, "salt"),
        ("(FRAG (NP (NN Tea)) (. .))", COLLINS, "Tea"),
        ("(PP (IN in) (NP (JJ late) (NNP May)))", COLLINS, "in"),
        ("(PP (IN in) (NP (JJ late) (NNP May)))", OBJECT_HEADED, "May"),
    ],
)
def test_heads(tree, rules, head):
    batch = trees(tree)
    links = link(batch)
    assert batch.words.to_list()[find_heads(links, rules).word[0] - links.nodes] == head


def test_chunks_from_a_tree():
    tags = "B-NP B-NP I-NP I-NP I-NP B-VP I-VP I-VP I-VP I-VP B-PP B-NP O"
    assert chunks_from_trees(trees(EXPECTED_TO_RISE)).to_list() == tags.split()


def test_the_shared_task_does_not_count_a_verb_complement():
    batch = trees(EXPECTED_TO_RISE)
    assert pairs(clause_spans(batch)) == [(0, 13), (8, 12)]
    assert pairs(clause_spans(batch, shared_task=True)) == [(0, 13)]


@pytest.mark.parametrize(
    ("starts", "ends", "clauses"),
    [
        ("S.S..", "...EE", [(0, 5), (2, 4)]),
        ("..S..", "E...E", [(2, 5)]),  # rule 3
        ("S....", ".E..E", [(0, 5)]),  # rule 4
        ("SSS..", ".....", [(0, 5), (1, 4), (2, 4)]),  # rule 5
        (".....", "....E", []),
    ],
)
def test_the_five_rules(starts, ends, clauses):
    marks = (np.array([mark != "." for mark in row]) for row in (starts, ends))
    assert pairs(pair_boundaries(*marks, np.array([0, 5]))) == clauses


def test_windows_over_compressed_chunks_stop_at_the_sentence_edge():
    text = "The DT B-NP\ndog NN I-NP\nhas VBZ B-VP\nleft VBN I-VP\n. . O\n\nGo VB B-VP\n"
    window = Units.of(parse("columns:word,pos,chunks", text).batch, compressed=True).window("wc", 1)
    assert window["w+0"].to_list() == ["dog", "has", ".", "Go"]
    assert window["c+1"].to_list() == ["VP", ".", EDGE, EDGE]


def test_the_nine_features_of_a_node():
    batch = trees(EXPECTED_TO_RISE, keep_traces=True)
    rows = list(zip(*(column.to_list() for column in paper_features(batch).values()), strict=True))
    assert rows[-2] == ("PP", "VP", "NONE", "VB", "VB", "NNP", "TO", "rise", "may")
    assert rows[-5] == ("NP", "S", "VP", "NONE", "TO", "TRACE", "VBN", "to", "TRACE")
    assert rows[4][:3] == ("VP", "S", "PUNCT")
    assert [*map(reduce_word, ["Days", "class", "1998", "3.5"])] == [
        "day",
        "class",
        "YEAR",
        "NUMBER",
    ]


def test_selecting_and_joining_keeps_the_trees():
    batch = trees(random_treebank(0, 20))
    first = np.arange(20) < 7
    joined = concat([select(batch, first), select(batch, ~first)])
    assert joined.words.to_list() == batch.words.to_list()
    for name in ("start", "end", "parent", "tags"):
        assert getattr(joined.forest, name).tolist() == getattr(batch.forest, name).tolist()


@pytest.mark.parametrize(
    "forms",
    [
        ("(", "-LRB-"),
        ('"', "``", "“", "''"),
        ("'s", "’s", "RSQUOs"),
        ("1/4", "1\\/4"),
        (",", "COMMA"),
    ],
)
def test_treebanks_and_text_are_spelled_alike(forms):
    assert {plain(form) for form in forms} == {forms[0]}
