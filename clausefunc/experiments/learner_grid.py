"""Any learner, trained and scored as `train` and `evaluate` would."""

from dataclasses import dataclass
from typing import Any

from clausefunc.experiments.grid import Grid
from clausefunc.learners.journal import Journal
from clausefunc.scoring.evaluation import Results, evaluate
from clausefunc.settings import override
from clausefunc.syntax.batch import Batch
from clausefunc.taggers.fitting import MAIN, fit, in_turn
from clausefunc.taggers.learner import Learner
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.taggers.registry import check_trainable, find_learner


@dataclass(frozen=True, kw_only=True)
class LearnerGrid(Grid):
    learner: str  # such as "clauses/memory"

    @property
    def layer(self) -> str:
        return self._learner.layer

    @property
    def _learner(self) -> Learner:
        layer, _, name = self.learner.partition("/")
        return find_learner(layer, name or None)

    def learner_settings(self) -> Any:
        check_trainable(self._learner)
        return override(self._learner.defaults, self.settings, "settings")

    def run(self, group: str, train: Batch, test: Batch, journal: Journal) -> Results:
        learner, settings = self._learner, self.learner_settings()
        model = fit(learner, settings, in_turn({MAIN: train}), journal)
        for cell, outcomes in evaluate(Pipeline({model.layer: model}), test):
            yield cell._replace(setup=learner.name), outcomes
