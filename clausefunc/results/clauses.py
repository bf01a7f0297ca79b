"""The `clauses` of a row."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from clausefunc.arrays import Ints, Mask, offsets_of
from clausefunc.arrow import factorise, from_numpy, lists
from clausefunc.results import schema
from clausefunc.results.structs import Columns, index_from, struct_of, token_span
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch, Forest, Spans
from clausefunc.syntax.grammar.analysis import Analysis
from clausefunc.syntax.grammar.categories import SBARQ
from clausefunc.syntax.grammar.passages import Writer
from clausefunc.syntax.grammar.tree import Kind, field, names_of
from clausefunc.syntax.labels import tag_of, tags_in
from clausefunc.syntax.links import enclosing, link


class ClauseIndex(NamedTuple):
    """The rows of a batch, numbered through all its sentences; -1 stands for none."""

    spans: Spans
    offsets: Ints  # of the sentences
    parent: Ints
    is_fragment: Mask
    of_token: Ints
    core: Ints  # these three are empty where a model gave only brackets
    node: Ints  # of the forest, with the row's span
    of_node: Ints


def index_clauses(batch: Batch, analysis: Analysis) -> ClauseIndex:
    tree = analysis.tree
    core = np.flatnonzero(tree["is_core"])
    cores = tree[core]
    is_fragment = cores["kind"] == Kind.FRAGMENT
    # A question's span takes in its wh-phrase.
    is_in_question = (tree["label"][cores["parent"]] & SBARQ != 0) & (cores["top"] != core)
    spanned = np.where(is_in_question & ~cores["is_later_conjunct"], cores["parent"], core)
    order = np.lexsort((spanned, tree["start"][spanned]))
    core, spanned, cores = core[order], spanned[order], cores[order]
    is_fragment = is_fragment[order]

    row_of_core = np.full(len(tree), -1)
    row_of_core[core] = np.arange(len(core))
    of_item = row_of_core[tree["clause"]]
    confidence = analysis.confidence[spanned]
    spans = Spans(field(tree, "start", spanned), field(tree, "end", spanned), confidence)
    node = analysis.node_of_item[np.where(is_fragment, cores["first_child"], spanned)]
    return ClauseIndex(
        spans,
        batch.offsets_in(spans.start),
        row_of_core[cores["superordinate"]],
        is_fragment,
        of_item[analysis.item_of_token],
        core,
        node,
        of_item[analysis.item_of_node],
    )


def index_spans(batch: Batch, brackets: Spans) -> ClauseIndex:
    """A row for each bracket, and for each sentence that has none."""
    is_bare = (np.diff(batch.offsets_in(brackets.start)) == 0) & (np.diff(batch.offsets) > 0)
    spans = Spans.nest(
        np.append(brackets.start, batch.offsets[:-1][is_bare]),
        np.append(brackets.end, batch.offsets[1:][is_bare]),
        np.append(brackets.confidence, np.full(is_bare.sum(), np.nan)),
    )
    parent, blank = enclosing(spans.start, spans.end), Symbols.missing(len(spans))
    as_trees = Forest(spans.start, spans.end, spans.confidence, blank, parent, blank.codes)
    of_token = link(replace(batch, forest=as_trees)).parent[len(spans) : -1]
    is_fragment, none = is_bare[batch.sentence_of[spans.start]], np.zeros(0, np.int64)
    offsets = batch.offsets_in(spans.start)
    return ClauseIndex(spans, offsets, parent, is_fragment, of_token, none, none, none)


def clause_rows(
    batch: Batch, index: ClauseIndex, analysis: Analysis | None, lemmas: Symbols, writer: Writer
) -> pa.ListArray:
    spans = index.spans
    confidence = spans.confidence.round(3)
    columns = {
        **token_span(batch, spans.start, spans.end),
        "char_start": batch.text.char_starts[spans.start],
        "char_end": batch.text.char_ends[spans.end - 1],
        "text": batch.text.between(spans.start, spans.end),
        "own_text": _own_texts(index, writer),
        "depth": _depths(index.parent),
        "parent": index_from(index.parent, index.offsets[batch.sentence_of[spans.start]]),
        "confidence": from_numpy(confidence, pa.float64(), valid=~np.isnan(confidence)),
    }
    if analysis is None:
        columns["kind"] = names_of(Kind, index.is_fragment * Kind.FRAGMENT)
    else:
        columns |= _grammar_columns(batch, index, analysis, lemmas, writer)
    return lists(index.offsets, struct_of(schema.CLAUSE, columns))


def _depths(parent: Ints) -> Ints:
    """[-1, 0, 1, 0] -> [0, 1, 2, 1]"""
    depth, above = (parent >= 0).astype(np.int64), parent
    while (above >= 0).any():  # each round doubles the reach
        depth, above = depth + np.append(depth, 0)[above], np.append(above, -1)[above]
    return depth


def _own_texts(index: ClauseIndex, writer: Writer) -> pa.StringArray:
    token = np.flatnonzero(index.of_token >= 0)
    row = index.of_token[token]
    is_in_span = (token >= index.spans.start[row]) & (token < index.spans.end[row])
    token, row = token[is_in_span], row[is_in_span]
    offsets = offsets_of(np.bincount(row, minlength=len(index.spans)))
    by_row = token[np.argsort(row, kind="stable")]
    return writer.write(writer.tidy(by_row, offsets, is_whole=True))


def _grammar_columns(
    batch: Batch, index: ClauseIndex, analysis: Analysis, lemmas: Symbols, writer: Writer
) -> Columns:
    tree = analysis.tree
    cores, start, end = tree[index.core], tree["start"], tree["end"]
    subject, verb = cores["subject"], cores["verb"]
    labels = Symbols.concat([batch.trees.label, Symbols.missing(1)])
    tag_sets, tag_set_of_row = factorise(cores["clause_tags"])
    tags = pa.array([tags_in(bits) for bits in tag_sets], pa.list_(pa.string()))
    return {
        "marker": writer.spans(cores["marker_start"], cores["marker_end"]),
        "label": labels[index.node].strings(valid=index.node >= 0),
        "kind": names_of(Kind, cores["kind"]),
        "finite": cores["is_finite"],
        "function_tags": tags.take(from_numpy(tag_set_of_row, pa.int64())),
        "subject": writer.spans(start[subject], end[subject]),
        "verb": writer.spans(start[verb], end[verb]),
        "lemma": lemmas[start[verb]].strings(valid=verb > 0),
        "adverbials": _adverbials(index, analysis, writer),
    }


def _adverbials(index: ClauseIndex, analysis: Analysis, writer: Writer) -> pa.ListArray:
    found = analysis.tree[np.flatnonzero(analysis.tree["modifies"])]
    by_item = np.argsort(index.core)
    row = by_item[np.searchsorted(index.core, found["modifies"], sorter=by_item)]
    found = found[np.lexsort((found["start"], row))]
    columns = {
        "function": tag_of(found["tags"], "form_function").strings(),
        "text": writer.spans(found["start"], found["end"]),
    }
    offsets = offsets_of(np.bincount(row, minlength=len(index.spans)))
    return lists(offsets, struct_of(schema.ADVERBIAL, columns))
