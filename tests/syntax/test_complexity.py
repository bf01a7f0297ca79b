"""The expected counts are Tregex's. benchmarks/complexity.py compares the two on whole corpora."""

import pytest

from clausefunc.syntax.complexity import count_structures
from clausefunc.syntax.links import link
from tests.helpers import parse

WE_LEFT = "(S (NP (PRP we)) (VP (VBD left)))"
# W, VP, C, T, DC, CT, CP, CN
CASES = {
    "(S (NP-SBJ (PRP We)) (VP (MD will) (VP (VB go))) (. .))": (3, 1, 1, 1, 0, 0, 0, 0),
    "(S (NP-SBJ (-NONE- *)) (VP (VB Go)) (. !))": (1, 1, 1, 1, 0, 0, 0, 0),
    "(SQ (VBZ Is) (NP (PRP it)) (ADJP (JJ cold)) (. ?))": (3, 1, 1, 1, 0, 0, 0, 0),
    "(FRAG (NP (JJ Good) (NN luck)) (. .))": (2, 0, 1, 1, 0, 0, 0, 1),
    "(NP (NN Rain) (CC and) (NN snow))": (3, 0, 0, 0, 0, 0, 1, 0),
    f"(S {WE_LEFT} (CC and) {WE_LEFT})": (5, 2, 2, 2, 0, 0, 0, 0),
    "(S (NP (PRP I)) (VP (VP (VBD came)) (CC and) (VP (VBD left))))": (4, 1, 1, 1, 0, 0, 1, 0),
    f"(S (NP (PRP I)) (VP (VBD said) (SBAR (IN that) {WE_LEFT})))": (5, 2, 2, 1, 1, 1, 0, 1),
    f"(S (NP (PRP I)) (VP (VBD ran) (SBAR (IN as) {WE_LEFT})))": (5, 2, 2, 1, 1, 1, 0, 0),
    "(S (S (VP (VBG Running))) (VP (VBZ helps)))": (2, 2, 1, 1, 0, 0, 0, 1),
    "(S (NP (NP (NNP Ann)) (, ,) (NP (PRP$ our) (NN cook))) (VP (VBD left)))": (
        *(4, 1, 1, 1),
        *(0, 0, 0, 1),
    ),
    "(NP (NN ice) (HYPH -) (NN cream) ($ $) (CD 5))": (3, 0, 0, 0, 0, 0, 0, 0),
    "(())": (0, 0, 0, 0, 0, 0, 0, 0),
}


def counts(text):
    batch = parse("trees", text).batch
    return list(zip(*count_structures(batch, link(batch)).values(), strict=True))


@pytest.mark.parametrize("tree", CASES)
def test_counts(tree):
    assert counts(tree) == [CASES[tree]]


def test_a_sentence_is_counted_apart_from_its_neighbours():
    assert counts("\n".join(CASES)) == list(CASES.values())
