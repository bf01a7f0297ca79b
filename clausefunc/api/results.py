"""What the Python API returns. Attributes are the columns of the `sentences` table."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, is_dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, get_args, get_origin, overload

import pyarrow as pa

from clausefunc.api.tables import table_of
from clausefunc.results import columns
from clausefunc.results.columns import Clause, Predicate
from clausefunc.results.grains import find_grain
from clausefunc.writing import html

if TYPE_CHECKING:
    import nltk
    import pandas

__all__ = ["Clause", "Document", "Predicate", "Sentence"]
_COLUMNS = columns.Sentence.__annotations__


@dataclass(frozen=True)
class Drawing:
    """Shows itself in a notebook. `html` can also go into a page of your own."""

    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        return self.html


class Rows:
    """The sentences of one text. A column is made, and made Python objects, when first used."""

    def __init__(self, size: int, make: Callable[[Collection[str]], pa.StructArray]) -> None:
        """`make` gives rows that have at least the named columns."""
        self.size, self.make = size, make
        self._columns: dict[str, list[Any]] = {}

    @classmethod
    def of(cls, rows: pa.StructArray) -> "Rows":
        return cls(len(rows), lambda _: rows)

    @cached_property
    def arrow(self) -> pa.StructArray:
        return self.make(_COLUMNS)

    def column(self, name: str) -> list[Any]:
        if name not in self._columns:
            values, convert = self.make([name]).field(name).to_pylist(), _converter(_COLUMNS[name])
            self._columns[name] = list(map(convert, values)) if convert else values
        return self._columns[name]

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, since a slice would take its whole batch into the pickle."""
        return Rows.of, (pa.concat_arrays([self.arrow]),)


class Sentence(columns.Sentence):
    def __init__(self, rows: Rows, index: int) -> None:
        self._rows, self._index = rows, index

    if not TYPE_CHECKING:  # which would let a misspelt attribute pass

        def __getattr__(self, name: str) -> Any:
            if name not in _COLUMNS:
                raise AttributeError(f"a Sentence has no {name!r}; it has {', '.join(_COLUMNS)}")
            return self._rows.column(name)[self._index]

    def __reduce__(self) -> tuple[Any, ...]:
        return Sentence, (Rows.of(self._rows.arrow.slice(self._index, 1)), 0)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *_COLUMNS]

    def draw_tree(self) -> Drawing:
        return Drawing(html.tree_for_notebook(self.tree))

    def to_nltk(self) -> "nltk.Tree":
        from nltk import Tree  # not a dependency

        return Tree.fromstring(self.tree, leaf_pattern=r"[^ ()]+")

    def __repr__(self) -> str:
        return f"Sentence({self.text!r})"

    def _repr_html_(self) -> str:
        return html.for_notebook([self._rows.arrow[self._index].as_py()])


class Document(Sequence[Sentence]):
    """The sentences of one input."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows

    @cached_property
    def _sentences(self) -> list[Sentence]:
        return [Sentence(self._rows, index) for index in range(len(self))]

    def __len__(self) -> int:
        return self._rows.size

    @overload
    def __getitem__(self, index: int) -> Sentence: ...
    @overload
    def __getitem__(self, index: slice) -> list[Sentence]: ...
    def __getitem__(self, index: int | slice) -> Sentence | list[Sentence]:
        return self._sentences[index]

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self._sentences)

    @property
    def clauses(self) -> list[Clause]:
        return [clause for sentence in self for clause in sentence.clauses]

    @property
    def predicates(self) -> list[Predicate]:
        return [predicate for sentence in self for predicate in sentence.predicates]

    def to_arrow(self, rows: str = "sentences") -> pa.Table:
        """`rows` is sentences, clauses, predicates or documents."""
        grain = find_grain(rows, "rows")
        one_text = pa.ListArray.from_arrays([0, len(self)], self._rows.make(grain.reads))
        return table_of(grain, [one_text])[0]

    def to_pandas(self, rows: str = "clauses") -> "pandas.DataFrame":
        return self.to_arrow(rows).to_pandas()

    def __repr__(self) -> str:
        return f"Document({self._sentences!r})"

    def _repr_html_(self) -> str:
        return html.for_notebook(self._rows.arrow.to_pylist())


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
