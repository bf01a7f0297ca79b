"""From stored rows back to batches, so that a release can fill in its columns without the input."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clausefunc.arrays import Floats, Ints, Mask, offsets_of, owners
from clausefunc.reading.blocks import TREES, Block, ReadOptions
from clausefunc.reading.trees import penn
from clausefunc.results import schema
from clausefunc.results.rows import sentence_rows
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch, Forest, Spans
from clausefunc.syntax.labels import bits_of
from clausefunc.syntax.text import Text

# What the readers and the models said. All other columns follow from these by rule.
_GIVEN = (
    "sentence text char_start char_end tokens token_starts token_ends pos tree clause_spans cut "
    "model_id"
).split()
_DERIVED = [name for name in schema.SENTENCE.names if name not in _GIVEN]


def derive_anew(rows: pa.RecordBatch, target: pa.Schema) -> Iterator[pa.RecordBatch]:
    """Rows of `sentences` in today's schema. Their order may change."""
    has_given_trees = _has_any(rows["constituents"], "given_tags")
    has_only_brackets = pc.match_substring(rows["model_id"], "+clauses-").to_numpy(False)
    for given_trees in (False, True):
        for only_brackets in (False, True):
            own = rows.filter(
                (has_given_trees == given_trees) & (has_only_brackets == only_brackets)
            )
            if own.num_rows:
                batch = _batch_of(own, given_trees=given_trees, only_brackets=only_brackets)
                derived = sentence_rows(batch, _ints(own["sentence"]), "", _DERIVED)
                columns = [derived.field(n) if n in _DERIVED else own[n] for n in target.names]
                yield pa.record_batch(columns, schema=target)


def _batch_of(rows: pa.RecordBatch, *, given_trees: bool, only_brackets: bool) -> Batch:
    offsets = _offsets(rows["tokens"])
    starts, ends = (_ints(rows[name].flatten()) for name in ("token_starts", "token_ends"))
    text = Text.of_sentences(rows["text"], offsets, starts, ends)
    clauses = _clauses(rows["clauses"], offsets)
    batch = replace(
        Batch.of_tokens(Symbols.of(rows["tokens"].flatten()), offsets, text),
        pos=Symbols.of(rows["pos"].flatten()),
        forest=_forest(rows["constituents"], offsets, clauses),
        clauses=clauses if only_brackets else None,
    )
    if not given_trees:
        return batch
    # Only the tree's own text still has its traces.
    lines = "\n".join(rows["tree"].to_pylist())
    reread = penn.parse([Block("", TREES, lines)], ReadOptions()).batch
    is_same = np.array_equal(reread.trees.start, batch.trees.start) and len(reread) == len(batch)
    given_tags = _bits(rows["constituents"].flatten().field("given_tags"))
    return replace(
        batch, given_tags=given_tags, tree_source=reread.tree_source if is_same else None
    )


def _clauses(column: pa.ListArray, offsets: Ints) -> Spans:
    confidence = column.flatten().field("confidence").to_numpy(zero_copy_only=False)
    return Spans(*_token_spans(column, offsets), confidence)


def _forest(column: pa.ListArray, offsets: Ints, clauses: Spans) -> Forest:
    nodes, node_offsets = column.flatten(), _offsets(column)
    start, end = _token_spans(column, offsets)
    parent = _ints(nodes.field("parent").fill_null(-1))
    parent = np.where(parent < 0, -1, parent + node_offsets[owners(node_offsets)])
    confidence = _confidence_of(start, end, clauses)
    labels = Symbols.of(nodes.field("label"))
    return Forest(start, end, confidence, labels, parent, _bits(nodes.field("tags")))


def _confidence_of(start: Ints, end: Ints, clauses: Spans) -> Floats:
    """Only a clause's was stored. Any node with the same span gets it, and the others NaN."""
    found = pc.index_in(start << 32 | end, pa.array(clauses.start << 32 | clauses.end))
    return np.append(clauses.confidence, np.nan)[_ints(found.fill_null(-1))]


def _token_spans(column: pa.ListArray, offsets: Ints) -> tuple[Ints, Ints]:
    """Numbered through the batch, not within each sentence."""
    items, origin = column.flatten(), offsets[owners(_offsets(column))]
    return origin + _ints(items.field("token_start")), origin + _ints(items.field("token_end"))


def _has_any(column: pa.ListArray, field: str) -> Mask:
    """For each row, whether some item of its list has a value in this field."""
    is_valid = column.flatten().field(field).is_valid().to_numpy(zero_copy_only=False)
    return np.diff(offsets_of(is_valid)[_offsets(column)]) > 0


def _bits(tags: pa.StringArray) -> Ints:
    return Symbols.of(tags).lookup(lambda names: bits_of(names.split("-")))


def _offsets(column: pa.ListArray) -> Ints:
    return offsets_of(_ints(column.value_lengths()))


def _ints(array: pa.Array) -> Ints:
    return array.to_numpy().astype(np.int64)
