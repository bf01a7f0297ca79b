"""What the span network learns from: a label for each token and for each distinct span.

Nodes over the same span form a chain, and share a label:

    (SBAR-TMP (S (VP leaving)))   ->   chain "SBAR S VP", tags "TMP"
    (S (ADJP-PRD afraid))         ->   chain "S ADJP",    tags " PRD"
"""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from clausefunc.arrays import Floats, Ints, Mask, offsets_of, owners
from clausefunc.arrow import lists
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.clause_spans import clause_spans
from clausefunc.syntax.labels import tag_names
from clausefunc.syntax.links import link
from clausefunc.syntax.spelling import plain

# CRAFT wraps whole sentences in these; they tell the layout of a page, not syntax.
_LAYOUT_LABELS = ("CAPTION", "CIT", "HEADING", "TITLE")
_BRACKET_POS = dict.fromkeys("([{", "-LRB-") | dict.fromkeys(")]}", "-RRB-")
_COMPOUND_LABELS = ("ADJP", "NML")


@dataclass(frozen=True)
class BracketExamples:
    lengths: Ints  # of the sentences
    words: Symbols
    token_labels: Symbols
    start: Ints
    end: Ints
    certainty: Floats  # that the span is there: 1 in a treebank
    chain: Symbols
    tags: Symbols


def clause_examples(batch: Batch) -> BracketExamples:
    """Clause brackets. POS and chunk tags, where given, are learned on the side."""
    clauses = clause_spans(batch)
    start, end = np.unique(np.stack([clauses.start, clauses.end]), axis=1)
    token_labels = pc.binary_join_element_wise(batch.pos.strings(), batch.chunks.strings(), " ")
    unlabelled = Symbols.missing(len(start))
    return BracketExamples(
        np.diff(batch.offsets),
        batch.words,
        Symbols.of(token_labels).rename(str.strip),
        start,
        end,
        np.ones(len(start)),
        unlabelled.rename(lambda _: "S"),
        unlabelled,
    )


def tree_examples(batch: Batch) -> BracketExamples:
    """Trees. In every fourth sentence hyphenated words are one token, as in the Penn Treebank."""
    forest, pos = batch.trees, _penn_pos(batch)
    glued = _inside_compounds(batch) & (np.diff(batch.offsets) % 4 == 0)[batch.sentence_of]
    number = offsets_of(~glued)
    bounds = np.append(np.flatnonzero(~glued), len(glued))
    words = Symbols.of(batch.words.strings(bounds))
    is_compound = np.diff(bounds) > 1
    pos = pos[bounds[1:] - 1]
    before_noun = np.append(pos.among(["NN", "NNS", "NNP", "JJ"])[1:], False)[: len(pos)]
    pos = pos.replace(is_compound & before_noun, Symbols.missing(len(pos)).rename(lambda _: "JJ"))

    start, end = number[forest.start], number[forest.end]
    dissolved = (end - start == 1) & is_compound[start] & forest.label.among(_COMPOUND_LABELS)
    kept = ~forest.label.among(_LAYOUT_LABELS) & ~(dissolved & (forest.tags == 0))
    chains = chain_offsets(start[kept], end[kept])
    return BracketExamples(
        np.diff(number[batch.offsets]),
        words,
        pos,
        start[kept][chains[:-1]],
        end[kept][chains[:-1]],
        np.ones(len(chains) - 1),
        chain_names(forest.label[kept], chains),
        chain_names(tag_names(forest.tags[kept]), chains),
    )


def chain_offsets(start: Ints, end: Ints) -> Ints:
    """Where each chain begins among nodes in preorder."""
    is_top = (np.diff(start, prepend=-1) != 0) | (np.diff(end, prepend=-1) != 0)
    return np.append(np.flatnonzero(is_top), len(start))


def chain_names(labels: Symbols, offsets: Ints) -> Symbols:
    return Symbols.of(pc.binary_join(lists(offsets, labels.strings()), " ")).rename(str.rstrip)


def _inside_compounds(batch: Batch) -> Mask:
    """The hyphen and the last word of each word-hyphen-word under one node."""
    links = link(batch)
    parent = links.parent[links.nodes : -1]
    is_hyphen = batch.pos.among(["HYPH"]) & batch.words.among(["-"])
    middle = np.flatnonzero(is_hyphen[1:-1]) + 1
    middle = middle[(parent[middle - 1] == parent[middle]) & (parent[middle + 1] == parent[middle])]
    glued = np.zeros(len(parent), np.bool_)
    glued[middle[parent[middle] >= 0]] = glued[middle[parent[middle] >= 0] + 1] = True
    return glued


def _penn_pos(batch: Batch) -> Symbols:
    """MASC tags most brackets CODE, and most quotation marks as themselves."""
    brackets = batch.words.rename(lambda word: _BRACKET_POS.get(plain(word), ""))
    pos = batch.pos.replace(~brackets.among([""]), brackets)
    is_quote = pos.among(['"'])
    quotes_before = offsets_of(is_quote)
    nth = quotes_before[:-1] - quotes_before[batch.offsets[owners(batch.offsets)]]
    is_last = np.isin(np.arange(1, len(pos) + 1), batch.offsets)
    return pos.replace(is_quote, Symbols(np.where(is_last, 1, nth % 2), ["``", "''"]))
