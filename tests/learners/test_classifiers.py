import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier

from clausefunc.learners.estimators import MemoryClassifier, TreeClassifier
from clausefunc.learners.memory import Memory
from clausefunc.learners.tree import DecisionTree


@pytest.mark.parametrize("weighting", ["gain_ratio", "information_gain", "none"])
@pytest.mark.parametrize("ties", ["commoner", "timbl"])
@pytest.mark.parametrize("k", [1, 2, 5])
def test_the_search_agrees_with_measuring_every_distance(weighting, ties, k):
    random = np.random.default_rng(k)
    sizes = [1, 2, 3, 9, 40]
    rows, classes = random.integers(0, sizes, (150, 5)), random.integers(0, 3, 150)
    queries = np.vstack([random.integers(-1, np.add(sizes, 1), (200, 5)), np.full(5, -1)])
    memory = Memory.build(rows, classes, 3, weighting)

    def winners(query, k):
        distances = (rows != query) @ memory.weights
        votes = np.bincount(classes[distances <= np.unique(distances)[:k][-1]], minlength=3)
        return np.flatnonzero(votes == votes.max())

    def by_brute_force(query):
        best = winners(query, k)
        if ties == "timbl" and len(best) > 1 and len(wider := winners(query, k + 1)) == 1:
            return wider[0]
        return max(best, key=np.bincount(classes).__getitem__)

    assert memory.predict(queries, k, ties).tolist() == [*map(by_brute_force, queries)]


def test_gain_ratio_discounts_a_feature_with_many_values():
    rows, classes = np.array([[0, 0, 0], [0, 1, 1], [1, 2, 0], [1, 3, 1]]), np.array([0, 0, 1, 1])
    for weighting, shares in [
        ("information_gain", [1 / 2, 1 / 2, 0]),
        ("gain_ratio", [2 / 3, 1 / 3, 0]),
    ]:
        weights = Memory.build(rows, classes, 2, weighting).weights
        assert weights / weights.sum() == pytest.approx(shares)


@pytest.mark.parametrize("seed", range(5))
def test_the_first_split_is_the_one_scikit_learn_finds(seed):
    random = np.random.default_rng(seed)
    rows = random.integers(0, 6, (500, 4))
    classes = (rows[:, seed % 4] == 2) + (rows.sum(axis=1) > 12) * 1
    one_hot = (rows[:, :, None] == np.arange(6)).reshape(500, -1)
    theirs = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(one_hot, classes)
    ours = DecisionTree.grow(rows, classes, 3, min_leaf=1, confidence=0.25)
    assert (ours.feature[0], ours.value[0]) == divmod(theirs.tree_.feature[0], 6)


def test_pruning_removes_what_fits_only_noise():
    random = np.random.default_rng(0)
    rows = random.integers(0, 5, (2000, 4))
    classes = (rows[:, 1] == 3) ^ (random.random(2000) < 0.03)
    tree = DecisionTree.grow(rows, classes * 1, 2, min_leaf=2, confidence=0.25)
    assert [conditions for conditions, _ in tree.paths()] == [[(1, 3, True)], [(1, 3, False)]]


@pytest.mark.parametrize("classifier", [MemoryClassifier(k=1), TreeClassifier(min_leaf=1)])
def test_the_learners_work_inside_scikit_learn(classifier):
    rows = np.random.default_rng(0).choice(["a", "b", "c"], (300, 3))
    labels = np.where((rows[:, 0] == "a") & (rows[:, 2] != "b"), "yes", "no")
    assert cross_val_score(classifier, rows, labels).min() == 1
    assert classifier.fit(rows, labels).predict([["a", "unseen", "c"]]).tolist() == ["yes"]
