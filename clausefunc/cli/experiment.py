"""clausefunc experiment"""

from typing import Annotated

from typer import Argument, Option

from clausefunc.cli import options as o
from clausefunc.cli.printing import print_scores
from clausefunc.cli.starter import starter_folder
from clausefunc.reading.limits import MAX_REJECTED_SHARE


def experiment(
    file: Annotated[
        str,
        Argument(metavar="CONF", help="A TOML file, or the name of one in the package's conf/."),
    ],
    data: Annotated[str, Option(metavar="DIR", help="The folder that holds the corpora.")],
    warehouse: o.Warehouse,
    encoding: o.Encoding = "utf-8",
    max_rejects: o.MaxRejects = MAX_REJECTED_SHARE,
    conf: o.Conf = None,
    verbose: o.Verbose = False,
) -> None:
    """Run a grid of folds and set-ups on Spark. If interrupted, it goes on where it stopped.

    \b
    clausefunc experiment clause-tables --data corpora --warehouse results
    clausefunc experiment conf/function-tables.toml --data corpora --warehouse results
    """
    from clausefunc.experiments.conf import load_experiment
    from clausefunc.spark.session import storage_of
    from clausefunc.spark.training.experiments import run_experiment

    packaged = {path.stem: str(path) for path in starter_folder("conf").glob("*.toml")}
    options = o.read_options(None, encoding)
    with o.session(conf, verbose) as spark:
        loaded = load_experiment(packaged.get(file, file), data, storage_of(spark))
        scores = run_experiment(spark, loaded, warehouse, options, max_rejects)
    titles = [grid.title for grid in loaded.grids]
    print_scores(sorted(scores, key=lambda score: titles.index(score["grid"])))
