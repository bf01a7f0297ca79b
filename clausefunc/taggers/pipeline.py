"""The models of all layers at work on a batch. Every interface tags through this."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import cast

import numpy as np
import pyarrow as pa

from clausefunc.arrays import Ints
from clausefunc.errors import UsageError
from clausefunc.models import Model, bundled
from clausefunc.reading.blocks import Parsed, ReadOptions
from clausefunc.results.rows import document_rows
from clausefunc.storage import Storage, normalise
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.chunks import chunks_from_trees
from clausefunc.syntax.labels import CATEGORIES, bits_of
from clausefunc.taggers.functions.network import NodeTagger
from clausefunc.taggers.learner import Need, Tagger
from clausefunc.taggers.registry import find_learner
from clausefunc.taggers.spans.network import Parser

BUNDLED_LAYERS = ("parser", "functions")
_LOADED_AT_MOST = 6
_loaded: dict[str, Tagger] = {}  # by model id, so that a reused Spark worker loads a model once
_loading = Lock()


def tagger_of(model: Model) -> Tagger:
    with _loading:
        if model.id not in _loaded:
            if len(_loaded) == _LOADED_AT_MOST:
                del _loaded[next(iter(_loaded))]
            _loaded[model.id] = find_learner(model.layer, model.learner).load(model)
        return _loaded[model.id]


@dataclass(frozen=True)
class Pipeline:
    """`chosen` has the user's models by layer. The bundled ones supply the rest."""

    chosen: Mapping[str, Model] = field(default_factory=dict)
    keep_tags: bool = False
    defaults: Mapping[str, Model] = field(default_factory=dict)  # in place of today's bundled ones

    @classmethod
    def load(
        cls, folders: Iterable[str], storage: Storage, *, keep_tags: bool = False
    ) -> "Pipeline":
        chosen: dict[str, Model] = {}
        for folder in folders:
            model = Model.load(normalise(folder), storage)
            find_learner(model.layer, model.learner)
            if chosen.setdefault(model.layer, model) is not model:
                raise UsageError(f"two models supply the {model.layer} layer; choose one")
        return cls(chosen, keep_tags)

    def model(self, layer: str) -> Model:
        return self.chosen.get(layer) or self._default(layer)

    def _default(self, layer: str) -> Model:
        return self.defaults.get(layer) or bundled(layer)

    @property
    def models(self) -> list[Model]:
        """The chosen models and the defaults."""
        both = [*map(self._default, BUNDLED_LAYERS), *self.chosen.values()]
        return list({model.id: model for model in both}.values())

    def model_id(self, *, trees_given: bool) -> str:
        """The models that decide a sentence's trees, tags and clauses."""
        if not trees_given:
            models = [self.model("parser")]
        else:
            models = [] if "functions" in self.chosen else [*map(self._default, BUNDLED_LAYERS)]
        models += [self.chosen[layer] for layer in ("functions", "clauses") if layer in self.chosen]
        return "+".join(model.id for model in models)

    def tag(self, batch: Batch, *, trees: bool = True) -> Batch:
        """Without `trees`, the result may have only POS tags, chunks and clause brackets."""
        given = batch.forest
        batch = replace(batch, clauses=None, clause_starts=None, clause_ends=None)
        finds_clauses = "clauses" in self.chosen
        is_complete = not (batch.pos.among([""]) | batch.chunks.among([""])).any()
        if trees or not (finds_clauses and is_complete):
            batch = self.supply(batch, ["pos"]) if given is not None else self._run("parser", batch)
            if "functions" in self.chosen:
                batch = self._run("functions", batch)
            elif given is not None:
                batch = self._tag_given_trees(batch)
        if given is not None:
            batch = _beside_given_tags(batch, given.tags, self.keep_tags)
        if finds_clauses:
            model = self.chosen["clauses"]
            needs = find_learner(model.layer, model.learner).needs
            batch = self._run("clauses", self.supply(batch, needs))
        return batch if trees else self.supply(batch, ["chunks"])

    def reading(self, options: ReadOptions) -> ReadOptions:
        """The options with this pipeline's sentence splitter, which works while text is read."""
        return replace(
            options, splitter=self.chosen.get("sentences") or self.defaults.get("sentences")
        )

    def rows(
        self, parsed: Parsed, run_id: str | None = None, keep_columns: Sequence[str] = ()
    ) -> pa.RecordBatch:
        model_id = self.model_id(trees_given=parsed.batch.forest is not None)
        return document_rows(parsed, self.tag(parsed.batch), model_id, run_id, keep_columns)

    def supply(self, batch: Batch, needs: Collection[Need]) -> Batch:
        """Predict the POS tags and chunks that are needed and missing."""
        no_chunks = batch.chunks.among([""])
        lacks_chunks = "chunks" in needs and no_chunks.any()
        with_trees = batch
        if (needs and batch.pos.among([""]).any()) or (lacks_chunks and batch.forest is None):
            parsed = self._run("parser", batch)
            batch = replace(batch, pos=parsed.pos)
            with_trees = parsed if batch.forest is None else batch
        if lacks_chunks:
            return replace(
                batch, chunks=batch.chunks.replace(no_chunks, chunks_from_trees(with_trees))
            )
        return batch

    def _tag_given_trees(self, batch: Batch) -> Batch:
        """The two bundled networks err in different ways, so they decide together."""
        nodes, parser = (tagger_of(self._default(layer)) for layer in ("functions", "parser"))
        return cast(NodeTagger, nodes)(batch, cast(Parser, parser))

    def _run(self, layer: str, batch: Batch) -> Batch:
        return tagger_of(self.model(layer))(batch)


def _beside_given_tags(batch: Batch, given: Ints, keep: bool) -> Batch:
    tags = batch.trees.tags
    for bits in map(bits_of, CATEGORIES.values() if keep else ()):
        tags = np.where(given & bits, tags & ~bits | given & bits, tags)
    return replace(batch, forest=replace(batch.trees, tags=tags), given_tags=given)
