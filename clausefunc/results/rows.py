"""A tagged batch as Arrow rows. Tokens, nodes and clauses are numbered within their sentence."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from clausefunc.arrays import Ints
from clausefunc.arrow import from_numpy, lists
from clausefunc.reading.blocks import Parsed
from clausefunc.results import schema, tree_text
from clausefunc.results.clauses import clauses_of_spans, clauses_of_trees
from clausefunc.results.structs import index_from, struct_of, token_span
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.clause_spans import clause_spans
from clausefunc.syntax.heads import find_heads
from clausefunc.syntax.labels import tag_names
from clausefunc.syntax.links import Links, link


def document_rows(
    parsed: Parsed, tagged: Batch, model_id: str, run_id: str | None, keep_columns: Sequence[str]
) -> pa.RecordBatch:
    def from_blocks(values: Sequence[str | None]) -> pa.Array:
        return pa.array(values, pa.string()).take(parsed.block)

    blocks = parsed.blocks
    columns = [
        from_blocks([block.doc_id for block in blocks]),
        from_blocks([block.source for block in blocks]),
        from_blocks([block.record_id for block in blocks]),
        *sentence_rows(tagged, parsed.numbers, model_id).flatten(),
        pa.repeat(pa.scalar(run_id, pa.string()), len(tagged)),
        *(from_blocks([block.fields.get(name) for block in blocks]) for name in keep_columns),
    ]
    return pa.RecordBatch.from_arrays(columns, schema=schema.row_schema(keep_columns))


def sentence_rows(batch: Batch, numbers: Ints, model_id: str) -> pa.StructArray:
    links, text = link(batch), batch.text
    first, stop = batch.offsets[:-1], batch.offsets[1:]
    if batch.clauses is None:
        clauses, clause_of_node = clauses_of_trees(batch, links)
    else:
        clauses, clause_of_node = clauses_of_spans(batch, batch.clauses), np.full(links.nodes, -1)
    spans = clause_spans(batch)
    bare_spans = token_span(batch, spans.start, spans.end)
    return struct_of(
        pa.struct(schema.SENTENCE),
        {
            "sentence": numbers,
            "text": text.between(first, stop).fill_null(""),
            "char_start": np.append(text.char_starts, 0)[np.where(first < stop, first, -1)],
            "char_end": np.append(0, text.char_ends)[np.where(first < stop, stop, 0)],
            "tokens": lists(batch.offsets, batch.words.strings()),
            "token_starts": lists(batch.offsets, from_numpy(text.char_starts, pa.int64())),
            "token_ends": lists(batch.offsets, from_numpy(text.char_ends, pa.int64())),
            "pos": lists(batch.offsets, batch.pos.strings()),
            "tree": tree_text.write(batch),
            "clauses": clauses,
            "clause_spans": lists(
                batch.offsets_in(spans.start), struct_of(schema.SPAN, bare_spans)
            ),
            "constituents": _constituents(batch, links, clause_of_node),
            "cut": np.zeros(len(batch), np.bool_) if batch.cut is None else batch.cut,
            "model_id": pa.repeat(model_id, len(batch)),
        },
    )


def _constituents(batch: Batch, links: Links, clause: Ints) -> pa.ListArray:
    forest = batch.trees
    offsets, sentence = batch.offsets_in(forest.start), batch.sentence_of[forest.start]
    head = find_heads(links).word[: links.nodes] - links.nodes
    columns = {
        **token_span(batch, forest.start, forest.end),
        "label": forest.label.strings(),
        "tags": tag_names(forest.tags).strings(),
        "parent": index_from(forest.parent, offsets[sentence]),
        "head": head - batch.offsets[sentence],
        "clause": index_from(clause, 0),
    }
    if batch.given_tags is not None:
        columns["given_tags"] = tag_names(batch.given_tags).strings()
    return lists(offsets, struct_of(schema.CONSTITUENT, columns))
