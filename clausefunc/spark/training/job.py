"""Training a model: one grouped pandas UDF for each category, classifier or network."""

import pickle
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from logging import getLogger
from typing import Any

import numpy as np
from pyspark.sql import SparkSession

from clausefunc.errors import ClausefuncError, UsageError
from clausefunc.keys import key_of
from clausefunc.learners.checkpoints import Checkpoints
from clausefunc.models import Model, Parts, bundled
from clausefunc.reading.blocks import ReadOptions
from clausefunc.reading.limits import MAX_REJECTED_SHARE
from clausefunc.reading.paths import find_files
from clausefunc.settings import override
from clausefunc.spark.progress import showing
from clausefunc.spark.session import storage_of
from clausefunc.spark.training.corpora import UNLABELLED, Splits, read_corpus
from clausefunc.storage import Storage, normalise
from clausefunc.syntax.selection import concat
from clausefunc.taggers.learner import Learner, Training
from clausefunc.taggers.registry import check_trainable, find_learner

_log = getLogger(__name__)


@dataclass(frozen=True)
class Request:
    layer: str
    paths: Sequence[str]
    out: str
    learner: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    supplement: Sequence[str] = ()
    start_from: str | None = None
    text: Sequence[str] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    overwrite: bool = False
    max_rejects: float = MAX_REJECTED_SHARE

    def resolve(self) -> tuple[Learner, Any]:
        """The learner and its settings. This needs no Spark, so mistakes show at once."""
        learner = find_learner(self.layer, self.learner)
        check_trainable(learner)
        if self.start_from and not learner.can_continue:
            raise UsageError(
                f"the {learner.name} learner for {self.layer} cannot go on from a model"
            )
        if self.text and not learner.learns_from_text:
            raise UsageError(f"the {learner.name} learner for {self.layer} cannot use --text")
        return learner, override(learner.defaults, self.settings, "--set")


def train(spark: SparkSession, request: Request) -> Model:
    storage, out = storage_of(spark), normalise(request.out)
    learner, settings = request.resolve()
    if storage.info(out).is_file or (storage.children(out) and not request.overwrite):
        raise UsageError(f"{out} exists; choose another --out, or add --overwrite")
    start_from = _earlier_model(request, storage)
    paths = {"main": request.paths, "supplement": request.supplement, UNLABELLED: request.text}
    splits = {name: find_files(paths[name], storage) for name in paths}
    corpus = read_corpus(
        spark, splits, request.options, learner.layer, learner.needs, request.max_rejects
    )
    checkpoints = Checkpoints(f"{out}.checkpoints", storage)
    key = key_of(
        learner.layer, settings, corpus.digest, corpus.splits, start_from and start_from.id
    )

    def fit(group: str, data: Splits) -> Iterator[bytes]:
        if request.text and UNLABELLED not in data:
            raise ClausefuncError("--text holds no sentence")
        batch = concat([data[name] for name in data if name != UNLABELLED])
        supplementary = np.arange(len(batch)) >= len(data.get("main", ()))
        journal = checkpoints.journal(key).part(group)
        training = Training(
            batch, supplementary, settings, journal, start_from, data.get(UNLABELLED)
        )
        yield pickle.dumps(learner.fit(group, training))

    with showing(spark, f"training on {corpus.sentences:,} sentences", checkpoints.progress):
        results = corpus.run_jobs(learner.groups(settings), fit).collect()
    parts: Parts = {
        name: part for row in results for name, part in pickle.loads(row.result).items()
    }
    model = Model.of(learner.layer, learner.name, asdict(settings), parts)
    model.save(out, storage)
    checkpoints.clear()
    _log.info("saved %s in %s", model.id, out)
    return model


def _earlier_model(request: Request, storage: Storage) -> Model | None:
    if request.start_from is None:
        return None
    if request.start_from == "bundled":
        model = bundled("parser")
    else:
        model = Model.load(normalise(request.start_from), storage)
    if model.layer != request.layer or not find_learner(model.layer, model.learner).can_continue:
        raise UsageError(f"--from must be a network for {request.layer}, and this is {model.id}")
    return model
