"""clausefunc evaluate"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from clausefunc.cli import options as o
from clausefunc.cli.printing import print_scores
from clausefunc.cli.start_up import skip_slow_imports
from clausefunc.cli.tally import Tally
from clausefunc.errors import ClausefuncError, UsageError

if TYPE_CHECKING:
    from clausefunc.corpus.blocks import ReadOptions
    from clausefunc.scoring.evaluation import Cell
    from clausefunc.scoring.outcomes import Outcomes
    from clausefunc.storage import Storage
    from clausefunc.syntax.batch import Batch


def evaluate(
    gold: Annotated[list[str], Argument(metavar="GOLD", help="CoNLL-2001 files or trees.")],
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

    options, tally = o.read_options(format, encoding), Tally()
    storage = Storage.for_spark(o.pairs(conf, "--conf"))
    wanted, pipeline = (
        read_whole(gold, options, storage, tally),
        Pipeline.load(model or (), storage),
    )
    if predicted:
        found = read_whole(predicted, options, storage, tally)
        evaluation.check_same_tokens(wanted, found)
        models, results = [], list(evaluation.compare(wanted, found, "predicted"))
    else:
        models = list(pipeline.chosen.values()) or pipeline.models
        results = list(evaluation.evaluate(pipeline, wanted))
    if not results:
        raise ClausefuncError("nothing to score: both sides need clauses, starts, ends or trees")
    labels = {"grid": " ".join(gold), "split": "test"}
    if as_json:
        print(json.dumps(as_scores(results, {}, per_tag=per_tag), indent=1))
    else:
        print_scores(as_scores(results, {"grid": labels["grid"]}, per_tag=per_tag))
    if warehouse:
        from clausefunc.spark.runs import recorded
        from clausefunc.spark.scores import record_evaluation
        from clausefunc.spark.warehouse import Warehouse

        with o.session(conf, verbose) as spark:
            opened = Warehouse(spark, warehouse)
            with recorded(opened, "evaluate", {"gold": gold, "predicted": predicted}) as run:
                record_evaluation(opened, run, models, wanted, results, labels)
    tally.exit()


def read_whole(
    paths: Sequence[str], options: "ReadOptions", storage: "Storage", tally: Tally
) -> "Batch":
    from clausefunc.corpus.paths import find_files
    from clausefunc.corpus.reading import read
    from clausefunc.syntax.selection import concat

    parts = tally.watch(read(find_files(paths, storage), options, storage))
    batches = [parsed.batch for parsed in parts if len(parsed.batch)]
    if not batches:
        raise ClausefuncError(f"{', '.join(paths)} holds no sentence that can be read")
    return concat(batches)


def as_scores(
    results: Iterable[tuple["Cell", "Outcomes"]],
    labels: Mapping[str, str],
    *,
    per_tag: bool = False,
) -> list[dict[str, Any]]:
    from clausefunc.scoring.evaluation import ALL_CATEGORIES, confusions
    from clausefunc.scoring.measures import measure, measure_labels

    scores = []
    for cell, confusion in confusions(results).items():
        place = {**labels, **cell._asdict()}
        scores.append({**place, **asdict(measure(confusion))})
        if per_tag and cell.category not in (None, ALL_CATEGORIES):
            scores += [
                {**place, "tag": tag, **asdict(m)} for tag, m in measure_labels(confusion).items()
            ]
    return scores
