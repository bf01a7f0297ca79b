"""The columns of `document_stats`. Each is a total over sentences, or the ratio of two totals."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clausefunc.arrays import Ints, owners
from clausefunc.arrow import from_numpy

STORED_COLUMNS = ("tokens", "clauses", "complexity")  # all that the totals read


class Total(NamedTuple):
    """Of one number for each sentence, as Spark and as NumPy work it out."""

    sql: str
    of: Callable[[pa.RecordBatch], Ints]
    combine: np.ufunc = np.add


def _clause_depths(rows: pa.RecordBatch, *, dependent_only: bool = False) -> tuple[Ints, Ints]:
    """The sentence and the depth of each clause. A fragment is no clause."""
    clauses = rows["clauses"].flatten()
    kind, depth = clauses.field("kind"), clauses.field("depth").to_numpy()
    counts = pc.not_equal(kind, "fragment").fill_null(True)
    if dependent_only:
        is_main = pc.is_in(kind, pa.array(["main", "coordinate"]))
        counts = pc.and_(counts, pc.if_else(kind.is_valid(), pc.invert(is_main), depth > 0))
    wanted = counts.to_numpy(zero_copy_only=False)
    return owners(rows["clauses"].offsets.to_numpy())[wanted], depth[wanted]


def _clauses(rows: pa.RecordBatch, *, dependent_only: bool = False) -> Ints:
    sentence, _ = _clause_depths(rows, dependent_only=dependent_only)
    return np.bincount(sentence, minlength=len(rows))


def _deepest(rows: pa.RecordBatch) -> Ints:
    """-1 for a sentence without a clause."""
    deepest = np.full(len(rows), -1)
    np.maximum.at(deepest, *_clause_depths(rows))
    return deepest


def _stored_count(name: str) -> Total:
    return Total(f"sum(complexity.{name})", lambda rows: rows["complexity"].field(name).to_numpy())


def _tokens(rows: pa.RecordBatch) -> Ints:
    return rows["tokens"].value_lengths().to_numpy()


_CLAUSES = "filter(clauses, x -> x.kind IS DISTINCT FROM 'fragment')"
_IS_DEPENDENT = "coalesce(x.kind NOT IN ('main', 'coordinate', 'fragment'), x.depth > 0)"
_DEEPEST = f"array_max({_CLAUSES}.depth)"

TOTALS = {
    "sentences": Total("count(*)", lambda rows: np.ones(len(rows), np.int64)),
    "tokens": Total("sum(size(tokens))", _tokens),
    "clauses": Total(f"sum(size({_CLAUSES}))", _clauses),
    "dependent": Total(
        f"sum(size(filter(clauses, x -> {_IS_DEPENDENT})))",
        lambda rows: _clauses(rows, dependent_only=True),
    ),
    "with_clauses": Total(f"count({_DEEPEST})", lambda rows: np.minimum(_clauses(rows), 1)),
    "depths": Total(f"sum({_DEEPEST})", lambda rows: np.maximum(_deepest(rows), 0)),
    "max_depth": Total(f"max({_DEEPEST})", _deepest, np.maximum),
    "W": _stored_count("words"),
    "S": Total("count_if(size(tokens) > 0)", lambda rows: np.minimum(_tokens(rows), 1)),
    "VP": _stored_count("verb_phrases"),
    "C": _stored_count("clauses"),
    "T": _stored_count("t_units"),
    "DC": _stored_count("dependent_clauses"),
    "CT": _stored_count("complex_t_units"),
    "CP": _stored_count("coordinate_phrases"),
    "CN": _stored_count("complex_nominals"),
}

# Lu's 9 counts and 14 indices, under their usual names.
L2SCA = {
    **{count: count for count in "W S VP C T DC CT CP CN".split()},
    "MLS": "W/S",
    "MLT": "W/T",
    "MLC": "W/C",
    **{ratio: ratio for ratio in "C/S VP/T C/T DC/C DC/T T/S CT/T CP/T CP/C CN/T CN/C".split()},
}
COLUMNS = {
    "sentences": "sentences",
    "tokens": "tokens",
    "clauses": "clauses",
    "clauses_per_sentence": "clauses/sentences",
    "dependent_clause_ratio": "dependent/clauses",
    "mean_clause_length": "tokens/clauses",
    "mean_depth": "depths/with_clauses",
    "max_depth": "max_depth",
    **L2SCA,
}


def _sql(formula: str) -> str:
    totals = ", ".join(TOTALS[name].sql for name in formula.split("/"))
    return f"try_divide({totals})" if "/" in formula else totals


SQL = {name: _sql(formula) for name, formula in COLUMNS.items()}


def columns_from(totals: Mapping[str, Ints]) -> dict[str, pa.Array]:
    """As in SQL, a ratio to zero is null, and so is the greatest depth of no clauses."""

    def column(formula: str) -> pa.Array:
        numerator, _, denominator = formula.partition("/")
        above = totals[numerator]
        if not denominator:
            kind = pa.int32() if formula == "max_depth" else pa.int64()
            return from_numpy(above, kind, valid=above >= 0)
        below = totals[denominator]
        return from_numpy(above / np.maximum(below, 1), pa.float64(), valid=below > 0)

    return {name: column(formula) for name, formula in COLUMNS.items()}
