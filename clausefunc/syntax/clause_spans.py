"""Clause brackets: from trees, and from the starts and ends that a classifier marks."""

import numpy as np

from clausefunc.arrays import Ints, Mask
from clausefunc.kernels import kernel
from clausefunc.syntax.batch import Batch, Spans
from clausefunc.syntax.labels import BIT, CLAUSE_LABELS, CODE, VERBS, label_set
from clausefunc.syntax.links import Links, link

_S, _VP, _PRD = CODE["S"], CODE["VP"], BIT["PRD"]
_IN_VERB_GROUP = label_set(*VERBS, "TO", "RB", "RBR", "RBS", "ADVP")


def clause_spans(batch: Batch, *, shared_task: bool = False) -> Spans:
    """The batch's own brackets or else the distinct spans of its clause nodes.

    `shared_task` leaves out the nodes that CoNLL-2001 does not count.
    """
    if batch.clauses is not None:
        return batch.clauses
    forest = batch.trees
    is_clause = forest.label.among(CLAUSE_LABELS)
    if shared_task:
        is_clause &= ~verb_complements(link(batch))
    start, end = forest.start[is_clause], forest.end[is_clause]
    is_new = np.ones(len(start), np.bool_)
    is_new[1:] = (start[1:] != start[:-1]) | (end[1:] != end[:-1])
    return Spans(start[is_new], end[is_new], forest.confidence[is_clause][is_new])


def verb_complements(links: Links) -> Mask:
    """Each bare S that continues a verb group: "expected [to take]", "made [it clear]"."""
    found = np.zeros(links.nodes, np.bool_)
    _find_verb_complements(links, found)
    return found


@kernel
def _find_verb_complements(links: Links, found: Mask) -> None:
    for node in range(links.nodes):
        if links.code[node] == _S and not links.tags[node] and follows_verbs(links, node):
            first = links.first[node]
            predicates = links.tags[first] | links.tags[links.next[first]]
            found[node] = links.code[first] == _VP or predicates & _PRD != 0


@kernel
def follows_verbs(links: Links, node: int) -> bool:
    """Whether a node is under a VP, with only verbs and adverbs before it."""
    sibling = links.previous[node]
    while _IN_VERB_GROUP[links.code[sibling]]:
        sibling = links.previous[sibling]
    return bool(sibling < 0 and links.code[links.parent[node]] == _VP)


def boundaries(batch: Batch) -> tuple[Mask | None, Mask | None]:
    """Whether a clause starts at each token, and whether one ends; None where nothing tells."""
    has_marks = batch.clause_starts is not None or batch.clause_ends is not None
    if has_marks or (batch.clauses is None and batch.forest is None):
        return batch.clause_starts, batch.clause_ends
    return marks_of(clause_spans(batch), len(batch.words))


def marks_of(spans: Spans, tokens: int) -> tuple[Mask, Mask]:
    starts, ends = np.zeros((2, tokens), np.bool_)
    starts[spans.start] = ends[spans.end - 1] = True
    return starts, ends


def pair_boundaries(starts: Mask, ends: Mask, offsets: Ints) -> Spans:
    """Nested clauses by the five rules of Tjong Kim Sang (2001).

    1, 2. One clause opens at each start, and one closes at each end.
    3. An end is ignored when no clause is open,
    4. and when it would close the outermost open clause before the last word.
    5. Clauses left open close at the last word but one, except that one closes at the last word.
    """
    start = np.flatnonzero(starts)
    end = np.empty(len(start), np.int64)
    _close_clauses(starts, ends, offsets, np.empty(len(start), np.int64), end)
    return Spans.nest(start, end)


@kernel
def _close_clauses(starts: Mask, ends: Mask, offsets: Ints, stack: Ints, end: Ints) -> None:
    opened = 0
    for sentence in range(len(offsets) - 1):
        stop, depth = offsets[sentence + 1], 0
        for token in range(offsets[sentence], stop):
            if starts[token]:
                stack[depth] = opened
                depth, opened = depth + 1, opened + 1
            if ends[token] and token < stop - 1 and depth > 1:
                depth -= 1
                end[stack[depth]] = token + 1
        for level in range(depth):
            end[stack[level]] = stop - 1
        if depth:
            end[stack[depth - 1 if starts[stop - 1] else 0]] = stop
