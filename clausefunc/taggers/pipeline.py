"""The models of all layers at work on a batch. Every interface tags through this."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from clausefunc.arrays import Ints
from clausefunc.errors import UsageError
from clausefunc.models import Model, bundled, find_model
from clausefunc.reading.blocks import Parsed, ReadOptions
from clausefunc.results.rows import ALL_COLUMNS, document_rows
from clausefunc.storage import Storage
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.labels import CATEGORIES, bits_of
from clausefunc.taggers.learner import Need
from clausefunc.taggers.planning import Annotation, Step, plan
from clausefunc.taggers.registry import learner_of
from clausefunc.taggers.steps import steps_for

BUNDLED_LAYERS = ("parser", "functions", "sentences")
_WITH_TREES: tuple[Annotation, ...] = ("trees", "pos", "tags", "clauses")
_AS_COLUMNS: tuple[Annotation, ...] = ("pos", "clauses", "chunks")


@dataclass(frozen=True)
class Pipeline:
    """`chosen` has the user's models by layer. The bundled ones supply the rest."""

    chosen: Mapping[str, Model] = field(default_factory=dict)
    keep_tags: bool = False
    defaults: Mapping[str, Model] = field(default_factory=dict)  # in place of today's bundled ones

    @classmethod
    def load(cls, names: Iterable[str], storage: Storage, *, keep_tags: bool = False) -> "Pipeline":
        """Each name is a model's folder, or "accurate"."""
        chosen: dict[str, Model] = {}
        for name in names:
            model = find_model(name, storage)
            learner_of(model)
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
        planned = plan(self._steps, ("trees", "pos") if trees_given else (), _WITH_TREES)
        return "+".join(model_id for step in planned for model_id in step.model_ids())

    def tag(self, batch: Batch, *, trees: bool = True) -> Batch:
        """Without `trees`, the result may have only POS tags, chunks and clause brackets."""
        given = batch.forest
        batch = replace(batch, clauses=None, clause_starts=None, clause_ends=None)
        for step in plan(self._steps, _annotations(batch), _WITH_TREES if trees else _AS_COLUMNS):
            batch = step.run(batch)
            if given is not None and "tags" in step.gives:
                batch = _beside_given_tags(batch, given.tags, self.keep_tags)
        return batch

    def reading(self, options: ReadOptions) -> ReadOptions:
        """The options with this pipeline's sentence splitter, which works while text is read."""
        return replace(
            options, splitter=self.chosen.get("sentences") or self.defaults.get("sentences")
        )

    def rows(
        self,
        parsed: Parsed,
        run_id: str | None = None,
        keep_columns: Sequence[str] = (),
        columns: Collection[str] = ALL_COLUMNS,
    ) -> pa.RecordBatch:
        model_id = self.model_id(trees_given=parsed.batch.forest is not None)
        return document_rows(
            parsed, self.tag(parsed.batch), model_id, run_id, keep_columns, columns
        )

    def supply(self, batch: Batch, needs: Collection[Need]) -> Batch:
        """Predicts the POS tags and chunks that are needed and missing, and nothing else."""
        supplied = batch
        for step in plan(self._steps, _annotations(batch), needs):
            supplied = step.run(supplied)
        return replace(batch, pos=supplied.pos, chunks=supplied.chunks)

    @property
    def _steps(self) -> list[Step]:
        return steps_for(self.chosen, self._default)


def _annotations(batch: Batch) -> list[Annotation]:
    """Those that are kept when given. Function tags and clauses are always predicted."""
    is_whole: dict[Annotation, bool] = {
        "pos": not batch.pos.among([""]).any(),
        "chunks": not batch.chunks.among([""]).any(),
        "trees": batch.forest is not None,
    }
    return [annotation for annotation in is_whole if is_whole[annotation]]


def _beside_given_tags(batch: Batch, given: Ints, keep: bool) -> Batch:
    tags = batch.trees.tags
    for bits in map(bits_of, CATEGORIES.values() if keep else ()):
        tags = np.where(given & bits, tags & ~bits | given & bits, tags)
    return replace(batch, forest=replace(batch.trees, tags=tags), given_tags=given)
