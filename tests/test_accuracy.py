"""Floors under the bundled models, a little below what they score."""

import pytest

from tests.helpers import ROOT, read_batch, scores

MEASURES = [
    ("brackets", "given tokens"),
    ("clauses", "given tokens"),
    ("functions", "given tokens"),
    ("functions", "given trees"),
]


def shortfalls(gold, floors, model=None):
    found = scores(model, read_batch(gold))
    return {m: found[m] for m, floor in zip(MEASURES, floors, strict=True) if found[m] < floor}


def test_the_default_model_on_plain_sentences():
    assert not shortfalls(ROOT / "tests/data/model-labelled.mrg", [95, 95, 90, 93])


@pytest.mark.parametrize(
    ("corpus", "floors"), [("masc", [87.4, 87.8, 81.2, 90.7]), ("craft", [84.4, 87.3, 78, 88])]
)
def test_the_default_model_on_a_development_set(corpora, corpus, floors):
    assert not shortfalls(corpora / corpus / "dev", floors)
