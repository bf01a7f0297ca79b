import pytest

from clausefunc.errors import ClausefuncError
from clausefunc.features.careless import careless_spelling, without_some_stops
from clausefunc.storage import Storage
from clausefunc.syntax.batch import Batch
from tests.helpers import QUICK_NETWORK, fit, pairs, random_treebank, scores, trees

BRACKETS = "brackets", "given tokens"


def words_of(seed, size):
    batch = trees(random_treebank(seed, size))
    return Batch.of_tokens(batch.words, batch.offsets)


def test_the_text_teaches_what_one_pass_over_the_treebank_cannot(accurate_model):
    treebank, gold = trees(random_treebank(1, 40)), trees(random_treebank(3, 60))
    settings = {**QUICK_NETWORK, "epochs": 1, "learning_rate": 0.04, "text_ratio": 50}
    alone, taught = (
        fit("parser", "network", treebank, text=text, teacher=accurate_model, **settings)
        for text in (None, words_of(2, 900))
    )
    assert scores(alone, gold)[BRACKETS] < 50
    assert scores(taught, gold)[BRACKETS] > 90


class Remembering:
    def __init__(self, states, name=""):
        self.states, self.name = states, name

    def load(self):
        return self.states.get(self.name)

    def save(self, state, progress):
        self.states[self.name] = state

    def part(self, name):
        return Remembering(self.states, f"{self.name}/{name}")


def test_a_teacher_is_trained_on_a_base_and_its_lessons_are_kept(encoder):
    treebank, text, states = trees(random_treebank(1, 20)), words_of(2, 20), {}
    settings = {**QUICK_NETWORK, "epochs": 1, "members": 1, "teacher_epochs": 1}
    first = fit(
        "clauses", "network", treebank, Remembering(states), text=text, teacher=encoder, **settings
    )
    assert sorted(states) == ["/1", "/1/lesson0", "/1/teacher"]
    lessons = Remembering({"/1/lesson0": states["/1/lesson0"]})
    again = fit("clauses", "network", treebank, lessons, text=text, teacher="/gone", **settings)
    assert again.files == first.files


def test_a_small_network_cannot_be_the_teacher(tmp_path):
    treebank, settings = trees(random_treebank(1, 5)), {**QUICK_NETWORK, "epochs": 1}
    fit("parser", "network", treebank, **settings).save(str(tmp_path), Storage())
    with pytest.raises(ClausefuncError, match="only an accurate parser"):
        fit("parser", "network", treebank, text=treebank, teacher=str(tmp_path), **settings)


def test_text_with_only_endless_sentences_is_refused():
    treebank, text = trees(random_treebank(1, 5)), Batch.of_lists([["on"] * 300])
    with pytest.raises(ClausefuncError, match="no sentence of at most 200 tokens"):
        fit("parser", "network", treebank, text=text, **QUICK_NETWORK)


def test_careless_copies_lose_capitals_apostrophes_and_stops():
    assert [*map(careless_spelling, ["Ann", "n’t", "'"])] == ["ann", "nt", "'"]
    batch = without_some_stops(trees("(S (VP (VB Go)) (. .))\n" * 4), share=0.5)
    assert batch.words.to_list() == ["Go", ".", "Go"] * 2
    assert pairs(batch.trees)[:4] == [(0, 2), (0, 1), (2, 3), (2, 3)]
