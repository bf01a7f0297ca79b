"""The clause paper's experiments."""

from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal

import numpy as np

from clausefunc.arrays import Mask
from clausefunc.experiments.grid import Grid
from clausefunc.learners.journal import Journal
from clausefunc.scoring.evaluation import Cell, Results, compare, compare_clauses
from clausefunc.scoring.outcomes import of_marks
from clausefunc.settings import override
from clausefunc.syntax.batch import Batch, Spans
from clausefunc.syntax.clause_spans import clause_spans, marks_of, pair_boundaries
from clausefunc.taggers.papers.memory_clauses import (
    ROWS,
    TASKS,
    Classifier,
    MemorySettings,
    Windows,
    check_setup,
    vote,
)


class _Fold:
    """Trains each classifier when a set-up first needs it."""

    def __init__(self, train: Batch, test: Batch, settings: MemorySettings) -> None:
        self._train, self._test, self._settings = Windows(train), Windows(test), settings
        self._marks = cache(self.classify)

    def mark(self, task: str, setup: str, context: int) -> Mask:
        return vote(setup, partial(self._marks, task, context))

    def classify(self, task: str, context: int, name: str, starts: Mask | None = None) -> Mask:
        """With predicted `starts` for the test data, training sees the gold ones."""
        gold_starts = None if starts is None else _gold_marks(self._train.batch, "starts")
        features = self._train.features(name, context, gold_starts)
        classifier = Classifier.fit(features, self._train.classes(name, task), self._settings)
        of_units = classifier.predict(self._test.features(name, context, starts), self._settings)
        return self._test.units(name).marks(task, of_units)


def _gold_marks(batch: Batch, task: str) -> Mask:
    return marks_of(clause_spans(batch), len(batch.words))[TASKS.index(task)]


@dataclass(frozen=True, kw_only=True)
class _MemoryGrid(Grid):
    layer = "clauses"

    def learner_settings(self) -> MemorySettings:
        return override(MemorySettings(), self.settings, "settings")


@dataclass(frozen=True, kw_only=True)
class WindowGrid(_MemoryGrid):
    """Set-ups by context sizes, as in Tables 1 and 2."""

    task: Literal["starts", "ends"]
    setups: tuple[str, ...] = ROWS
    contexts: tuple[int, ...] = (0, 1, 2, 3)

    def __post_init__(self) -> None:
        super().__post_init__()
        for setup in self.setups:
            for context in self.contexts:
                check_setup(setup, context)

    def run(self, group: str, train: Batch, test: Batch, journal: Journal) -> Results:
        fold, gold = _Fold(train, test, self.learner_settings()), _gold_marks(test, self.task)
        for setup in dict.fromkeys(self.setups):
            for context in dict.fromkeys(self.contexts):
                marks = fold.mark(self.task, setup, context)
                outcomes = of_marks(test, gold, marks, self.task[0].upper())
                yield Cell(self.task, setup, context), outcomes


@dataclass(frozen=True, kw_only=True)
class EndsAfterStartsGrid(_MemoryGrid):
    """Footnote 2: the classifier of ends also sees where clauses start."""

    def run(self, group: str, train: Batch, test: Batch, journal: Journal) -> Results:
        settings = self.learner_settings()
        fold = _Fold(train, test, settings)
        starts = fold.mark("starts", *settings.setup("starts"))
        setup, context = settings.setup("ends")
        ends = vote(setup, partial(fold.classify, "ends", context, starts=starts))
        name = f"{setup} with starts"
        yield Cell("ends", name), of_marks(test, _gold_marks(test, "ends"), ends, "E")
        spans = pair_boundaries(starts, ends, test.offsets)
        yield Cell("clauses", name), compare_clauses(test, test, spans)


@dataclass(frozen=True, kw_only=True)
class BaselineGrid(_MemoryGrid):
    """The shared task's baseline: one clause around every sentence."""

    def run(self, group: str, train: Batch, test: Batch, journal: Journal) -> Results:
        bounds = np.unique(test.offsets)
        whole = Spans.nest(bounds[:-1], bounds[1:])
        return compare(test, replace(test, forest=None, clauses=whole), "baseline")
