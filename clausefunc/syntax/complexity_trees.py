"""Tregex's relations on all the trees of a batch at once.

A set of nodes is a mask over the items of `links.Links`. Each relation takes the set on its right
and gives the set on its left: `VP < CC` is `labelled("VP") & has_child(labelled("CC"))`.
"""

from functools import cached_property

import numpy as np

from clausefunc.arrays import Ints, Mask, offsets_of
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.labels import CODE, INVENTORY, label_set
from clausefunc.syntax.links import Links

# Collins's rules as Tregex has them, for the labels whose heads the patterns ask about. They are
# apart from heads.py because a published measure must not move when our own grammar does.
_HEAD_PREFERENCES = {
    "S": "TO IN VP S SBAR ADJP UCP NP",
    "SBAR": "WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG",
    "SINV": "VBZ VBD VBP VB MD VP S SINV ADJP NP",
    "SQ": "VBZ VBD VBP VB MD VP SQ",
    "VP": "TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS JJ NP NNP",
}
_UNRANKED = 100
_RANK = np.full((len(INVENTORY), len(INVENTORY)), _UNRANKED)  # by parent and child
for _parent, _children in _HEAD_PREFERENCES.items():
    for _rank, _child in enumerate(_children.split()):
        _RANK[CODE[_parent], CODE[_child]] = _rank
_PUNCTUATION = "'' `` -LRB- -RRB- . : ,"


class Trees:
    def __init__(self, batch: Batch, links: Links) -> None:
        self._batch, self._links = batch, links
        self._size = len(links.code)
        self._sentence = np.append(batch.sentence_of[links.start[:-1]], len(batch))
        self.is_top: Mask = links.parent < 0  # > ROOT
        # Sisters share a family: their parent, or their sentence's ROOT, which is not an item.
        self._family = np.where(self.is_top, self._size + self._sentence, links.parent)
        self._families = self._size + len(batch) + 1
        # Nodes are in preorder, so those under a node lie between it and this place.
        self._subtree_end = np.searchsorted(links.start[: links.nodes], links.end[: links.nodes])

    def count(self, items: Mask) -> Ints:
        """For each sentence."""
        return np.bincount(self._sentence[items], minlength=len(self._batch))

    def labelled(self, labels: str) -> Mask:
        return label_set(*labels.split())[self._links.code]

    def spelt(self, words: str) -> Mask:
        tokens = np.zeros(self._size, np.bool_)
        tokens[self._links.nodes : -1] = self._batch.words.among(words.split())
        return tokens

    def has_parent(self, parents: Mask) -> Mask:
        """A > B"""
        return parents[self._links.parent]

    def has_child(self, children: Mask) -> Mask:
        """A < B"""
        families = np.zeros(self._families, np.bool_)
        families[self._family[children]] = True
        return families[: self._size]

    def has_first_child(self, children: Mask) -> Mask:
        """A <, B"""
        return children[self._links.first]

    def has_head(self, children: Mask) -> Mask:
        """A <# B"""
        return children[self._head_child]

    def dominates(self, items: Mask) -> Mask:
        """A << B"""
        links, nodes = self._links, self._links.nodes
        nodes_before, tokens_before = offsets_of(items[:nodes]), offsets_of(items[nodes:])
        has_node = nodes_before[self._subtree_end] > nodes_before[1:]
        has_token = tokens_before[links.end[:nodes]] > tokens_before[links.start[:nodes]]
        return self._of_nodes(has_node | has_token)

    def is_under(self, ancestors: Mask) -> Mask:
        """A >> B, where A is a phrase"""
        nodes = self._links.nodes
        reach = np.maximum.accumulate(np.where(ancestors[:nodes], self._subtree_end, 0))
        return self._of_nodes(np.append(0, reach)[:nodes] > np.arange(nodes))

    def has_earlier_sister(self, sisters: Mask) -> Mask:
        """A $-- B"""
        return self._least_in_family(self._links.start, sisters) < self._links.start

    def has_later_sister(self, sisters: Mask) -> Mask:
        """A $++ B"""
        return self._least_in_family(-self._links.start, sisters) < -self._links.start

    def has_next_sister(self, sisters: Mask) -> Mask:
        """A $+ B"""
        return sisters[self._next_sister]

    def _of_nodes(self, nodes: Mask) -> Mask:
        return np.append(nodes, np.zeros(self._size - len(nodes), np.bool_))

    def _least_in_family(self, values: Ints, among: Mask) -> Ints:
        """For each item, the least value among it and its sisters."""
        least = np.full(self._families, np.iinfo(np.int64).max)
        np.minimum.at(least, self._family[among], values[among])
        return least[self._family]

    @cached_property
    def _next_sister(self) -> Ints:
        """`Links` leaves the items at the top of a sentence unconnected."""
        tops = np.flatnonzero(self.is_top[:-1])
        tops = tops[np.argsort(self._links.start[tops])]
        are_sisters = self._sentence[tops[:-1]] == self._sentence[tops[1:]]
        following = self._links.next.copy()
        following[tops[:-1][are_sisters]] = tops[1:][are_sisters]
        return following

    @cached_property
    def _head_child(self) -> Ints:
        """The leftmost child of the most preferred label, or the conjunct before that one."""
        links = self._links
        rank = _RANK[links.code[links.parent], links.code]
        preference = rank * self._size + links.start
        is_child = self.has_parent(self.labelled(" ".join(_HEAD_PREFERENCES)))
        best = np.flatnonzero(preference == self._least_in_family(preference, is_child))
        conjunct = links.previous[links.previous[best]]
        is_joined = self.labelled("CC CONJP")[links.previous[best]] & (conjunct >= 0)
        is_joined &= ~self.labelled(_PUNCTUATION)[conjunct]
        head = np.full(self._size, -1)
        head[links.parent[best]] = np.where(is_joined, conjunct, best)
        return head
