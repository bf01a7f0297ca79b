"""Fitting a learner. Its groups are independent, so Spark can run them side by side."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from clausefunc.errors import ClausefuncError
from clausefunc.learners.journal import Journal
from clausefunc.models import Model, Parts
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.clause_spans import clause_spans
from clausefunc.syntax.selection import concat
from clausefunc.taggers.learner import Learner, Need, Training
from clausefunc.taggers.pipeline import Pipeline

MAIN, SUPPLEMENT, UNLABELLED = "main", "supplement", "without labels"
Splits = Mapping[str, Batch]
FitGroup = Callable[[str, Splits], Parts]
# Calls the function on each group, wherever the data is.
Distribute = Callable[[Sequence[str], FitGroup], Iterable[Parts]]


def in_turn(splits: Splits) -> Distribute:
    return lambda groups, fit_group: (fit_group(group, splits) for group in groups)


def fit(
    learner: Learner,
    settings: Any,
    distribute: Distribute,
    journal: Journal,
    start_from: Model | None = None,
) -> Model:
    def fit_group(group: str, splits: Splits) -> Parts:
        corpus = concat([splits[name] for name in (MAIN, SUPPLEMENT) if name in splits])
        supplementary = np.arange(len(corpus)) >= len(splits.get(MAIN, ()))
        text, its_journal = splits.get(UNLABELLED), journal.part(group)
        return learner.fit(
            group, Training(corpus, supplementary, settings, its_journal, start_from, text)
        )

    parts: Parts = {}
    for of_group in distribute(learner.groups(settings), fit_group):
        parts |= of_group
    return Model.of(learner.layer, learner.name, asdict(settings), parts)


def for_learning(batch: Batch, layer: str, needs: Sequence[Need]) -> Batch:
    """Checks that the batch has the layer. The bundled model supplies the `needs` that it lacks."""
    if layer == "clauses":
        if batch.forest is None and batch.clauses is None:
            wanted = "clause brackets (CoNLL-2001 part 3) or trees"
            raise ClausefuncError(f"there is nothing to learn here: clauses models need {wanted}")
        batch = replace(batch, clauses=clause_spans(batch))
    elif layer != "sentences" and batch.forest is None:
        raise ClausefuncError(f"there is nothing to learn here: {layer} models need trees")
    return replace(Pipeline().supply(batch, needs), tree_source=None)
