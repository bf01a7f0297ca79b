"""A tagged batch as Arrow rows. Tokens, nodes and clauses are numbered within their sentence."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa

from clausefunc.arrays import Ints
from clausefunc.arrow import from_numpy, lists
from clausefunc.reading.blocks import Parsed
from clausefunc.results import schema, tree_text
from clausefunc.results.grammar import GrammarColumns
from clausefunc.results.structs import index_from, numbered, struct_of, token_span
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.clause_spans import clause_spans
from clausefunc.syntax.complexity import count_structures
from clausefunc.syntax.heads import find_heads
from clausefunc.syntax.labels import tag_names
from clausefunc.syntax.links import link

ALL_COLUMNS = tuple(schema.SENTENCE.names)


def document_rows(
    parsed: Parsed,
    tagged: Batch,
    model_id: str,
    run_id: str | None,
    keep_columns: Sequence[str],
    columns: Collection[str] = ALL_COLUMNS,
) -> pa.RecordBatch:
    """Rows of the `sentences` table: their origin, `sentence_rows`, the run and kept columns."""

    def from_blocks(values: Sequence[str | None]) -> pa.Array:
        return pa.array(values, pa.string()).take(parsed.block)

    blocks, sentences = parsed.blocks, sentence_rows(tagged, parsed.numbers, model_id, columns)
    arrays = {
        **{name: from_blocks([getattr(b, name) for b in blocks]) for name in schema.ORIGIN.names},
        **dict(zip(sentences.type.names, sentences.flatten(), strict=True)),
        "run_id": pa.repeat(pa.scalar(run_id, pa.string()), len(tagged)),
    }
    for name in keep_columns:
        arrays[schema.kept_name(name)] = from_blocks([b.fields.get(name) for b in blocks])
    return pa.record_batch(arrays)


def sentence_rows(
    batch: Batch, numbers: Ints, model_id: str, columns: Collection[str] = ALL_COLUMNS
) -> pa.StructArray:
    """Only the named columns are worked out. They come in the schema's order."""
    builder = _ColumnBuilder(batch, numbers, model_id)
    kind = pa.struct([field for field in schema.SENTENCE if field.name in columns])
    return struct_of(kind, {name: getattr(builder, name)() for name in columns})


class _ColumnBuilder:
    """A method for each column of `columns.Sentence`."""

    def __init__(self, batch: Batch, numbers: Ints, model_id: str) -> None:
        self._batch, self._numbers, self._model_id = batch, numbers, model_id
        self._links = link(batch)
        self._first, self._stop = batch.offsets[:-1], batch.offsets[1:]

    def sentence(self) -> Ints:
        return self._numbers

    def text(self) -> pa.Array:
        return self._batch.text.between(self._first, self._stop).fill_null("")

    def char_start(self) -> Ints:
        return self._unless_empty(self._batch.text.char_starts, self._first)

    def char_end(self) -> Ints:
        return self._unless_empty(self._batch.text.char_ends, self._stop - 1)

    def _unless_empty(self, offsets: Ints, token: Ints) -> Ints:
        """A token's offset for each sentence, or 0 for a sentence without tokens."""
        return np.append(offsets, 0)[np.where(self._first < self._stop, token, -1)]

    def tokens(self) -> pa.Array:
        return lists(self._batch.offsets, self._batch.words.strings())

    def token_starts(self) -> pa.Array:
        return lists(self._batch.offsets, from_numpy(self._batch.text.char_starts, pa.int64()))

    def token_ends(self) -> pa.Array:
        return lists(self._batch.offsets, from_numpy(self._batch.text.char_ends, pa.int64()))

    def pos(self) -> pa.Array:
        return lists(self._batch.offsets, self._batch.pos.strings())

    def tree(self) -> pa.Array:
        return tree_text.write(self._batch)

    @cached_property
    def _grammar(self) -> GrammarColumns:
        return GrammarColumns(self._batch, self._links)

    def clauses(self) -> pa.Array:
        return numbered(self._grammar.clauses(), "clause")

    def predicates(self) -> pa.Array:
        return numbered(self._grammar.predicates(), "predicate")

    def clause_spans(self) -> pa.Array:
        spans = clause_spans(self._batch)
        items = struct_of(schema.SPAN, token_span(self._batch, spans.start, spans.end))
        return lists(self._batch.offsets_in(spans.start), items)

    def constituents(self) -> pa.Array:
        batch, links, forest = self._batch, self._links, self._batch.trees
        offsets, sentence = batch.offsets_in(forest.start), batch.sentence_of[forest.start]
        head = find_heads(links).word[: links.nodes] - links.nodes
        columns = {
            **token_span(batch, forest.start, forest.end),
            "label": forest.label.strings(),
            "tags": tag_names(forest.tags).strings(),
            "parent": index_from(forest.parent, offsets[sentence]),
            "head": head - batch.offsets[sentence],
            "clause": index_from(self._grammar.clause_of_node(), 0),
        }
        if batch.given_tags is not None:
            columns["given_tags"] = tag_names(batch.given_tags).strings()
        return lists(offsets, struct_of(schema.CONSTITUENT, columns))

    def complexity(self) -> pa.Array:
        return struct_of(schema.COMPLEXITY, count_structures(self._batch, self._links))

    def cut(self) -> np.ndarray:
        cut = self._batch.cut
        return np.zeros(len(self._batch), np.bool_) if cut is None else cut

    def model_id(self) -> pa.Array:
        return pa.repeat(self._model_id, len(self._batch))
