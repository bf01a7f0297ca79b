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
    assert not shortfalls(ROOT / "tests/data/model-labelled.mrg", [96, 96, 92, 94])


@pytest.mark.parametrize(
    ("corpus", "floors"), [("masc", [87.9, 88.3, 82.1, 90.8]), ("craft", [84.7, 87.6, 79.4, 89.5])]
)
def test_the_default_model_on_a_development_set(corpora, corpus, floors):
    assert not shortfalls(corpora / corpus / "dev", floors)


def test_real_sentences_get_the_same_rows_in_any_order(corpora, tagger):
    texts = [s.text for s in tagger.tag(" ".join(read_batch(corpora / "masc/dev").words.to_list()))]
    forwards, backwards = (list(tagger.tag_many(order)) for order in (texts, texts[::-1]))
    assert [d.to_arrow() for d in forwards] == [d.to_arrow() for d in backwards[::-1]]
