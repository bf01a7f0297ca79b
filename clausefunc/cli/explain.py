"""clausefunc explain"""

from typing import Annotated

from typer import Argument

from clausefunc.cli import options as o
from clausefunc.cli.tally import Tally
from clausefunc.errors import UsageError


def explain(
    model: Annotated[str, Argument(metavar="MODEL", help="A tree or memory-based model.")],
    paths: o.OptionalPaths = None,
    format: o.Format = None,
    encoding: o.Encoding = "utf-8",
) -> None:
    """Print decision trees as rules, or the neighbours behind memory-based decisions.

    \b
    clausefunc explain function-model
    echo "We left when it rained." | clausefunc explain clause-model -
    """
    from clausefunc.models import Model
    from clausefunc.storage import Storage, normalise
    from clausefunc.taggers.pipeline import Pipeline
    from clausefunc.taggers.registry import find_learner

    storage, tally, batch = Storage(), Tally(), None
    loaded = Model.load(normalise(model), storage)
    learner = find_learner(loaded.layer, loaded.learner)
    if learner.explain is None:
        raise UsageError(f"a {learner.name} model cannot explain itself")
    if paths:
        given = tally.read_whole(paths, o.read_options(format, encoding), storage)
        batch = Pipeline().supply(given, learner.needs)
    for line in learner.explain(loaded, batch):
        print(line)
    tally.exit()
