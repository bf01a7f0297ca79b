"""Outcomes as rows of the `predictions` table: one for each sentence, with arrays of its items."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from clausefunc.arrow import lists
from clausefunc.scoring.evaluation import Cell
from clausefunc.scoring.outcomes import Outcomes
from clausefunc.syntax.batch import Batch

KEY = pa.schema(
    [
        ("experiment", pa.string()),
        ("grid", pa.string()),
        ("split", pa.string()),
        ("task", pa.string()),
        ("setup", pa.string()),
        ("context", pa.int32()),
        ("category", pa.string()),
        ("fold", pa.int32()),
    ]
)
PREDICTIONS = pa.schema(
    [
        *KEY,
        ("job", pa.string()),
        ("run_id", pa.string()),
        ("sentence", pa.int32()),
        ("tokens", pa.list_(pa.string())),
        ("instances", pa.int32()),
        ("token_starts", pa.list_(pa.int32())),
        ("token_ends", pa.list_(pa.int32())),
        ("gold", pa.list_(pa.string())),
        ("predicted", pa.list_(pa.string())),
    ]
)


def prediction_rows(
    gold: Batch,
    cell: Cell,
    outcomes: Outcomes,
    labels: Mapping[str, Any],
    *,
    first_sentence: int = 1,
    with_tokens: bool = True,
) -> pa.RecordBatch:
    """`labels` has the columns that are the same in all rows."""
    offsets = np.searchsorted(outcomes.sentence, np.arange(len(gold) + 1))
    columns = {
        "sentence": np.arange(len(gold)) + first_sentence,
        "tokens": lists(gold.offsets, gold.words.strings()) if with_tokens else None,
        "instances": outcomes.instances,
        "token_starts": lists(offsets, pa.array(outcomes.start, pa.int32())),
        "token_ends": lists(offsets, pa.array(outcomes.end, pa.int32())),
        "gold": lists(offsets, outcomes.gold.strings()),
        "predicted": lists(offsets, outcomes.predicted.strings()),
    }
    constants = {**labels, **cell._asdict()}
    arrays = [
        pa.repeat(pa.scalar(constants.get(field.name), field.type), len(gold))
        if columns.get(field.name) is None
        else pa.array(columns[field.name], field.type)
        for field in PREDICTIONS
    ]
    return pa.RecordBatch.from_arrays(arrays, schema=PREDICTIONS)
