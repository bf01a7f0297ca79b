"""The views over `sentences`, in SQL that every Spark from 3.5 on reads.

Helper columns have a space in their names, so that they cannot clash with a kept column.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from clausefunc.results import document_stats
from clausefunc.results.columns import Clause, Origin, Predicate, names_of
from clausefunc.syntax.labels import CATEGORIES


@dataclass(frozen=True)
class View:
    columns: Mapping[str, str]  # the SQL expression of each
    source: str  # what follows FROM, with {sentences} for that table
    is_by_document: bool = False
    # For a column that an older warehouse cannot give, the stored column that it lacks.
    needs: Mapping[str, str] = field(default_factory=dict)

    def sql(self, sentences: str, kept: Sequence[str] = (), lacking: Collection[str] = ()) -> str:
        """Over the table named `sentences`, which has the `kept` columns and lacks others."""
        own = [
            f"{expression} AS `{name}`"
            for name, expression in self.columns.items()
            if self.needs.get(name) not in lacking
        ]
        quoted = [f"`{name}`" for name in kept]
        source = self.source.replace("{sentences}", sentences)
        grouping = f" GROUP BY {', '.join([*_ORIGIN, *quoted])}" if self.is_by_document else ""
        return f"SELECT {', '.join([*own, *quoted])} FROM {source}{grouping}"


def _as_stored(*names: str) -> dict[str, str]:
    return {name: name for name in names}


def _fields(*names: str) -> dict[str, str]:
    return {name: f"`the item`.`{name}`" for name in names}


def _items_of(array: str, number: str, columns: Mapping[str, str], table: str = "") -> View:
    """A row for each item of an array in `sentences`, with its place there as `number`."""
    return View(
        {
            **_ORIGIN,
            **_as_stored("sentence"),
            number: "`the number`",
            **{name: expression for name, expression in columns.items() if name != number},
            **_as_stored("model_id", "run_id"),
        },
        f"{table or '{sentences}'} LATERAL VIEW posexplode({array}) AS `the number`, `the item`",
    )


_ORIGIN = _as_stored(*names_of(Origin))

_TOKEN = {
    "text": "`the item`",
    "pos": "pos[`the number`]",
    "char_start": "token_starts[`the number`]",
    "char_end": "token_ends[`the number`]",
}

# `substring` reads all of its string, so a node's text is cut from only the pages that it is on.
_PAGED = "(SELECT *, regexp_extract_all(text, '(?s).{1,1000}', 0) AS `the pages` FROM {sentences})"
_NODE_START = "token_starts[`the item`.token_start]"
_NODE_END = "token_ends[`the item`.token_end - 1]"
_START, _END = (f"CAST({offset} - char_start AS INT)" for offset in (_NODE_START, _NODE_END))
_PAGES = f"slice(`the pages`, {_START} div 1000 + 1, {_END} div 1000 - {_START} div 1000 + 1)"
_CONSTITUENT = {
    **_fields("token_start", "token_end"),
    "char_start": _NODE_START,
    "char_end": _NODE_END,
    "text": f"substring(array_join({_PAGES}, ''), {_START} % 1000 + 1, {_END} - {_START})",
    **_fields("label"),
    "head_word": "tokens[`the item`.head]",
    **{
        category: f"nullif(regexp_extract(`the item`.tags, '{'|'.join(tags)}', 0), '')"
        for category, tags in CATEGORIES.items()
    },
    **_fields("given_tags", "parent", "clause"),
}

VIEWS = {
    "clauses": _items_of("clauses", "clause", _fields(*names_of(Clause))),
    "predicates": _items_of("predicates", "predicate", _fields(*names_of(Predicate))),
    "constituents": _items_of("constituents", "node", _CONSTITUENT, table=_PAGED),
    "tokens": _items_of("tokens", "token", _TOKEN),
    "document_stats": View(
        {**_ORIGIN, **document_stats.SQL},
        "{sentences}",
        is_by_document=True,
        needs=dict.fromkeys(document_stats.L2SCA, "complexity"),
    ),
}
