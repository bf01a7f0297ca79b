"""A tagged batch as Arrow rows. Tokens, nodes and clauses are numbered within their sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clausefunc.arrays import Ints, offsets_of
from clausefunc.arrow import from_numpy, lists, substrings
from clausefunc.reading.blocks import Parsed
from clausefunc.results import schema, tree_text
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch, Forest, Spans
from clausefunc.syntax.clause_spans import clause_spans
from clausefunc.syntax.heads import find_heads
from clausefunc.syntax.labels import tag_names, tag_of, tags_in
from clausefunc.syntax.lemmas import lemma
from clausefunc.syntax.links import Links, enclosing, link
from clausefunc.syntax.predications import Analysis, Kind, analyse

Columns = Mapping[str, pa.Array | np.ndarray]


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
        clauses, clause_of_node = _predications(batch, links)
    else:
        clauses, clause_of_node = _brackets(batch, batch.clauses), np.full(links.nodes, -1)
    spans = clause_spans(batch)
    bare_spans = _token_span(batch, spans.start, spans.end)
    return _struct(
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
            "clause_spans": lists(batch.offsets_in(spans.start), _struct(schema.SPAN, bare_spans)),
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
        **_token_span(batch, forest.start, forest.end),
        "label": forest.label.strings(),
        "tags": tag_names(forest.tags).strings(),
        "parent": _index(forest.parent, offsets[sentence]),
        "head": head - batch.offsets[sentence],
        "clause": _index(clause, 0),
    }
    if batch.given_tags is not None:
        columns["given_tags"] = tag_names(batch.given_tags).strings()
    return lists(offsets, _struct(schema.CONSTITUENT, columns))


def _predications(batch: Batch, links: Links) -> tuple[pa.ListArray, Ints]:
    """The clauses, and the one that each node belongs to."""
    found = analyse(links)
    core = np.flatnonzero(found.is_core)
    core = core[np.argsort(found.shown[core], kind="stable")]
    shown, verb = found.shown[core], found.verb[core]
    row_of = np.full(len(links.code), -1)
    row_of[core] = np.arange(len(core))
    row_of = row_of[found.host]

    def text_of(first: Ints, last: Ints) -> pa.StringArray:
        return batch.text.between(links.start[first], links.end[last])

    tags = [tags_in(bits) for bits in found.tags[core].tolist()]
    spans = Spans(links.start[shown], links.end[shown], batch.trees.confidence[shown])
    parent, owner = row_of[links.parent[found.top[core]]], row_of[links.parent[links.nodes : -1]]
    columns = {
        **_span_columns(batch, spans, parent, owner),
        "marker": text_of(found.marker_first[core], found.marker_last[core]),
        "label": batch.trees.label[shown].strings(),
        "kind": Symbols(found.kind[core], [kind.name.lower() for kind in Kind]).strings(),
        "finite": found.finite[core] > 0,
        "function_tags": pa.array(tags, pa.list_(pa.string())),
        "subject": text_of(found.subject[core], found.subject[core]),
        "verb": text_of(verb, verb),
        "lemma": _lemmas(batch, verb - links.nodes),
        "adverbials": _adverbials(batch, found, row_of, len(core)),
    }
    offsets = batch.offsets_in(spans.start)
    of_node = row_of[: links.nodes] - offsets[batch.sentence_of[batch.trees.start]]
    return lists(offsets, _struct(schema.CLAUSE, columns)), of_node


def _brackets(batch: Batch, spans: Spans) -> pa.ListArray:
    parent, blank = enclosing(spans.start, spans.end), Symbols.missing(len(spans))
    as_trees = Forest(spans.start, spans.end, spans.confidence, blank, parent, blank.codes)
    owner = link(replace(batch, forest=as_trees)).parent[len(spans) : -1]
    columns = _span_columns(batch, spans, parent, owner)
    return lists(batch.offsets_in(spans.start), _struct(schema.CLAUSE, columns))


def _span_columns(batch: Batch, spans: Spans, parent: Ints, owner: Ints) -> Columns:
    """`owner` is the innermost clause of each token."""
    depth, above = (parent >= 0).astype(np.int64), parent
    while (above >= 0).any():  # each round doubles the reach
        depth, above = depth + np.append(depth, 0)[above], np.append(above, -1)[above]
    confidence = spans.confidence.round(3)
    return {
        **_token_span(batch, spans.start, spans.end),
        "char_start": batch.text.char_starts[spans.start],
        "char_end": batch.text.char_ends[spans.end - 1],
        "text": batch.text.between(spans.start, spans.end),
        "own_text": _own_texts(batch, spans, owner),
        "depth": depth,
        "parent": _index(parent, batch.offsets_in(spans.start)[batch.sentence_of[spans.start]]),
        "confidence": from_numpy(confidence, pa.float64(), valid=~np.isnan(confidence)),
    }


def _own_texts(batch: Batch, spans: Spans, owner: Ints) -> pa.StringArray:
    """Each clause's own tokens with the space before each, less the commas that are left over."""
    text, token = batch.text, np.flatnonzero(owner >= 0)
    token = token[(token >= spans.start[owner[token]]) & (token < spans.end[owner[token]])]
    token = token[np.argsort(owner[token], kind="stable")]
    is_first = np.diff(owner[token], prepend=-1) != 0
    starts = np.where(is_first, text.byte_starts[token], text.byte_ends[token - 1])
    groups = offsets_of(np.bincount(owner[token], minlength=len(spans)))
    joined = substrings(text.data, starts, text.byte_ends[token], groups)
    tidied = pc.replace_substring(pc.replace_substring(joined, ",,", ""), ",.", ".")
    return pc.utf8_trim(tidied, ",; \r\n")


def _adverbials(batch: Batch, found: Analysis, row_of: Ints, rows: int) -> pa.ListArray:
    node = np.flatnonzero(found.adverbial_of >= 0)
    node = node[np.argsort(row_of[found.adverbial_of[node]], kind="stable")]
    forest = batch.trees
    columns = {
        "function": tag_of(forest.tags[node], "form_function").strings(),
        "text": batch.text.between(forest.start[node], forest.end[node]),
    }
    offsets = offsets_of(np.bincount(row_of[found.adverbial_of[node]], minlength=rows))
    return lists(offsets, _struct(schema.ADVERBIAL, columns))


def _lemmas(batch: Batch, tokens: Ints) -> pa.StringArray:
    """Null for a negative token."""
    present = np.maximum(tokens, 0)
    lemmas = map(lemma, batch.words[present].to_list(), batch.pos[present].to_list())
    return pa.array([found or None for found in lemmas], pa.string(), mask=tokens < 0)


def _token_span(batch: Batch, start: Ints, end: Ints) -> Columns:
    origin = batch.offsets[batch.sentence_of[start]]
    return {"token_start": start - origin, "token_end": end - origin}


def _index(values: Ints, origin: Ints | int) -> pa.Array:
    return from_numpy(values - origin, pa.int32(), valid=values >= 0)


def _struct(kind: pa.StructType, columns: Columns) -> pa.StructArray:
    """Fields that are not among the columns are null."""
    fields, size = list(kind), len(next(iter(columns.values())))
    arrays = []
    for field in fields:
        column = columns[field.name] if field.name in columns else pa.nulls(size, field.type)
        arrays.append(from_numpy(column, field.type) if isinstance(column, np.ndarray) else column)
    return pa.StructArray.from_arrays(arrays, fields=fields)
