"""A request to train: from files to a saved model, whoever reads and distributes the data."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from logging import getLogger
from typing import Any, NamedTuple

from clausefunc.errors import ClausefuncError, UsageError
from clausefunc.keys import key_of
from clausefunc.learners.checkpoints import Checkpoints
from clausefunc.models import Model, Parts, bundled, find_model
from clausefunc.reading.blocks import ReadOptions
from clausefunc.reading.limits import MAX_REJECTED_SHARE
from clausefunc.reading.paths import File, find_files
from clausefunc.settings import override
from clausefunc.storage import Storage, normalise
from clausefunc.taggers.fitting import (
    MAIN,
    SUPPLEMENT,
    UNLABELLED,
    Distribute,
    FitGroup,
    Splits,
    fit,
)
from clausefunc.taggers.learner import Learner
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


class Data(NamedTuple):
    """The corpus of a request, once it is read."""

    digest: object  # changes with the content, so that old checkpoints are not used
    distribute: Distribute


Read = Callable[[Mapping[str, Sequence[File]], Learner, Checkpoints], Data]


def train(request: Request, storage: Storage, read: Read) -> Model:
    out, (learner, settings) = normalise(request.out), request.resolve()
    if storage.info(out).is_file or (storage.children(out) and not request.overwrite):
        raise UsageError(f"{out} exists; choose another --out, or add --overwrite")
    start_from = _earlier_model(request, storage)
    checkpoints = Checkpoints(f"{out}.checkpoints", storage)
    paths = {MAIN: request.paths, SUPPLEMENT: request.supplement, UNLABELLED: request.text}
    data = read({split: find_files(paths[split], storage) for split in paths}, learner, checkpoints)

    def distribute(groups: Sequence[str], fit_group: FitGroup) -> Iterable[Parts]:
        def checked(group: str, splits: Splits) -> Parts:
            if request.text and UNLABELLED not in splits:
                raise ClausefuncError("--text holds no sentence")
            return fit_group(group, splits)

        return data.distribute(groups, checked)

    key = key_of(learner.layer, settings, data.digest, start_from and start_from.id)
    model = fit(learner, settings, distribute, checkpoints.journal(key), start_from)
    model.save(out, storage)
    checkpoints.clear()
    _log.info("saved %s in %s", model.id, out)
    return model


def _earlier_model(request: Request, storage: Storage) -> Model | None:
    if request.start_from is None:
        return None
    is_bundled = request.start_from == "bundled"
    layer = "sentences" if request.layer == "sentences" else "parser"
    model = bundled(layer) if is_bundled else find_model(request.start_from, storage)
    if model.layer != request.layer or not find_learner(model.layer, model.learner).can_continue:
        raise UsageError(f"--from must be a network for {request.layer}, and this is {model.id}")
    return model
