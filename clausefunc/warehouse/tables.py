"""The tables of a warehouse, by name."""

import pyarrow as pa

from clausefunc.results.schema import ORIGIN, row_schema
from clausefunc.scoring.predictions import KEY, PREDICTIONS

_TIME = pa.timestamp("us", "UTC")


def _fields(kind: pa.DataType, names: str) -> list[pa.Field]:
    return [pa.field(name, kind) for name in names.split()]


_RUN_ID = pa.field("run_id", pa.string())
TABLES = {
    "sentences": row_schema(),
    "documents": pa.schema(
        [
            *ORIGIN,
            *_fields(pa.int64(), "sentences tokens rejects digest generation"),
            *_fields(pa.string(), "model_id run_id id_from"),
            *_fields(pa.int64(), "text_digest analysis"),
        ]
    ),
    "sources": pa.schema(
        [
            *_fields(pa.string(), "source stamp"),
            ("documents", pa.int64()),
            ("rejected", pa.float64()),
            ("pruned", pa.bool_()),
            _RUN_ID,
            *_fields(pa.string(), "place path name root reading text_column id_column version"),
            *_fields(pa.int64(), "bytes stored"),
            ("is_replaced", pa.bool_()),
        ]
    ),
    "rejects": pa.schema(
        [
            *_fields(pa.string(), "doc_id file"),
            ("line", pa.int64()),
            ("reason", pa.string()),
            _RUN_ID,
        ]
    ),
    "runs": pa.schema(
        [
            *_fields(pa.string(), "run_id command status"),
            *_fields(_TIME, "started finished"),
            ("seconds", pa.float64()),
            *_fields(pa.int64(), "documents unchanged removed sentences tokens rejects"),
            *_fields(pa.string(), "model_id settings message version"),
        ]
    ),
    "models": pa.schema(_fields(pa.string(), "model_id layer learner settings location run_id")),
    "predictions": PREDICTIONS,
    "scores": pa.schema(
        [
            *KEY,
            *_fields(pa.float64(), "precision recall f1 f1_low f1_high accuracy kappa"),
            *_fields(pa.int64(), "correct gold predicted errors instances"),
            _RUN_ID,
        ]
    ),
    "confusions": pa.schema(
        [*KEY, *_fields(pa.string(), "gold predicted"), ("count", pa.int64()), _RUN_ID]
    ),
}
