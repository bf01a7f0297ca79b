"""All learners. For each layer, the default comes first."""

from importlib.util import find_spec

from clausefunc.errors import ClausefuncError, UsageError
from clausefunc.models import Model
from clausefunc.taggers.functions import network as function_network
from clausefunc.taggers.learner import Learner
from clausefunc.taggers.papers import memory_clauses, tree_functions
from clausefunc.taggers.sentences import training as splitter
from clausefunc.taggers.spans import accurate, small

LEARNERS = (
    small.PARSER,
    accurate.LEARNER,
    small.CLAUSES,
    memory_clauses.LEARNER,
    function_network.LEARNER,
    tree_functions.LEARNER,
    splitter.LEARNER,
)
_TRAIN_EXTRA = ("torch", "onnx")


def learners_for(layer: str) -> list[Learner]:
    return [learner for learner in LEARNERS if learner.layer == layer]


def find_learner(layer: str, name: str | None = None) -> Learner:
    for learner in learners_for(layer):
        if name in (None, learner.name):
            return learner
    known = ", ".join(f"{learner.layer}/{learner.name}" for learner in LEARNERS)
    raise UsageError(f"there is no learner {name!r} for {layer!r}; this release has {known}")


def learner_of(model: Model) -> Learner:
    return find_learner(model.layer, model.learner)


def check_trainable(learner: Learner) -> None:
    if learner.needs_torch and not all(map(find_spec, _TRAIN_EXTRA)):
        others = [other.name for other in learners_for(learner.layer) if not other.needs_torch]
        raise ClausefuncError(
            f"the {learner.name} learner needs the train extra: pip install '.[train]' in the "
            "checkout" + "".join(f", or use --learner {name}" for name in others)
        )
