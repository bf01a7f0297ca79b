"""Clause identification as in Tjong Kim Sang (2001): mark starts and ends, then pair them."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cache

import numpy as np

from clausefunc.arrays import Ints, Mask
from clausefunc.errors import UsageError
from clausefunc.features.coding import Coding, Features
from clausefunc.features.windows import Units
from clausefunc.learners.memory import Memory, TieRule, Weighting
from clausefunc.models import Model, Parts
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.clause_spans import clause_spans, marks_of, pair_boundaries
from clausefunc.taggers.learner import Learner, Training
from clausefunc.taggers.spans.segments import segment_offsets, too_long

TASKS = ("starts", "ends")
# The rows of the paper's tables. A vote names its members by row; "-" compresses chunks.
ROWS = ("w", "p", "c", "wp", "wc", "pc", "wpc", "1+2+3", "4+5+6", "7+8+9", "w-", "c-", "wc-")
MAX_CONTEXT = 7
_LISTED_NEIGHBOURS = 3


@dataclass(frozen=True)
class MemorySettings:
    starts: str = "4+5+6"
    starts_context: int = 1
    ends: str = "wc-"
    ends_context: int = 3
    k: int = 1
    weighting: Weighting = "gain_ratio"
    ties: TieRule = "commoner"

    def __post_init__(self) -> None:
        for task in TASKS:
            check_setup(*self.setup(task))
        if self.k < 1:
            raise UsageError("k must be at least 1")

    def setup(self, task: str) -> tuple[str, int]:
        return getattr(self, task), getattr(self, f"{task}_context")


def check_setup(setup: str, context: int) -> None:
    if not all(re.fullmatch(r"[wpc]{1,3}-?", name) for name in classifiers_in(setup)):
        raise UsageError(f"{setup!r} is no set-up; those of the paper are {', '.join(ROWS)}")
    if not 0 <= context <= MAX_CONTEXT:
        raise UsageError(f"a context must be from 0 to {MAX_CONTEXT}, not {context}")


def _members(setup: str) -> list[str]:
    names = dict(zip(map(str, range(1, len(ROWS) + 1)), ROWS, strict=True))
    return [names.get(member, member) for member in setup.split("+")]


def classifiers_in(setup: str) -> list[str]:
    if "+" not in setup:
        return [setup]
    return sorted({name for member in _members(setup) for name in classifiers_in(member)})


def vote(setup: str, marks_by: Callable[[str], Mask]) -> Mask:
    """The marks of one classifier, or of the majority of a vote's members."""
    if "+" not in setup:
        return marks_by(setup)
    ballots = [vote(member, marks_by) for member in _members(setup)]
    return np.greater(2 * np.sum(ballots, axis=0), len(ballots))


class Windows:
    """A batch's instances for any classifier, sharing the work among them."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self._units = cache(lambda compressed: Units.of(batch, compressed=compressed))

    def units(self, name: str) -> Units:
        return self._units(name.endswith("-"))

    def features(self, name: str, context: int, starts: Mask | None = None) -> Features:
        """With `starts`, the window also shows where clauses start (the paper's footnote 2)."""
        units, kinds = self.units(name), name.rstrip("-")
        if starts is not None:
            marks = Symbols(starts[units.edge_tokens("starts")].astype(np.int64), ["X", "S"])
            units, kinds = replace(units, columns={**units.columns, "s": marks}), kinds + "s"
        return units.window(kinds, context)

    def classes(self, name: str, task: str) -> Ints:
        marks = marks_of(clause_spans(self.batch), len(self.batch.words))[TASKS.index(task)]
        return marks[self.units(name).edge_tokens(task)].astype(np.int64)


@dataclass(frozen=True)
class Classifier:
    coding: Coding
    memory: Memory

    @classmethod
    def fit(cls, features: Features, classes: Ints, settings: MemorySettings) -> "Classifier":
        coding = Coding.of(features)
        return cls(coding, Memory.build(coding.encode(features), classes, 2, settings.weighting))

    def predict(self, features: Features, settings: MemorySettings) -> Mask:
        rows = self.coding.encode(features)
        return self.memory.predict(rows, settings.k, settings.ties).astype(np.bool_)


def _groups(settings: MemorySettings) -> list[str]:
    return [f"{task}.{name}" for task in TASKS for name in classifiers_in(settings.setup(task)[0])]


def _fit(group: str, training: Training) -> Parts:
    task, name = group.split(".")
    windows = Windows(training.corpus)
    features = windows.features(name, training.settings.setup(task)[1])
    classifier = Classifier.fit(features, windows.classes(name, task), training.settings)
    return {f"{group}.json": classifier.coding.values, f"{group}.npz": asdict(classifier.memory)}


class MemoryTagger:
    def __init__(self, model: Model) -> None:
        self.settings = MemorySettings(**model.settings)
        self.classifiers: Mapping[str, Classifier] = {
            group: Classifier(Coding(model.json(group)), Memory(**model.arrays(group)))
            for group in _groups(self.settings)
        }

    def __call__(self, batch: Batch) -> Batch:
        windows = Windows(batch)
        starts, ends = (self.mark(task, windows) for task in TASKS)
        # Clauses left open reach to the end, so an endless sentence would nest them ever deeper.
        clauses, cut = pair_boundaries(starts, ends, segment_offsets(batch)), too_long(batch)
        return replace(batch, clauses=clauses, clause_starts=starts, clause_ends=ends, cut=cut)

    def mark(self, task: str, windows: Windows) -> Mask:
        setup, context = self.settings.setup(task)

        def marks_by(name: str) -> Mask:
            features = windows.features(name, context)
            of_units = self.classifiers[f"{task}.{name}"].predict(features, self.settings)
            return windows.units(name).marks(task, of_units)

        return vote(setup, marks_by)


def _explain(model: Model, batch: Batch | None) -> Iterator[str]:
    """The neighbours behind each decision on each token."""
    if batch is None:
        raise UsageError("a memory-based model explains its decisions on some input; give a PATH")
    tagger, windows, words = MemoryTagger(model), Windows(batch), batch.words.to_list()
    for group, classifier in tagger.classifiers.items():
        task, name = group.split(".")
        features = windows.features(name, tagger.settings.setup(task)[1])
        marked = classifier.predict(features, tagger.settings)
        values, memory = list(classifier.coding.values.values()), classifier.memory
        yield f"{task} by {name} ({' '.join(features)})"
        tokens = windows.units(name).edge_tokens(task)
        for token, query, mark in zip(
            tokens, classifier.coding.encode(features), marked, strict=True
        ):
            rows, distances = memory.neighbours(query, tagger.settings.k)
            against, in_favour = memory.counts[rows].sum(axis=0)
            verdict = "yes" if mark else "no"
            yield f"  {words[token]}: {verdict} ({in_favour} for, {against} against)"
            for row, distance in zip(rows[:_LISTED_NEIGHBOURS], distances, strict=False):
                instance = " ".join(map(lambda v, code: v[code], values, memory.rows[row]))
                against, in_favour = memory.counts[row]
                yield f"      at {distance:.2f}, {in_favour} for, {against} against: {instance}"


LEARNER = Learner(
    "clauses",
    "memory",
    MemorySettings(),
    _fit,
    MemoryTagger,
    groups=_groups,
    needs=("pos", "chunks"),
    explain=_explain,
)
