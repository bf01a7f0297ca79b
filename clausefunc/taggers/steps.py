"""The steps that a pipeline can take, in the order in which it prefers them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from threading import Lock
from typing import cast

import numpy as np

from clausefunc.models import Model
from clausefunc.syntax.batch import Batch, Forest
from clausefunc.syntax.chunks import chunks_from_trees
from clausefunc.taggers.emoji import parse_around_emoji
from clausefunc.taggers.functions.network import NodeTagger
from clausefunc.taggers.learner import Tagger
from clausefunc.taggers.planning import Step
from clausefunc.taggers.registry import learner_of
from clausefunc.taggers.spans.tagging import Parser

_LOADED_AT_MOST = 6
_loaded: dict[str, Tagger] = {}  # by model id, so that a reused Spark worker loads a model once
_loading = Lock()


def tagger_of(model: Model) -> Tagger:
    with _loading:
        if model.id not in _loaded:
            if len(_loaded) == _LOADED_AT_MOST:
                del _loaded[next(iter(_loaded))]
            _loaded[model.id] = learner_of(model).load(model)
        return _loaded[model.id]


def steps_for(chosen: Mapping[str, Model], default: Callable[[str], Model]) -> list[Step]:
    """`chosen` has the user's models by layer; `default` gives the others, when they are needed."""

    def parser() -> Model:
        return chosen.get("parser") or default("parser")

    def parse(batch: Batch) -> Batch:
        return parse_around_emoji(tagger_of(parser()), batch)

    def voters() -> tuple[Model, Model]:
        # Another parser may have learned other conventions than the default function network.
        votes = learner_of(parser()).weighs_given_tags
        return parser() if votes else default("parser"), default("functions")

    def vote_on_tags(batch: Batch) -> Batch:
        """The two networks err in different ways, so they decide together."""
        span_network, node_network = map(tagger_of, voters())
        return cast(NodeTagger, node_network)(batch, cast(Parser, span_network))

    return [
        *(_step_of(chosen[layer]) for layer in _STEPS_OF_LAYERS if layer in chosen),
        Step(
            parse,
            gives=("trees", "tags", "pos"),
            overwrites=("trees",),
            model_ids=lambda: [parser().id],
        ),
        Step(lambda batch: replace(batch, pos=parse(batch).pos), gives=("pos",)),
        Step(
            vote_on_tags,
            gives=("tags",),
            needs=("trees", "pos"),
            model_ids=lambda: [model.id for model in voters()],
        ),
        Step(_fill_in_chunks, gives=("chunks",), needs=("trees", "pos")),
        # Without a model of their own, clauses are read from the trees as rows are built.
        Step(lambda batch: batch, gives=("clauses",), needs=("trees", "pos", "tags")),
    ]


def _step_of(model: Model) -> Step:
    needs = learner_of(model).needs
    step = Step(lambda batch: tagger_of(model)(batch), (), needs, model_ids=lambda: [model.id])
    return _STEPS_OF_LAYERS[model.layer](step)


def _function_tagging(step: Step) -> Step:
    def run(batch: Batch) -> Batch:
        tagged = step.run(batch)
        fuller = tagged.fuller_forest
        return replace(tagged, fuller_forest=fuller and _with_tags_of(tagged.trees, fuller))

    return replace(step, run=run, gives=("tags",), needs=("trees", "pos", *step.needs))


def _with_tags_of(forest: Forest, fuller: Forest) -> Forest:
    """`fuller` has the nodes of `forest` in their order, and others, over other spans."""
    width = fuller.end.max() + 1
    is_shared = np.isin(fuller.start * width + fuller.end, forest.start * width + forest.end)
    tags = fuller.tags.copy()
    tags[is_shared] = forest.tags
    return replace(fuller, tags=tags)


def _fill_in_chunks(batch: Batch) -> Batch:
    missing = batch.chunks.among([""])
    return replace(batch, chunks=batch.chunks.replace(missing, chunks_from_trees(batch)))


# What a chosen model's step gives, for each layer that takes over a part of the parser's work.
_STEPS_OF_LAYERS: dict[str, Callable[[Step], Step]] = {
    "functions": _function_tagging,
    "clauses": lambda step: replace(step, gives=("clauses",)),
}
