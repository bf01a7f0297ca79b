"""All that the function network sees of a tree node: nearby labels, words and siblings."""

from dataclasses import dataclass, replace

import numpy as np

from clausefunc.arrays import Floats, Ints
from clausefunc.kernels import kernel
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.heads import CONTENT_HEADED, find_heads
from clausefunc.syntax.labels import CODE, INVENTORY, PUNCTUATION, label_set
from clausefunc.syntax.links import Links, link
from clausefunc.syntax.spelling import plain

LABEL_VALUES = len(INVENTORY) + 1
_IS_PUNCTUATION = label_set(*PUNCTUATION)
_SET_SIZE = 48  # phrases, verbs, punctuation and CC: the first codes of the inventory


@dataclass(frozen=True)
class Surroundings:
    """One row for each node."""

    words: Symbols
    tokens: Ints  # indexes `words`; -1 for none
    labels: Ints  # label codes and small counts, below LABEL_VALUES
    label_sets: Ints  # bit sets of the labels to the left, to the right and below

    def word_codes(self) -> Ints:
        return np.append(self.words.codes, -1)[self.tokens]

    def flags(self, nodes: Ints | slice) -> Floats:
        """The label sets of some nodes as ones and zeros."""
        sets = np.ascontiguousarray(self.label_sets[nodes], "<i8")
        packed = sets.view(np.uint8).reshape(len(sets), -1, 8)[..., : _SET_SIZE // 8]
        return np.unpackbits(packed, axis=-1).reshape(len(sets), -1).astype(np.float32)


def surroundings(batch: Batch) -> Surroundings:
    links = link(replace(batch, pos=_common_pos(batch)))
    # Treebanks disagree on whether the preposition "to" is TO or IN.
    links.code[(links.code == CODE["TO"]) & (links.code[links.parent] == CODE["PP"])] = CODE["IN"]
    head_child, head = find_heads(links)
    content = find_heads(links, CONTENT_HEADED).word
    left, right, before, after, below = np.zeros((5, len(links.code)), np.int64)
    _look_sideways(links, left, right, before, after, below)

    node = np.arange(links.nodes)
    parent = links.parent[node]
    grandparent = links.parent[parent]
    start, end = links.start[node], links.end[node]
    sentence = batch.sentence_of[start]

    def token(at: Ints) -> Ints:
        within = (at >= batch.offsets[sentence]) & (at < batch.offsets[sentence + 1])
        return np.where(within, at + links.nodes, -1)

    words = [
        *(head[node], content[node], content[parent], head[parent], head[grandparent]),
        *(token(start), token(start + 1), token(end - 1), token(start - 1), token(end)),
        *(content[left[node]], content[right[node]], content[left[grandparent]]),
    ]
    items = [
        *(node, parent, grandparent, links.parent[grandparent]),
        *(links.previous[node], left[node], left[left[node]]),
        *(links.next[node], right[node], right[right[node]]),
        *(links.first[node], right[links.first[node]], links.last[node], head_child[node]),
        *(left[parent], right[parent], links.first[left[node]], links.first[right[node]]),
        *(links.first[links.last[node]], links.last[links.last[node]]),
    ]
    counts = [
        np.log2(end - start) * 2,
        np.sign(start - links.start[head_child[parent]]) + 1,
        np.log2(np.abs(head[node] - head[parent]) + 1) * 2,
    ]
    labels = [*(links.code[item] for item in (*items, *words)), *counts]
    tokens = np.stack(words, axis=1) % len(links.code) - links.nodes
    return Surroundings(
        batch.words,
        np.where(tokens < len(batch.words), tokens, -1),
        np.stack(labels, axis=1).clip(max=LABEL_VALUES - 1).astype(np.int8),
        np.stack([before[node], after[node], below[node], before[parent], after[parent]], axis=1),
    )


def _common_pos(batch: Batch) -> Symbols:
    """Brackets and quotation marks under one tag each, whichever treebank they come from."""
    tags = {"(": "-LRB-", ")": "-RRB-", '"': '"'}
    marks = batch.words.rename(lambda word: tags.get(plain(word), ""))
    return batch.pos.replace(~marks.among([""]), marks)


@kernel
def _look_sideways(
    links: Links, left: Ints, right: Ints, before: Ints, after: Ints, below: Ints
) -> None:
    """Each item's nearest siblings that are not punctuation, and the sets of all of them."""
    left[:] = -1
    right[:] = -1
    for node in range(links.nodes):
        below[node] = _sweep(links.code, links.first[node], links.next, left, before)
        _sweep(links.code, links.last[node], links.previous, right, after)


@kernel
def _sweep(code: Ints, child: int, onwards: Ints, nearest: Ints, passed: Ints) -> int:
    last, seen = -1, 0
    while child >= 0:
        nearest[child], passed[child] = last, seen
        seen |= 1 << (code[child] if code[child] < _SET_SIZE else 0)
        last = last if _IS_PUNCTUATION[code[child]] else child
        child = onwards[child]
    return seen
