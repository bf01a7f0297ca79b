import random

import numpy as np
import pytest

from clausefunc.syntax.grammar.hierarchy import cut_circles
from tests.syntax.rows import clauses


def chain_from(item, above):
    chain = []
    while item and item not in chain:
        chain.append(item)
        item = above[item]
    return chain, item


@pytest.mark.parametrize("seed", range(20))
def test_only_links_within_a_circle_are_cut(seed):
    before = np.array([0, *random.Random(seed).choices(range(9), k=8)])
    cut_circles(after := before.copy())
    assert all(chain_from(item, after)[1] == 0 for item in range(9))
    assert all(chain_from(item, before)[1] == item for item in np.flatnonzero(after != before))


def test_a_clause_whose_marker_lies_in_a_phrase_depends_on_the_clause_around_that():
    inner = "(SBAR that/IN (S (NP-SBJ fees/NNS) (VP apply/VBP)))"
    phrase = f"(PP as/IN (S-NOM (VP providing/VBG {inner})))"
    found = clauses(f"(S (NP-SBJ We/PRP) (VP read/VBD (NP it/PRP) {phrase}))")
    assert [(row["verb"], row["parent"]) for row in found] == [("read", None), ("apply", 0)]
