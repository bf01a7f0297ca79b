"""The `clauses` of a row."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clausefunc.arrays import Ints, offsets_of
from clausefunc.arrow import from_numpy, lists, substrings
from clausefunc.results import schema
from clausefunc.results.structs import Columns, index_from, struct_of, token_span
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch, Forest, Spans
from clausefunc.syntax.labels import tag_of, tags_in
from clausefunc.syntax.lemmas import lemma
from clausefunc.syntax.links import Links, enclosing, link
from clausefunc.syntax.predications import Analysis, Kind, analyse


def clauses_of_trees(batch: Batch, links: Links) -> tuple[pa.ListArray, Ints]:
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
    return lists(offsets, struct_of(schema.CLAUSE, columns)), of_node


def clauses_of_spans(batch: Batch, spans: Spans) -> pa.ListArray:
    parent, blank = enclosing(spans.start, spans.end), Symbols.missing(len(spans))
    as_trees = Forest(spans.start, spans.end, spans.confidence, blank, parent, blank.codes)
    owner = link(replace(batch, forest=as_trees)).parent[len(spans) : -1]
    columns = _span_columns(batch, spans, parent, owner)
    return lists(batch.offsets_in(spans.start), struct_of(schema.CLAUSE, columns))


def _span_columns(batch: Batch, spans: Spans, parent: Ints, owner: Ints) -> Columns:
    """`owner` is the innermost clause of each token."""
    depth, above = (parent >= 0).astype(np.int64), parent
    while (above >= 0).any():  # each round doubles the reach
        depth, above = depth + np.append(depth, 0)[above], np.append(above, -1)[above]
    confidence = spans.confidence.round(3)
    return {
        **token_span(batch, spans.start, spans.end),
        "char_start": batch.text.char_starts[spans.start],
        "char_end": batch.text.char_ends[spans.end - 1],
        "text": batch.text.between(spans.start, spans.end),
        "own_text": _own_texts(batch, spans, owner),
        "depth": depth,
        "parent": index_from(parent, batch.offsets_in(spans.start)[batch.sentence_of[spans.start]]),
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
    return lists(offsets, struct_of(schema.ADVERBIAL, columns))


def _lemmas(batch: Batch, tokens: Ints) -> pa.StringArray:
    """Null for a negative token."""
    present = np.maximum(tokens, 0)
    lemmas = map(lemma, batch.words[present].to_list(), batch.pos[present].to_list())
    return pa.array([found or None for found in lemmas], pa.string(), mask=tokens < 0)
