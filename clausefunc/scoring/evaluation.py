"""Every comparison that a gold batch and a predicted one allow."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np

from clausefunc.errors import ClausefuncError
from clausefunc.models import Model
from clausefunc.reading.text.splitter import splitter_of
from clausefunc.scoring.measures import Confusion, measure, measure_labels
from clausefunc.scoring.outcomes import Labelled, Outcomes, labelled, of_items, of_marks, of_spans
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch, Spans
from clausefunc.syntax.clause_spans import boundaries, clause_spans, marks_of
from clausefunc.syntax.labels import CATEGORIES, tag_of
from clausefunc.syntax.spelling import plain
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.taggers.registry import learner_of
from clausefunc.taggers.sentences.corpus import found_starts

ALL_CATEGORIES = "all"
BY_DEFAULT = ("parser", "functions")  # the bundled models that are scored


class Cell(NamedTuple):
    """What a score is a score of."""

    task: str  # starts, ends, clauses, brackets, functions or sentences
    setup: str
    context: int | None = None
    category: str | None = None


Results = Iterator[tuple[Cell, Outcomes]]


def evaluate(pipeline: Pipeline, gold: Batch) -> Results:
    """Scores the chosen models or, if there are none, the bundled ones."""
    layers = set(pipeline.chosen or BY_DEFAULT)
    if "sentences" in layers:
        yield (
            Cell("sentences", "run together"),
            _compare_sentences(gold, pipeline.model("sentences")),
        )
        layers.remove("sentences")
        if not layers:
            return
    if gold.forest is None:
        if layers == {"functions"}:
            raise ClausefuncError("function tags can be scored only against gold trees")
        yield from compare(gold, pipeline.tag(gold, trees=False), "given tokens")
        return
    if "clauses" in layers:
        yield from compare(gold, replace(pipeline.tag(gold), forest=None), "given chunks")
    if "parser" in layers:
        parser = Pipeline({"parser": pipeline.model("parser")})
        words = Batch.of_tokens(gold.words, gold.offsets, gold.text)
        yield from compare(gold, parser.tag(words), "given tokens")
    if "functions" in layers or learner_of(pipeline.model("parser")).weighs_given_tags:
        yield from compare_tags(gold, pipeline.tag(gold), "given trees")


def compare(gold: Batch, predicted: Batch, setup: str) -> Results:
    """A tree is read by the shared task's rules when the gold standard is that task's."""
    has_spans = predicted.clauses is not None or predicted.forest is not None
    spans = clause_spans(predicted, shared_task=gold.forest is None) if has_spans else None
    marks = predicted.clause_starts, predicted.clause_ends
    if spans is not None and all(column is None for column in marks):
        marks = marks_of(spans, len(predicted.words))
    if gold.forest is None and len(gold.words) == len(predicted.words):
        for task, wanted, found in zip(("starts", "ends"), boundaries(gold), marks, strict=True):
            if wanted is not None and found is not None:
                yield Cell(task, setup), of_marks(gold, wanted, found, task[0].upper())
    if spans is not None and (gold.clauses is not None or gold.forest is not None):
        yield Cell("clauses", setup), compare_clauses(gold, predicted, spans)
    if gold.forest is not None and predicted.forest is not None:
        yield Cell("brackets", setup), of_spans(_brackets(gold), _brackets(predicted))
        yield from compare_tags(gold, predicted, setup)


def compare_clauses(gold: Batch, predicted: Batch, spans: Spans) -> Outcomes:
    def clauses(batch: Batch, spans: Spans) -> list[Labelled]:
        return labelled(batch, spans.start, spans.end, Symbols(spans.start * 0, ["S"]))

    return of_spans(clauses(gold, clause_spans(gold)), clauses(predicted, spans))


def compare_tags(gold: Batch, predicted: Batch, setup: str) -> Results:
    """Node by node where the trees are the same, and otherwise by span."""
    wanted, found = gold.trees, predicted.trees
    are_same = np.array_equal([wanted.start, wanted.end], [found.start, found.end])
    for category in CATEGORIES:
        tags = tag_of(wanted.tags, category), tag_of(found.tags, category)
        if are_same:
            outcomes = of_items(gold, wanted.start, wanted.end, *tags)
        else:
            outcomes = of_spans(
                labelled(gold, wanted.start, wanted.end, tags[0]),
                labelled(predicted, found.start, found.end, tags[1]),
            )
        yield Cell("functions", setup, category=category), outcomes


def _compare_sentences(gold: Batch, splitter: Model) -> Outcomes:
    """By the tokens that start one."""
    wanted = np.diff(gold.sentence_of, prepend=-1) > 0
    return of_marks(gold, wanted, found_starts(splitter_of(splitter), gold), "S")


def _brackets(batch: Batch) -> list[Labelled]:
    return labelled(batch, batch.trees.start, batch.trees.end, batch.trees.label)


def confusions(results: Iterable[tuple[Cell, Outcomes]]) -> Mapping[Cell, Confusion]:
    """Counts by cell, with one more cell for all categories of function tags together."""
    counts: dict[Cell, Confusion] = defaultdict(Confusion)
    for cell, outcomes in results:
        for pooled in [cell._replace(category=ALL_CATEGORIES), cell] if cell.category else [cell]:
            counts[pooled].update(outcomes.confusion())
    return counts


def score_rows(
    results: Iterable[tuple[Cell, Outcomes]], labels: Mapping[str, str], *, per_tag: bool = False
) -> list[dict[str, Any]]:
    """The measures of each cell, each beside the `labels`."""
    rows = []
    for cell, confusion in confusions(results).items():
        place = {**labels, **cell._asdict()}
        rows.append({**place, **asdict(measure(confusion))})
        if per_tag and cell.category not in (None, ALL_CATEGORIES):
            of_tags = measure_labels(confusion)
            rows += [{**place, "tag": tag, **asdict(of_tags[tag])} for tag in of_tags]
    return rows


def check_same_tokens(gold: Batch, predicted: Batch) -> None:
    """Spellings such as ( and -LRB- count as the same. A failed parse has all its spans missed."""
    wanted, found = (batch.words.rename(plain).to_list() for batch in (gold, predicted))
    for index in range(min(len(gold), len(predicted))):
        expected = wanted[gold.offsets[index] : gold.offsets[index + 1]]
        met = found[predicted.offsets[index] : predicted.offsets[index + 1]]
        if met and met != expected:
            raise ClausefuncError(
                f"the tokens differ in sentence {index + 1}\n"
                f"  gold:      {' '.join(expected)[:300]}\n  predicted: {' '.join(met)[:300]}"
            )
    if len(gold) != len(predicted):
        raise ClausefuncError(
            f"gold has {len(gold)} sentences, and the predictions {len(predicted)}"
        )
