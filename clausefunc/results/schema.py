"""A row of results, as JSON Lines, the Python API and the `sentences` table all have it."""

import re
from collections.abc import Iterable

import pyarrow as pa

from clausefunc.errors import UsageError

_STRINGS = pa.list_(pa.string())
_SPAN = [("token_start", pa.int32()), ("token_end", pa.int32())]
_CHARS = [("char_start", pa.int64()), ("char_end", pa.int64())]

SPAN = pa.struct(_SPAN)
ADVERBIAL = pa.struct([("function", pa.string()), ("text", pa.string())])
CLAUSE = pa.struct(
    [
        *_SPAN,
        *_CHARS,
        ("text", pa.string()),
        ("own_text", pa.string()),
        ("marker", pa.string()),
        ("depth", pa.int32()),
        ("parent", pa.int32()),
        ("label", pa.string()),
        ("kind", pa.string()),
        ("finite", pa.bool_()),
        ("function_tags", _STRINGS),
        ("subject", pa.string()),
        ("verb", pa.string()),
        ("lemma", pa.string()),
        ("adverbials", pa.list_(ADVERBIAL)),
        ("confidence", pa.float64()),
    ]
)
CONSTITUENT = pa.struct(
    [
        *_SPAN,
        ("label", pa.string()),
        ("tags", pa.string()),
        ("given_tags", pa.string()),
        ("parent", pa.int32()),
        ("head", pa.int32()),
        ("clause", pa.int32()),
    ]
)
ORIGIN = pa.schema([("doc_id", pa.string()), ("source", pa.string()), ("record_id", pa.string())])
SENTENCE = pa.schema(
    [
        ("sentence", pa.int32()),
        ("text", pa.string()),
        *_CHARS,
        ("tokens", _STRINGS),
        ("token_starts", pa.list_(pa.int64())),
        ("token_ends", pa.list_(pa.int64())),
        ("pos", _STRINGS),
        ("tree", pa.string()),
        ("clauses", pa.list_(CLAUSE)),
        ("clause_spans", pa.list_(SPAN)),
        ("constituents", pa.list_(CONSTITUENT)),
        ("cut", pa.bool_()),
        ("model_id", pa.string()),
    ]
)
_RUN = pa.field("run_id", pa.string())
_IN_VIEWS = "clause node token head_word grammatical form_function topicalisation miscellaneous"
_TAKEN = {
    *ORIGIN.names,
    *SENTENCE.names,
    *(field.name for field in (*CLAUSE, *CONSTITUENT, _RUN)),
    *_IN_VIEWS.split(),
    "sentences",
    "word",
}


def row_schema(keep_columns: Iterable[str] = ()) -> pa.Schema:
    kept = [kept_name(column) for column in keep_columns]
    if len({*kept}) < len(kept):
        raise UsageError(f"--keep-columns names a column twice: {', '.join(kept)}")
    return pa.schema([*ORIGIN, *SENTENCE, _RUN, *((name, pa.string()) for name in kept)])


def kept_name(column: str) -> str:
    """A user's column under a name that Delta accepts and that no table or view has taken."""
    name = re.sub(r"\W", "_", column.strip()).lower()
    return f"source_{name}" if name in _TAKEN else name
