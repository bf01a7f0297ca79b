"""The function paper's experiments."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from clausefunc.arrays import Ints
from clausefunc.experiments.grid import Grid
from clausefunc.features.nodes import paper_features
from clausefunc.learners.journal import Journal
from clausefunc.scoring.evaluation import Cell, Results
from clausefunc.scoring.outcomes import Outcomes, of_items
from clausefunc.settings import override
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.labels import CATEGORIES, tag_of
from clausefunc.taggers.papers.tree_functions import (
    LEARNER,
    CategoryTree,
    TreeSettings,
    category_bits,
)


@dataclass(frozen=True, kw_only=True)
class TreeGrid(Grid):
    """Experiment 1 takes the nodes that have a tag of the category, and Experiment 2 all nodes."""

    nodes: Literal["tagged", "all"] = "all"
    baselines: bool = True
    layer = "functions"

    def learner_settings(self) -> TreeSettings:
        return override(TreeSettings(), self.settings, "settings")

    def groups(self) -> Sequence[str]:
        return LEARNER.groups(self.learner_settings())

    def run(self, group: str, train: Batch, test: Batch, journal: Journal) -> Results:
        tags = train.trees.tags & category_bits(group)
        if not tags.any():
            return
        learned, held_out = self._instances(train, group), self._instances(test, group)
        features = {name: column[learned] for name, column in paper_features(train).items()}
        fitted = CategoryTree.fit(features, tags[learned], self.learner_settings())
        guesses = {"tree": fitted.predict(fitted.coding.encode(paper_features(test)))[held_out]}
        if self.baselines:
            distinct, counts = np.unique(tags[tags > 0], return_counts=True)
            guesses["commonest tag"] = np.full(len(held_out), distinct[counts.argmax()])
            if self.nodes == "all":
                guesses["never tag"] = np.zeros(len(held_out), np.int64)
        for setup, guess in guesses.items():
            for category in [group] if group in CATEGORIES else CATEGORIES:
                yield (
                    Cell("functions", setup, None, category),
                    _score(test, held_out, guess, category),
                )

    def _instances(self, batch: Batch, group: str) -> Ints:
        is_tagged = batch.trees.tags & category_bits(group) > 0
        return np.flatnonzero(is_tagged | (self.nodes == "all"))


def _score(test: Batch, nodes: Ints, guess: Ints, category: str) -> Outcomes:
    forest = test.trees
    tags = tag_of(forest.tags[nodes], category), tag_of(guess, category)
    return of_items(test, forest.start[nodes], forest.end[nodes], *tags)
