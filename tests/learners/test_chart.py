from itertools import combinations

import numpy as np
import pytest

from clausefunc.learners.chart import MAX_TOKENS, best_brackets, marginals


def bracketings(n):
    spans = list(combinations(range(n + 1), 2))
    for size in range(2 * n):
        for chosen in combinations(spans, size):
            if not any(a < c < b < d for (a, b), (c, d) in combinations(chosen, 2)):
                yield chosen


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5])
def test_the_chart_agrees_with_listing_every_bracketing(n):
    scores = np.random.default_rng(n).normal(0, 3, (1, n + 1, n + 1)).astype(np.float32)
    totals = {chosen: sum(float(scores[0][span]) for span in chosen) for chosen in bracketings(n)}
    expected = np.zeros((n + 1, n + 1))
    for chosen, total in totals.items():
        for span in chosen:
            expected[span] += np.exp(total)
    expected /= np.exp(list(totals.values())).sum()
    np.testing.assert_allclose(marginals(scores, np.array([n]))[0], expected, atol=1e-6)
    _, start, end = best_brackets(scores.astype(float))
    assert sorted(zip(start, end, strict=True)) == list(max(totals, key=totals.get))


@pytest.mark.parametrize("score", [-1000, 0, 1000])
def test_extreme_scores_on_the_longest_sentence_stay_in_range(score):
    scores = np.full((1, MAX_TOKENS + 1, MAX_TOKENS + 1), score, np.float32)
    found = marginals(scores, np.array([MAX_TOKENS]))
    assert ((found >= 0) & (found <= 1 + 1e-6)).all()
    assert found[0, 0, -1] == pytest.approx((np.sign(score) + 1) / 2, abs=1e-6)


@pytest.mark.parametrize("score", [8, 30])
def test_a_long_chain_of_sure_brackets_that_end_together_is_found(score):
    scores = np.full((1, MAX_TOKENS + 1, MAX_TOKENS + 1), -score, np.float32)
    scores[0, :-1:2, -1] = score
    found = marginals(scores, np.array([MAX_TOKENS]))
    np.testing.assert_array_equal(found > 0.5, scores > 0)
