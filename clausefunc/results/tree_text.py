"""Trees as text, one a line."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clausefunc.arrays import Ints
from clausefunc.arrow import factorise, string_buffers, substrings
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch, TreeSource
from clausefunc.syntax.labels import TAGS, retag
from clausefunc.syntax.spelling import tree_safe

_FAILED_PARSE = "(())"


def write(batch: Batch) -> pa.StringArray:
    if batch.tree_source is None:
        return _built(batch)
    lines = _retagged(batch, batch.tree_source)
    return pc.if_else(np.diff(batch.offsets) > 0, lines, _FAILED_PARSE)


def _with_tags(labels: Symbols, tags: Ints) -> Symbols:
    pairs, codes = factorise(labels.codes << len(TAGS) | tags)
    split = (divmod(pair, 1 << len(TAGS)) for pair in pairs)
    return Symbols(codes, [retag(labels.names[code], bits) for code, bits in split])


def _built(batch: Batch) -> pa.StringArray:
    forest, tokens = batch.trees, np.arange(len(batch.words))
    first, stop = batch.offsets[:-1], batch.offsets[1:]
    ends = np.concatenate([forest.end, stop[first < stop], tokens + 1])
    # Each part with the token that it stands at. At one token, they come in this order.
    parts = [
        (first, Symbols((first < stop).astype(np.int64), [_FAILED_PARSE, "(ROOT"])),
        (forest.start, _with_tags(forest.label, forest.tags).rename(" ({}".format)),
        (tokens, batch.pos.rename(lambda tag: f" ({tree_safe(tag)} ")),
        (tokens, batch.words.rename(tree_safe)),
        (np.sort(ends) - 1, Symbols(np.zeros_like(ends), [")"])),
    ]
    order = np.concatenate([place for place, _ in parts]).argsort(kind="stable")
    sentences = np.append(np.flatnonzero(order < len(batch)), len(order))
    return Symbols.concat(part for _, part in parts)[order].strings(sentences)


def _retagged(batch: Batch, source: TreeSource) -> pa.StringArray:
    """The given text between the labels, and new labels in their places."""
    labels = _with_tags(source.labels, batch.trees.tags)
    names, bounds = string_buffers(pa.array(labels.names, pa.string()))
    bounds += len(source.data)
    node_offsets = batch.offsets_in(batch.trees.start)
    firsts = 2 * node_offsets + np.arange(len(node_offsets))
    label_at = 2 * np.arange(len(labels)) + batch.sentence_of[batch.trees.start] + 1
    starts, ends = np.empty((2, firsts[-1]), np.int64)
    starts[firsts[:-1]], ends[firsts[1:] - 1] = source.offsets[:-1], source.offsets[1:]
    starts[label_at], ends[label_at] = bounds[labels.codes], bounds[labels.codes + 1]
    ends[label_at - 1], starts[label_at + 1] = source.label_starts, source.label_ends
    return substrings(np.concatenate([source.data, names]), starts, ends, firsts)
