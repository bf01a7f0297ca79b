"""clausefunc train"""

from dataclasses import asdict
from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from clausefunc.cli import options as o
from clausefunc.cli.printing import print_scores
from clausefunc.cli.tally import Tally
from clausefunc.reading.limits import MAX_REJECTED_SHARE


class Layer(StrEnum):
    CLAUSES = "clauses"
    FUNCTIONS = "functions"
    PARSER = "parser"
    SENTENCES = "sentences"


def train(
    layer: Annotated[Layer, Argument(help="What the model is to predict.")],
    paths: o.Paths,
    out: Annotated[str, Option(metavar="DIR", help="Where to save the model.")],
    learner: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="network (the default), accurate (parser), memory (clauses) or tree (functions).",
        ),
    ] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting of the learner.")
    ] = None,
    dev: Annotated[
        list[str] | None, Option(metavar="PATH", help="Held-out data to score the model on.")
    ] = None,
    supplement: Annotated[
        list[str] | None, Option(metavar="PATH", help="More data, whose conventions count less.")
    ] = None,
    text: Annotated[
        list[str] | None, Option(metavar="PATH", help="Plain text, which a teacher labels. Slow.")
    ] = None,
    start_from: Annotated[
        str | None, Option("--from", metavar="DIR", help='A network to go on from, or "bundled".')
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the model in --out.")] = False,
    warehouse: o.OptionalWarehouse = None,
    format: o.Format = None,
    encoding: o.Encoding = "utf-8",
    max_rejects: o.MaxRejects = MAX_REJECTED_SHARE,
    conf: o.Conf = None,
    verbose: o.Verbose = False,
) -> None:
    """Train a model on Spark. A network that was interrupted goes on from its last epoch.

    \b
    clausefunc train clauses train3 --learner memory --out clause-model --dev testa3
    clausefunc train functions treebank/ --learner tree --out function-model
    clausefunc train parser my-trees/ --from bundled --set epochs=5 --out my-parser
    clausefunc train sentences one-sentence-a-line.txt --out my-splitter
    """
    from clausefunc.scoring.evaluation import evaluate, score_rows
    from clausefunc.spark.session import storage_of
    from clausefunc.spark.store.runs import recorded
    from clausefunc.spark.store.warehouse import Warehouse
    from clausefunc.spark.training import job
    from clausefunc.spark.training.scores import record_evaluation
    from clausefunc.taggers.pipeline import Pipeline
    from clausefunc.taggers.training import Request

    request = Request(
        layer=layer.value,
        paths=paths,
        out=out,
        learner=learner,
        settings=o.pairs(settings, "--set"),
        supplement=supplement or (),
        start_from=start_from,
        text=text or (),
        options=o.read_options(format, encoding, sentence_per_line=layer == Layer.SENTENCES),
        overwrite=overwrite,
        max_rejects=max_rejects,
    )
    request.resolve()
    with o.session(conf, verbose) as spark:
        scored_on = dev or (paths if warehouse else None)
        gold = scored_on and Tally().read_whole(scored_on, request.options, storage_of(spark))
        model = job.train(spark, request)
        if not gold:
            return
        results = list(evaluate(Pipeline({model.layer: model}), gold))
        labels = {"grid": model.id, "split": "dev" if dev else "train"}
        print_scores(score_rows(results, labels))
        if warehouse:
            opened = Warehouse(spark, warehouse)
            with recorded(opened, "train", asdict(request)) as run:
                record_evaluation(opened, run, [model], gold, results, labels)
