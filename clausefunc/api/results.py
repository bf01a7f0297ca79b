"""What the Python API returns. Attributes are the columns of the `sentences` table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import is_dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, get_args, get_origin, overload

import pyarrow as pa

from clausefunc.results import columns
from clausefunc.results.columns import Clause, Predicate
from clausefunc.writing import html

if TYPE_CHECKING:
    import nltk
    import pandas

__all__ = ["Clause", "Document", "Predicate", "Sentence"]
_COLUMNS = columns.Sentence.__annotations__


class Sentence(columns.Sentence):
    """Its columns become Python objects when they are first used."""

    def __init__(self, document: "Document", index: int) -> None:
        self._document, self._index = document, index

    if not TYPE_CHECKING:  # which would let a misspelt attribute pass

        def __getattr__(self, name: str) -> Any:
            if name not in _COLUMNS:
                raise AttributeError(f"a Sentence has no {name!r}; it has {', '.join(_COLUMNS)}")
            return self._document._column(name)[self._index]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *_COLUMNS]

    def to_nltk(self) -> "nltk.Tree":
        from nltk import Tree  # not a dependency

        return Tree.fromstring(self.tree, leaf_pattern=r"[^ ()]+")

    def __repr__(self) -> str:
        return f"Sentence({self.text!r})"

    def _repr_html_(self) -> str:
        return html.fragment([self._document._rows[self._index].as_py()])


class Document(Sequence[Sentence]):
    """The sentences of one input."""

    def __init__(self, rows: pa.StructArray) -> None:
        self._rows = rows
        self._columns: dict[str, list[Any]] = {}

    def _column(self, name: str) -> list[Any]:
        if name not in self._columns:
            values = self._rows.field(name).to_pylist()
            convert = _converter(_COLUMNS[name])
            self._columns[name] = list(map(convert, values)) if convert else values
        return self._columns[name]

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Sentence: ...
    @overload
    def __getitem__(self, index: slice) -> list[Sentence]: ...
    def __getitem__(self, index: int | slice) -> Sentence | list[Sentence]:
        places = range(len(self))
        if isinstance(index, slice):
            return [Sentence(self, place) for place in places[index]]
        return Sentence(self, places[index])

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self[:])

    @property
    def clauses(self) -> list[Clause]:
        return [clause for sentence in self for clause in sentence.clauses]

    @property
    def predicates(self) -> list[Predicate]:
        return [predicate for sentence in self for predicate in sentence.predicates]

    def to_arrow(self) -> pa.Table:
        """One row for each sentence."""
        return pa.Table.from_struct_array(self._rows)

    def to_pandas(self) -> "pandas.DataFrame":
        """One row for each clause."""
        clauses = self._rows.field("clauses")
        numbers = self._rows.field("sentence").take(clauses.value_parent_indices())
        table = pa.Table.from_struct_array(clauses.flatten())
        return table.add_column(0, "sentence", numbers).to_pandas()

    def __repr__(self) -> str:
        return f"Document({self[:]!r})"

    def _repr_html_(self) -> str:
        return html.fragment(self._rows.to_pylist())


@cache
def _converter(annotation: Any) -> Callable[[Any], Any] | None:
    """From Arrow's dicts to the classes of a column, and from a null list to an empty one."""
    if get_origin(annotation) is list:
        of_item = _converter(get_args(annotation)[0])
        return lambda items: list(map(of_item, items or ())) if of_item else items or []
    if not (isinstance(annotation, type) and is_dataclass(annotation)):
        return None
    nested = {
        name: c for name, kind in annotation.__annotations__.items() if (c := _converter(kind))
    }
    return lambda row: annotation(**row | {name: c(row[name]) for name, c in nested.items()})
