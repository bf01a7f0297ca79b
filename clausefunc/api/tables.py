"""Results as tables, beside the user's own columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from clausefunc.api.frames import Columns, Library, library_of
from clausefunc.arrays import Ints
from clausefunc.errors import UsageError
from clausefunc.results.grains import Grain
from clausefunc.results.schema import SENTENCE

_TEXT_NUMBER = "text number"


def table_of(grain: Grain, groups: Iterable[pa.ListArray]) -> tuple[pa.Table, Ints]:
    """The rows of some texts, and the number of each row's text. A text is a list of sentences."""
    columns = pa.struct([field for field in SENTENCE if field.name in grain.reads])
    parts, done = [_rows(grain, pa.array([], pa.list_(columns)), 0)], 0
    for texts in groups:
        parts.append(_rows(grain, texts, done))
        done += len(texts)
    table = pa.Table.from_batches(parts)
    return table.drop_columns(_TEXT_NUMBER), table[_TEXT_NUMBER].to_numpy()


def _rows(grain: Grain, texts: pa.ListArray, first_number: int) -> pa.RecordBatch:
    sentences = pa.RecordBatch.from_struct_array(texts.flatten()).select(grain.reads)
    numbers = texts.value_parent_indices().to_numpy().astype(np.int64) + first_number
    return grain.whole(sentences.add_column(0, _TEXT_NUMBER, pa.array(numbers)))


@dataclass(frozen=True)
class UserTable:
    library: Library
    texts: Iterable[Any]
    ids: Columns
    kept: Columns

    @classmethod
    def of(
        cls, table: Any, text_column: str, id_column: str | None, keep_columns: Sequence[str]
    ) -> "UserTable":
        library = library_of(table)
        if library is None:
            kind = f"{type(table).__module__}.{type(table).__name__}"
            raise TypeError(f"tag_table takes a pandas, Polars or Arrow table, not a {kind}")
        names = library.names(table)

        def column(name: str, argument: str) -> Any:
            if names.count(name) != 1:
                raise UsageError(f"{argument} {name!r} must name one of these columns: {names}")
            return table[name]

        if id_column is None and "id" not in names:
            ids = library.row_labels(table)
        else:
            id_column = "id" if id_column is None else id_column
            ids = {id_column: column(id_column, "id_column")}
        wanted = [keep_columns] if isinstance(keep_columns, str) else keep_columns
        kept = {name: column(name, "keep_columns") for name in wanted if name not in ids}
        return cls(library, column(text_column, "text_column"), ids, kept)

    def with_results(self, results: pa.Table, text_number: Ints) -> Any:
        """The ids, the results and the kept columns, in a table of the user's library."""
        taken = {*results.column_names}

        def for_each_result(columns: Mapping[str, Any]) -> dict[str, Any]:
            renamed = {}
            for name, column in columns.items():
                while name in taken:
                    name = f"source_{name}"
                taken.add(name)
                renamed[name] = self.library.take(column, text_number)
            return renamed

        ids, kept = for_each_result(self.ids), for_each_result(self.kept)
        return self.library.table({**ids, **self.library.from_arrow(results), **kept})
