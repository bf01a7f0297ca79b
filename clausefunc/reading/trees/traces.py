"""What the empty subjects and objects of a treebank stand for.

    (S (NP-SBJ-1 They) (VP want (S (NP-SBJ (-NONE- *PRO*-1)) (VP to sell))))

The inner S has an empty subject, whose index leads to "They".
"""

import re
from typing import NamedTuple

import numpy as np

from clausefunc.arrays import Ints, Mask
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Traces
from clausefunc.syntax.labels import BIT, split_label

_INDEX = re.compile(r"-(\d{1,6})(?:=\d+)?$")
_LONGEST_CHAIN = 8  # of traces that lead to traces: "He seems _ to want _ to go"


class Brackets(NamedTuple):
    """All brackets of a batch of trees, the leaves and the empty ones too."""

    label: Symbols  # in full
    parent: Ints
    sentence: Ints
    is_empty: Mask  # it holds no token
    node: Ints  # its number in the forest, or -1


def resolve_traces(brackets: Brackets, leaf: Ints, words: Symbols, sentences: int) -> Traces:
    """`leaf` has the bracket of each empty element, and `words` what it says: *T*-1."""
    phrase = brackets.parent[leaf]
    holder = brackets.node[brackets.parent[phrase]]
    antecedent = _antecedents(brackets, phrase, words.lookup(_index_of))
    labels = brackets.label[phrase]
    is_known = (antecedent >= 0) & (holder >= 0) & brackets.is_empty[phrase]
    is_subject = is_known & labels.lookup(
        lambda label: split_label(label)[1] & BIT["SBJ"] > 0, bool
    )
    # A plain * after a passive only repeats the subject.
    has_moved = words.lookup(lambda word: word.startswith(("*T*", "*RNR*")), bool)
    is_plain_noun_phrase = labels.lookup(lambda label: split_label(label)[:2] == ("NP", 0), bool)
    is_object = is_known & has_moved & is_plain_noun_phrase

    subject, object_ = np.full((2, np.count_nonzero(brackets.node >= 0)), -1)
    subject[holder[is_subject]] = antecedent[is_subject]
    object_[holder[is_object]] = antecedent[is_object]
    return Traces(subject, object_, np.bincount(brackets.sentence[leaf], minlength=sentences) > 0)


def _index_of(text: str) -> int:
    match = _INDEX.search(text)
    return int(match[1]) if match else -1


def _antecedents(brackets: Brackets, phrase: Ints, index: Ints) -> Ints:
    """For each empty phrase, the node that it leads to. A silent "that" leads to its SBAR."""
    own_index = brackets.label.lookup(_index_of)
    indexed = np.flatnonzero(own_index >= 0)
    keys = zip(brackets.sentence[indexed].tolist(), own_index[indexed].tolist(), strict=True)
    bracket_with = dict(zip(keys, indexed.tolist(), strict=True))
    wanted = zip(brackets.sentence[phrase].tolist(), index.tolist(), strict=True)

    leads_to = np.append(np.where(brackets.is_empty, -1, np.arange(len(own_index))), -1)
    is_traced = brackets.is_empty[phrase]
    targets = np.array([bracket_with.get(key, -1) for key in wanted], np.int64)
    leads_to[phrase[is_traced]] = targets[is_traced]
    is_wh_phrase = brackets.label.lookup(lambda label: label.startswith("WH"), bool)
    silent = np.flatnonzero(is_wh_phrase & brackets.is_empty)
    leads_to[silent] = brackets.parent[silent]
    end = phrase
    for _ in range(_LONGEST_CHAIN):
        end = leads_to[end]
    return np.append(brackets.node, -1)[end]
