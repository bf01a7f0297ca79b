"""clausefunc evaluate"""

import json
from typing import Annotated

from typer import Argument, Option

from clausefunc.cli import options as o
from clausefunc.cli.printing import print_scores
from clausefunc.cli.start_up import skip_slow_imports
from clausefunc.cli.tally import Tally
from clausefunc.errors import ClausefuncError, UsageError

_GOLD = "CoNLL-2001 files or trees; for a splitter, also text with one sentence a line."


def evaluate(
    gold: Annotated[list[str], Argument(metavar="GOLD", help=_GOLD)],
    model: o.Models = None,
    predicted: Annotated[
        list[str] | None, Option(metavar="PATH", help="Columns or trees to score, not a model.")
    ] = None,
    per_tag: Annotated[bool, Option("--per-tag", help="Also score each tag by itself.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print a JSON list of scores.")] = False,
    warehouse: o.OptionalWarehouse = None,
    format: o.Format = None,
    encoding: o.Encoding = "utf-8",
    conf: o.Conf = None,
    verbose: o.Verbose = False,
) -> None:
    """Score a model, or a file of predictions, against gold annotation.

    \b
    clausefunc evaluate testb3 --model clause-model
    clausefunc evaluate gold.mrg --predicted tagged.mrg --per-tag
    """
    if model and predicted:
        raise UsageError("give --model or --predicted, not both")
    if not warehouse:
        skip_slow_imports()
    from clausefunc.scoring import evaluation
    from clausefunc.storage import Storage
    from clausefunc.taggers.pipeline import Pipeline

    options, tally = o.read_options(format, encoding, sentence_per_line=True), Tally()
    storage = Storage.for_spark(o.pairs(conf, "--conf"))
    wanted = tally.read_whole(gold, options, storage)
    pipeline = Pipeline.load(model or (), storage)
    if predicted:
        found = tally.read_whole(predicted, options, storage)
        evaluation.check_same_tokens(wanted, found)
        models, results = [], list(evaluation.compare(wanted, found, "predicted"))
    else:
        models = list(pipeline.chosen.values()) or [*map(pipeline.model, evaluation.BY_DEFAULT)]
        results = list(evaluation.evaluate(pipeline, wanted))
    if not results:
        raise ClausefuncError("nothing to score: both sides need clauses, starts, ends or trees")
    labels = {"grid": " ".join(gold), "split": "test"}
    if as_json:
        print(json.dumps(evaluation.score_rows(results, {}, per_tag=per_tag), indent=1))
    else:
        print_scores(evaluation.score_rows(results, {"grid": labels["grid"]}, per_tag=per_tag))
    if warehouse:
        from clausefunc.spark.store.runs import recorded
        from clausefunc.spark.store.warehouse import Warehouse
        from clausefunc.spark.training.scores import record_evaluation

        with o.session(conf, verbose) as spark:
            opened = Warehouse(spark, warehouse)
            with recorded(opened, "evaluate", {"gold": gold, "predicted": predicted}) as run:
                record_evaluation(opened, run, models, wanted, results, labels)
    tally.exit()
