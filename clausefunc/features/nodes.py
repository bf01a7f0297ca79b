"""The function paper's nine features of a tree node."""

import re
from functools import lru_cache

import numpy as np

from clausefunc.features.coding import Features
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.heads import OBJECT_HEADED, find_heads
from clausefunc.syntax.labels import EMPTY_ELEMENT, PUNCTUATION
from clausefunc.syntax.links import item_labels, link
from clausefunc.syntax.spelling import plain_lower

_SIMPLER = dict.fromkeys(PUNCTUATION, "PUNCT") | {EMPTY_ELEMENT: "TRACE", "": "NONE"}

_PLURAL = re.compile(r"(?<=\w\w[^\Wsiu])s$")


def paper_features(batch: Batch) -> Features:
    links = link(batch)
    head = find_heads(links, OBJECT_HEADED).word
    label = item_labels(batch).rename(lambda name: _SIMPLER.get(name, name))
    reduced = batch.words.rename(reduce_word)
    word = Symbols.concat([Symbols.missing(links.nodes), reduced, Symbols.missing(1)])
    word = word.replace(label.among(_SIMPLER.values()), label)
    node = np.arange(links.nodes)
    parent = links.parent[node]
    return {
        "label": label[node],
        "parent": label[parent],
        "right_sibling": label[links.next[node]],
        "left_sibling": label[links.previous[node]],
        "parent_head_pos": label[head[parent]],
        "head_pos": label[head[node]],
        "grandparent_head_pos": label[head[links.parent[parent]]],
        "parent_head": word[head[parent]],
        "head": word[head[node]],
    }


@lru_cache(maxsize=1 << 15)
def reduce_word(token: str) -> str:
    """Fewer distinct heads: lower case, no final -s, and one name for all years or numbers."""
    word = plain_lower(token)
    if re.fullmatch(r"(1[0-9]|20)\d\ds?", word):
        return "YEAR"
    return "NUMBER" if re.search(r"\d", word) else _PLURAL.sub("", word)
