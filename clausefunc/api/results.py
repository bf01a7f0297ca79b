"""What the Python API returns. Fields are those of the `sentences` table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import pyarrow as pa

from clausefunc.writing import html

if TYPE_CHECKING:
    import nltk
    import pandas


@dataclass(frozen=True)
class Adverbial:
    function: str
    text: str


@dataclass(frozen=True)
class Clause:
    token_start: int
    token_end: int
    char_start: int
    char_end: int
    text: str
    own_text: str
    marker: str | None
    depth: int
    parent: int | None
    label: str | None
    kind: str | None
    finite: bool | None
    function_tags: list[str]
    subject: str | None
    verb: str | None
    lemma: str | None
    adverbials: list[Adverbial]
    confidence: float | None


@dataclass(frozen=True)
class Constituent:
    token_start: int
    token_end: int
    label: str
    tags: str
    given_tags: str | None
    parent: int | None
    head: int
    clause: int | None


class Sentence:
    def __init__(self, row: dict[str, Any]) -> None:
        self._row = row
        self.text: str = row["text"]
        self.tokens: list[str] = row["tokens"]
        self.token_starts: list[int] = row["token_starts"]
        self.token_ends: list[int] = row["token_ends"]
        self.pos: list[str] = row["pos"]
        self.tree: str = row["tree"]
        self.cut: bool = row["cut"]

    @cached_property
    def clauses(self) -> list[Clause]:
        return [_clause(fields) for fields in self._row["clauses"]]

    @cached_property
    def constituents(self) -> list[Constituent]:
        return [Constituent(**fields) for fields in self._row["constituents"]]

    def to_nltk(self) -> "nltk.Tree":
        from nltk import Tree  # not a dependency

        return Tree.fromstring(self.tree, leaf_pattern=r"[^ ()]+")

    def __repr__(self) -> str:
        return f"Sentence({self.text!r})"

    def _repr_html_(self) -> str:
        return html.fragment([self._row])


class Document(Sequence[Sentence]):
    """The sentences of one input."""

    def __init__(self, rows: pa.StructArray) -> None:
        self._rows = rows

    @cached_property
    def _sentences(self) -> list[Sentence]:
        return [Sentence(row) for row in self._rows.to_pylist()]

    def __len__(self) -> int:
        return len(self._rows)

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
        return f"Document({self._sentences!r})"

    def _repr_html_(self) -> str:
        return html.fragment(self._rows.to_pylist())


def _clause(fields: dict[str, Any]) -> Clause:
    adverbials = [Adverbial(**adverbial) for adverbial in fields["adverbials"] or ()]
    tags = fields["function_tags"] or []
    return Clause(**{**fields, "adverbials": adverbials, "function_tags": tags})
