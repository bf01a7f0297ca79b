"""Base chunks: from trees, from any common tagging scheme, and compressed to their heads."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from clausefunc.arrays import Ints, Mask
from clausefunc.kernels import kernel
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch, Forest
from clausefunc.syntax.clause_spans import follows_verbs, verb_complements
from clausefunc.syntax.heads import CHUNK_HEADED, find_heads
from clausefunc.syntax.labels import CODE, INVENTORY, PUNCTUATION, label_set
from clausefunc.syntax.links import Links, link

_TYPES = {
    **{label: label for label in "ADJP ADVP CONJP INTJ LST NP PP PRT SBAR UCP VP".split()},
    **dict.fromkeys(("NAC", "NML", "NX", "QP", "WHNP"), "NP"),
    **{"WHADJP": "ADJP", "WHADVP": "ADVP", "WHPP": "PP"},
}
_HAS_MODIFIERS = label_set("NP", "NML", "NX", "NAC", "QP", "WHNP", "ADJP", "ADVP", "WHADJP")
_MODIFIER = label_set("ADJP", "ADVP", "NML", "NX", "NAC", "QP", "UCP", "WHADJP", "WHADVP")
_NEVER_AT_EDGE = label_set(*PUNCTUATION, "CC")
_VP, _ADVP, _NP, _POS = CODE["VP"], CODE["ADVP"], CODE["NP"], CODE["POS"]


def chunk_tags(types: Symbols, begins: Mask) -> Symbols:
    """B-NP, I-NP and O, from each token's type, which is empty outside chunks."""
    names = [f"{mark}-{name}" if name else "O" for name in types.names for mark in "IB"]
    return Symbols(types.codes * 2 + begins, names)


def to_iob2(tags: Symbols, offsets: Ints) -> Symbols:
    """Tags in IOB1, IOB2, IOE, IOBES or BILOU, as IOB2. Missing tags stay missing."""
    types = tags.rename(lambda tag: tag[2:]).distinct()
    begins = tags.lookup(lambda tag: tag[:1] in ("B", "S", "U"), np.bool_)
    closes = tags.lookup(lambda tag: tag[:1] in ("E", "L", "S", "U"), np.bool_)
    begins[1:] |= closes[:-1] | (types.codes[1:] != types.codes[:-1])
    begins[offsets[:-1][offsets[:-1] < len(begins)]] = True
    return chunk_tags(types, begins).replace(tags.among([""]), tags)


def chunks_from_trees(batch: Batch) -> Symbols:
    """Chunks in the style of CoNLL-2000: a phrase's own words, and its leading modifiers."""
    links = link(batch)
    chunk = np.arange(len(links.code))
    _merge_phrases(links, find_heads(links).child, verb_complements(links), chunk)
    of_token = chunk[links.parent[links.nodes : -1]]
    code = links.code[links.nodes : -1]
    # A possessive opens the chunk of what is possessed: [Spain] ['s coast].
    possessive = np.flatnonzero((code[:-1] == _POS) & (np.diff(batch.sentence_of) == 0))
    possessive = possessive[links.code[of_token[possessive + 1]] == _NP]
    of_token[possessive] = of_token[possessive + 1]
    begins = np.diff(of_token, prepend=-1) != 0
    outside = _NEVER_AT_EDGE[code] & (begins | np.append(begins[1:], True)[: len(begins)])
    begins[1:] |= outside[:-1]
    types = [_TYPES.get(label, "") for label in INVENTORY]
    return chunk_tags(Symbols(np.where(outside, 0, links.code[of_token]), types), begins)


@kernel
def _merge_phrases(links: Links, head_child: Ints, continues_verbs: Mask, chunk: Ints) -> None:
    for node in range(links.nodes):
        parent, code = links.parent[node], links.code[node]
        if parent < 0:
            continue
        if code == _VP:
            merges = follows_verbs(links, node) or (
                continues_verbs[parent] and chunk[parent] != parent
            )
        elif code == _ADVP and links.code[parent] == _VP:
            merges = links.previous[node] >= 0 and links.code[links.next[node]] == _VP
        elif continues_verbs[node]:
            merges = links.code[links.first[node]] == _VP
        else:
            before_head = links.start[node] <= links.start[head_child[parent]]
            merges = _HAS_MODIFIERS[links.code[parent]] and _MODIFIER[code] and before_head
        if merges:
            chunk[node] = chunk[parent]


class Compressed(NamedTuple):
    """One unit for each chunk, and for each token outside chunks."""

    bounds: Ints  # of the units in the tokens
    offsets: Ints  # of the sentences in the units
    head: Ints  # a token
    label: Symbols  # the chunk's type or, outside chunks, the POS tag


def compress(batch: Batch) -> Compressed:
    inside = batch.chunks.lookup(lambda tag: tag.startswith("I-"), np.bool_)
    bounds = np.append(np.flatnonzero(~inside), len(inside))
    start, end = bounds[:-1], bounds[1:]
    types = batch.chunks[start].rename(lambda tag: tag[2:])
    label = types.replace(types.among([""]), batch.pos[start])
    flat = Forest(start, end, np.zeros(len(start)), label, np.full(len(start), -1), start * 0)
    links = link(replace(batch, forest=flat))
    head = find_heads(links, CHUNK_HEADED).word[: links.nodes] - links.nodes
    return Compressed(bounds, np.searchsorted(start, batch.offsets), head, label)
