from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, cohen_kappa_score, precision_recall_fscore_support

from clausefunc.scoring.evaluation import compare, confusions
from clausefunc.scoring.measures import f1_interval, measure, measure_labels
from clausefunc.scoring.outcomes import of_spans
from clausefunc.syntax.batch import Spans
from clausefunc.syntax.clause_spans import marks_of, pair_boundaries
from tests.helpers import read_batch


def figures(gold, predicted, task):
    (found,) = [
        c for cell, c in confusions(compare(gold, predicted, "")).items() if cell.task == task
    ]
    scores = measure(found)
    return [round(value, 2) for value in (scores.precision, scores.recall, scores.f1)]


@pytest.mark.parametrize("seed", range(3))
def test_measures_agree_with_scikit_learn(seed):
    gold, predicted = np.random.default_rng(seed).choice(["", "", "A", "B"], (2, 200)).tolist()
    confusion = Counter(zip(gold, predicted, strict=True))
    ours = measure(confusion)
    theirs = precision_recall_fscore_support(gold, predicted, labels=["A", "B"], average="micro")
    assert [ours.precision, ours.recall, ours.f1] == pytest.approx(np.multiply(theirs[:3], 100))
    assert ours.accuracy == pytest.approx(100 * accuracy_score(gold, predicted))
    assert ours.kappa == pytest.approx(cohen_kappa_score(gold, predicted))
    by_tag = precision_recall_fscore_support(gold, predicted, labels=["A", "B"])[2]
    assert [m.f1 for m in measure_labels(confusion).values()] == pytest.approx(by_tag * 100)


def test_spans_are_matched_as_multisets():
    gold = [(0, 0, 2, "S"), (0, 0, 2, "S"), (0, 1, 2, "NP")]
    scores = measure(of_spans(gold, [(0, 0, 2, "S"), (0, 1, 2, "VP"), (1, 0, 2, "S")]).confusion())
    assert (scores.correct, scores.gold, scores.predicted, scores.accuracy) == (1, 3, 3, None)


def test_the_interval_is_that_of_a_binomial():
    low, high = f1_interval({(1, 2): 800, (0, 2): 200})
    margin = 196 * (0.8 * 0.2 / 1000) ** 0.5
    assert (low, high) == pytest.approx((80 - margin, 80 + margin), abs=0.3)


def test_the_authors_own_output_gets_his_scores(corpora):
    gold = read_batch(corpora / "conll2001/testa1")
    marks = np.array((corpora / "conll2001/testa1.paper-output").read_text().split()) == "S"
    assert figures(gold, replace(gold, clause_starts=marks), "starts") == [92.94, 86.87, 89.80]


@pytest.mark.parametrize(
    ("name", "expected"), [("testb3", [98.44, 33.88, 50.41]), ("testb3.org", [47.71])]
)
def test_the_baseline_gets_the_official_scores(corpora, name, expected):
    gold = read_batch(corpora / "conll2001" / name)
    whole = replace(gold, clauses=Spans.nest(gold.offsets[:-1], gold.offsets[1:]))
    assert figures(gold, whole, "clauses")[-len(expected) :] == expected


@pytest.mark.parametrize(("name", "ceiling"), [("testa3", 85.81), ("testb3", 84.74)])
def test_the_five_rules_reach_their_ceiling_on_gold_marks(corpora, name, ceiling):
    gold = read_batch(corpora / "conll2001" / name)
    paired = pair_boundaries(*marks_of(gold.clauses, len(gold.words)), gold.offsets)
    assert figures(gold, replace(gold, clauses=paired), "clauses")[2] == ceiling
