import re
from dataclasses import replace

import numpy as np
import pytest

from clausefunc.errors import ClausefuncError
from clausefunc.learners.chart import MAX_TOKENS
from clausefunc.learners.neural.embedding import pretrained_subwords
from clausefunc.models import MANIFEST, Model, bundled
from clausefunc.storage import Storage
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.clause_spans import clause_spans
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.taggers.registry import LEARNERS, find_learner
from tests.helpers import (
    QUICK_ADAPTER,
    QUICK_NETWORK,
    TINY_NETWORK,
    fit,
    random_treebank,
    read_batch,
    scores,
    trees,
)


def prepared(seed, size):
    return Pipeline().supply(trees(random_treebank(seed, size)), ["chunks"])


TAGGING = [learner for learner in LEARNERS if learner.layer != "sentences"]  # see test_splitter.py


@pytest.mark.parametrize("learner", TAGGING, ids=lambda learner: f"{learner.layer}-{learner.name}")
def test_every_learner_learns_saves_and_tags_raw_tokens(learner, encoder, tmp_path):
    quick = {"network": QUICK_NETWORK, "accurate": {**QUICK_ADAPTER, "base": encoder}}
    model = fit(learner.layer, learner.name, prepared(1, 300), **quick.get(learner.name, {}))
    model.save(str(tmp_path), Storage())
    loaded = Model.load(str(tmp_path), Storage())
    assert loaded == model
    assert min(scores(loaded, prepared(2, 60)).values()) > 90
    rows = [[], ["Zebras", "yawn", "."]]
    tagged = Pipeline({learner.layer: loaded}).tag(Batch.of_lists(rows))
    assert tagged.words.to_list() == rows[1]
    assert "" not in tagged.pos.to_list()
    endless = Batch.of_lists([prepared(3, 200).words.to_list()])
    tagged = Pipeline({learner.layer: loaded}).tag(endless)
    spans = clause_spans(tagged)
    assert tagged.cut.tolist() == [True]
    assert max(spans.end - spans.start) <= MAX_TOKENS


class Interrupting:
    def __init__(self, after):
        self.state, self.saves, self.after = None, 0, after

    def load(self):
        return self.state

    def save(self, state, progress):
        self.state, self.saves = state, self.saves + 1
        if self.saves == self.after:
            raise InterruptedError

    def part(self, name):
        return self


def test_interrupted_training_ends_with_the_same_model():
    batch, journal, settings = prepared(1, 60), Interrupting(after=2), {**TINY_NETWORK, "epochs": 3}
    with pytest.raises(InterruptedError):
        fit("parser", "network", batch, journal, **settings)
    assert fit("parser", "network", batch, journal, **settings) == fit(
        "parser", "network", batch, **settings
    )
    assert journal.saves == 3


def test_going_on_from_the_bundled_parser_learns_a_new_label_and_keeps_the_rest():
    batch = trees(random_treebank(1, 100).replace("(SBAR-PRP", "(CAUSE"))
    model = fit(
        "parser",
        "network",
        batch,
        start_from=bundled("parser"),
        epochs=4,
        batch_size=100,
        learning_rate=0.002,
    )
    tagged = Pipeline({"parser": model}).tag(
        Batch.of_lists(
            ["the cook left because the pilot slept .".split(), "Prices rose sharply .".split()]
        )
    )
    assert "CAUSE" in tagged.forest.label.to_list()
    assert tagged.pos.to_list()[-4:] == ["NNS", "VBD", "RB", "."]


def test_pretrained_vectors_come_from_a_folder(tmp_path):
    from safetensors.numpy import save_file

    (tmp_path / "vocab.txt").write_text("[unused0]\nthe\ncook\n##ed\n")
    save_file({"word_embeddings.weight": np.eye(4, dtype="f")}, tmp_path / "model.safetensors")
    assert pretrained_subwords(str(tmp_path))[0] == ["the", "cook", "##ed"]
    model = fit(
        "clauses",
        "network",
        prepared(1, 200),
        **{**QUICK_NETWORK, "vectors": str(tmp_path), "members": 1},
    )
    assert min(scores(model, prepared(2, 60)).values()) > 90


def test_given_tags_are_no_features_and_can_be_kept():
    batch = trees("(S (NP-VOC (PRP We)) (VP (VBD left) (PP (IN at) (NP (NN noon)))))")
    bare = replace(batch, forest=replace(batch.forest, tags=batch.forest.tags * 0))
    predicted = Pipeline().tag(batch).forest.tags
    assert predicted.tolist() == Pipeline().tag(bare).forest.tags.tolist()
    kept = Pipeline(keep_tags=True).tag(batch).forest.tags
    assert kept[1] == batch.forest.tags[1] != predicted[1]
    assert kept[3] == predicted[3] != 0


def test_explanations():
    batch = prepared(1, 200)
    rules = list(find_learner("functions", "tree").explain(fit("functions", "tree", batch), None))
    assert any(re.match(r"  (TMP .* head = noon|LOC .* head = home)", line) for line in rules)
    lines = find_learner("clauses", "memory").explain(
        fit("clauses", "memory", batch), prepared(2, 1)
    )
    _, decision, neighbour, *_ = lines
    assert decision.startswith("  the: yes")
    assert neighbour.startswith("      at 0.00")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / MANIFEST).unlink(), "not a model"),
        (lambda folder: (folder / MANIFEST).write_text("{"), "damaged"),
        (lambda folder: (folder / MANIFEST).write_text('{"format": 99}'), "upgrade"),
        (lambda folder: next(folder.glob("*-a.json")).write_text("2"), "missing or changed"),
    ],
)
def test_a_bad_model_folder_gets_a_plain_message(tmp_path, damage, message):
    Model.of("functions", "tree", {}, {"a.json": 1}).save(str(tmp_path), Storage())
    damage(tmp_path)
    with pytest.raises(ClausefuncError, match=message):
        Model.load(str(tmp_path), Storage())


def test_a_save_that_is_cut_short_leaves_the_earlier_model(tmp_path):
    class Failing(Storage):
        def write(self, location, data):
            if location.endswith(MANIFEST):
                raise InterruptedError
            super().write(location, data)

    old, new = (Model.of("functions", "tree", {}, {"a.json": value}) for value in (1, 2))
    old.save(str(tmp_path), Storage())
    with pytest.raises(InterruptedError):
        new.save(str(tmp_path), Failing())
    assert Model.load(str(tmp_path), Storage()) == old
    new.save(str(tmp_path), Storage())
    assert len(list(tmp_path.iterdir())) == 2


def test_the_memory_learner_is_within_one_point_of_the_paper(corpora):
    model = fit("clauses", "memory", read_batch(corpora / "conll2001/train3"))
    found = scores(model, read_batch(corpora / "conll2001/testa3")).values()
    assert all(ours > paper - 1 for ours, paper in zip(found, [89.80, 82.09, 71.57], strict=True))
