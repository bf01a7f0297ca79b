"""The rows of the views, made from rows of `sentences` without Spark."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from clausefunc.arrays import Ints
from clausefunc.errors import UsageError
from clausefunc.results import document_stats
from clausefunc.results.schema import SENTENCE, row_schema

Batches = Iterable[pa.RecordBatch]


class Grain(NamedTuple):
    """What one row stands for. Columns that are not a sentence's own, such as ids, pass through."""

    reads: Sequence[str]  # the columns of a sentence that it is made from
    # Either each batch gives its own rows, or a row may span batches, which must come in order.
    of_batch: Callable[[pa.RecordBatch], pa.RecordBatch] = lambda sentences: sentences
    of_batches: Callable[[Batches], Iterator[pa.RecordBatch]] | None = None

    def whole(self, sentences: pa.RecordBatch) -> pa.RecordBatch:
        """The rows of a batch that holds whole documents."""
        if self.of_batches is None:
            return self.of_batch(sentences)
        return _joined(self.of_batches([sentences]))

    def schema(self, keep_columns: Sequence[str]) -> pa.Schema:
        stored = row_schema(keep_columns)
        names = [name for name in stored.names if name in self.reads or name not in SENTENCE.names]
        return self.whole(pa.RecordBatch.from_pylist([], stored).select(names)).schema


def _joined(batches: Batches) -> pa.RecordBatch:
    """Arrow 18 lacks `concat_batches`."""
    rows = pa.concat_arrays([batch.to_struct_array() for batch in batches])
    return pa.RecordBatch.from_struct_array(rows)


def items_of(array: str, sentences: pa.RecordBatch) -> pa.RecordBatch:
    """A row for each item of an array, whose fields take the array's place among the columns."""
    items, owner = sentences[array].flatten(), sentences[array].value_parent_indices()
    columns: dict[str, pa.Array] = {}
    for name in sentences.column_names:
        if name == array:
            columns.update(zip(items.type.names, items.flatten(), strict=True))
        else:
            columns[name] = sentences[name].take(owner)
    return pa.record_batch(columns)


class _Totals(NamedTuple):
    """Of some sentences or documents, in order."""

    origins: pa.RecordBatch  # what the sentences of a document share: ids and kept columns
    counts: dict[str, Ints]

    @classmethod
    def of_sentences(cls, sentences: pa.RecordBatch) -> "_Totals":
        shared = [n for n in sentences.column_names if n not in (*SENTENCE.names, "run_id")]
        counts = {name: total.of(sentences) for name, total in document_stats.TOTALS.items()}
        return cls(sentences.select(shared), counts)

    def followed_by(self, later: "_Totals") -> "_Totals":
        counts = {name: np.append(own, later.counts[name]) for name, own in self.counts.items()}
        return _Totals(_joined([self.origins, later.origins]), counts)

    def by_document(self) -> "_Totals":
        """The first column tells documents apart."""
        document = self.origins.column(0).dictionary_encode().indices.to_numpy()
        firsts = np.flatnonzero(np.diff(document, prepend=-1))
        counts = {
            name: total.combine.reduceat(self.counts[name].astype(np.int64), firsts)
            for name, total in document_stats.TOTALS.items()
        }
        return _Totals(self.origins.take(firsts), counts)

    def part(self, rows: slice) -> "_Totals":
        return _Totals(self.origins[rows], {name: own[rows] for name, own in self.counts.items()})

    def rows(self) -> pa.RecordBatch:
        """As in the view, the figures stand between the ids and the kept columns."""
        columns = dict(zip(self.origins.column_names, self.origins.columns, strict=True))
        ids = {name: columns.pop(name) for name in list(columns) if name in row_schema().names}
        return pa.record_batch(ids | document_stats.columns_from(self.counts) | columns)


def _documents(batches: Batches) -> Iterator[pa.RecordBatch]:
    """A batch's last document waits for the next batch, which may continue it."""
    waiting = None
    for sentences in batches:
        totals = _Totals.of_sentences(sentences)
        totals = (waiting.followed_by(totals) if waiting else totals).by_document()
        yield totals.part(slice(-1)).rows()
        waiting = totals.part(slice(-1, None))
    if waiting:
        yield waiting.rows()


GRAINS = {
    "sentences": Grain(SENTENCE.names),
    "clauses": Grain(["sentence", "clauses", "model_id"], partial(items_of, "clauses")),
    "predicates": Grain(["sentence", "predicates", "model_id"], partial(items_of, "predicates")),
    "documents": Grain(document_stats.STORED_COLUMNS, of_batches=_documents),
}


def find_grain(name: str, option: str) -> Grain:
    if name not in GRAINS:
        raise UsageError(f"{option} must be one of {', '.join(GRAINS)}, not {name!r}")
    return GRAINS[name]
