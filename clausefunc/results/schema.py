"""A row of results in Arrow's types, as JSON Lines, Python and the `sentences` table have it."""

import re
from collections.abc import Iterable
from types import UnionType
from typing import Any, get_args, get_origin

import pyarrow as pa

from clausefunc.errors import UsageError
from clausefunc.results import columns
from clausefunc.results.views import VIEWS

_SCALARS = {
    bool: pa.bool_(),
    int: pa.int32(),
    columns.Offset: pa.int64(),
    float: pa.float64(),
    str: pa.string(),
}


def _arrow_type(annotation: Any) -> pa.DataType:
    if get_origin(annotation) is UnionType:  # X | None, and every Arrow field may be null
        return _arrow_type(get_args(annotation)[0])
    if get_origin(annotation) is list:
        return pa.list_(_arrow_type(get_args(annotation)[0]))
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    return pa.struct({name: _arrow_type(a) for name, a in annotation.__annotations__.items()})


SPAN = _arrow_type(columns.Span)
ADVERBIAL = _arrow_type(columns.Adverbial)
CLAUSE = _arrow_type(columns.Clause)
ARGUMENT = _arrow_type(columns.Argument)
PREDICATE = _arrow_type(columns.Predicate)
CONSTITUENT = _arrow_type(columns.Constituent)
COMPLEXITY = _arrow_type(columns.Complexity)
ORIGIN = pa.schema(_arrow_type(columns.Origin))
SENTENCE = pa.schema(_arrow_type(columns.Sentence))
_ROW = pa.schema([*ORIGIN, *SENTENCE, ("run_id", pa.string())])

# In lower case, since SQL ignores case. A name must never leave this set: stored columns would
# then be filled under another name.
RESERVED_NAMES = frozenset(
    {
        *_ROW.names,
        *CONSTITUENT.names,
        *(name.lower() for view in VIEWS.values() for name in view.columns),
        "word",
    }
)


def row_schema(keep_columns: Iterable[str] = ()) -> pa.Schema:
    kept = [kept_name(column) for column in keep_columns]
    if len({*kept}) < len(kept):
        raise UsageError(f"--keep-columns names a column twice: {', '.join(kept)}")
    return pa.schema([*_ROW, *((name, pa.string()) for name in kept)])


def kept_name(column: str) -> str:
    """A user's column under a name that Delta accepts and that no table or view has taken."""
    name = re.sub(r"\W", "_", column.strip()).lower()
    return f"source_{name}" if name in RESERVED_NAMES else name
