"""Ways to walk trees from a kernel.

Phrases and tokens are both *items* here: a forest's nodes come first, then its tokens. The last
item is a blank that stands for "none", so that index -1 is always safe to follow.
"""

from typing import NamedTuple

import numpy as np

from clausefunc.arrays import Ints
from clausefunc.kernels import kernel
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.labels import CODE


class Links(NamedTuple):
    nodes: int  # the item of token t is nodes + t
    code: Ints  # of the label or POS tag, see labels.CODE
    tags: Ints
    start: Ints
    end: Ints
    parent: Ints
    first: Ints  # child
    last: Ints
    previous: Ints  # sibling
    next: Ints


def item_labels(batch: Batch) -> Symbols:
    return Symbols.concat([batch.trees.label, batch.pos, Symbols.missing(1)])


def link(batch: Batch) -> Links:
    forest, tokens = batch.trees, np.arange(len(batch.words))
    size = len(forest) + len(tokens) + 1
    links = Links(
        len(forest),
        item_labels(batch).encode(CODE, unknown=0),
        np.concatenate([forest.tags, np.zeros(len(tokens) + 1, np.int64)]),
        np.concatenate([forest.start, tokens, [0]]),
        np.concatenate([forest.end, tokens + 1, [0]]),
        *np.full((5, size), -1),
    )
    links.parent[: len(forest)] = forest.parent
    _connect(links)
    return links


@kernel
def _connect(links: Links) -> None:
    node, innermost = 0, -1
    for token in range(len(links.code) - links.nodes - 1):
        while innermost >= 0 and links.end[innermost] <= token:
            innermost = links.parent[innermost]
        while node < links.nodes and links.start[node] == token:
            _append_child(links, links.parent[node], node)
            innermost = node
            node += 1
        _append_child(links, innermost, links.nodes + token)


@kernel
def _append_child(links: Links, parent: int, child: int) -> None:
    if parent < 0:
        return
    sibling = links.last[parent]
    if sibling < 0:
        links.first[parent] = child
    else:
        links.next[sibling] = child
    links.parent[child], links.previous[child], links.last[parent] = parent, sibling, child


def enclosing(start: Ints, end: Ints) -> Ints:
    """For nested spans in preorder, the index of the closest span around each, or -1."""
    parent = np.empty(len(start), np.int64)
    _enclose(start, end, parent)
    return parent


@kernel
def _enclose(start: Ints, end: Ints, parent: Ints) -> None:
    for span in range(len(start)):
        around = span - 1
        while around >= 0 and end[around] <= start[span]:
            around = parent[around]
        parent[span] = around
