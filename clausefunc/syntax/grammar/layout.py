"""From a batch to the tables that the rules read."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from clausefunc.arrays import Ints
from clausefunc.arrow import factorise
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.grammar.categories import BIT_OF_LABEL, PUNCTUATION, VERB
from clausefunc.syntax.grammar.compiling import rule
from clausefunc.syntax.grammar.markers import NUMBER_OF_WORD
from clausefunc.syntax.grammar.tree import Table, Token, Tokens, Tree, new_table
from clausefunc.syntax.grammar.words import CLASSES_OF_VERB, CLASSES_OF_WORD
from clausefunc.syntax.heads import find_heads
from clausefunc.syntax.lemmas import lemma
from clausefunc.syntax.links import Links
from clausefunc.syntax.spelling import plain_lower


def look_up_tokens(batch: Batch) -> tuple[Table, Symbols]:
    """The table of tokens, and the lemma of each that is a verb."""
    tokens = new_table(Token, len(batch.words))
    classes, tokens["marker_word"], has_letters = batch.words.lookup(_look_up).T
    label = batch.pos.encode(BIT_OF_LABEL, unknown=0)
    tokens["label"] = np.where(has_letters, label & ~PUNCTUATION, label)  # whatever a tagger says
    lemmas = _lemmas(batch, np.flatnonzero(label & VERB))
    tokens["word"] = classes | lemmas.encode(CLASSES_OF_VERB, unknown=0)
    return tokens, lemmas


@lru_cache(maxsize=1 << 15)
def _look_up(token: str) -> tuple[int, int, bool]:
    word = plain_lower(token)
    return CLASSES_OF_WORD[word], NUMBER_OF_WORD.get(word, 0), any(map(str.isalnum, word))


def _lemmas(batch: Batch, verbs: Ints) -> Symbols:
    words, tags = batch.words.names, batch.pos.names
    pairs, pair_of_verb = factorise(batch.words.codes[verbs] * len(tags) + batch.pos.codes[verbs])
    codes = np.zeros(len(batch.words), np.int64)
    codes[verbs] = pair_of_verb + 1
    return Symbols(codes, ["", *(lemma(words[p // len(tags)], tags[p % len(tags)]) for p in pairs)])


class Layout(NamedTuple):
    """A forest, and where its nodes and tokens go. Arrays are numbered as `Links` numbers them."""

    item: Ints  # 0 for the blank at the end
    sentence_offsets: Ints
    parent: Ints  # an item
    start: Ints
    end: Ints
    head: Ints  # a token
    label: Ints  # for the nodes only, like the rest
    tags: Ints
    traced_subject: Ints  # an item
    traced_object: Ints
    has_traces: Ints  # for each sentence


def plan_layout(batch: Batch, links: Links) -> Layout:
    forest, first = batch.trees, len(batch) + 1
    parent, start = links.parent[:-1], links.start[:-1]
    sentence = batch.sentence_of[start] + 1
    by_parent = np.argsort(np.where(parent < 0, sentence, first + parent) << 32 | start)
    item = np.zeros(len(links.parent), np.int64)
    item[by_parent] = np.arange(first, first + len(by_parent))
    traces = batch.tree_source and batch.tree_source.traces
    no_traces = np.zeros(len(forest), np.int64)
    return Layout(
        item,
        np.ascontiguousarray(batch.offsets),
        np.where(parent < 0, sentence, item[parent]),
        links.start,
        links.end,
        find_heads(links).word - links.nodes,
        forest.label.encode(BIT_OF_LABEL, unknown=0),
        links.tags,
        item[traces.subject] if traces else no_traces,
        item[traces.object] if traces else no_traces,
        traces.in_sentence.astype(np.int64) if traces else np.zeros(len(batch), np.int64),
    )


@rule
def lay_out(layout: Layout, tokens: Tokens, tree: Tree) -> None:
    offsets = layout.sentence_offsets
    for number in range(1, len(offsets)):
        sentence = tree[number]
        sentence.start, sentence.end = offsets[number - 1], offsets[number]
        sentence.sentence, sentence.has_traces = number, layout.has_traces[number - 1] != 0
    for source in range(len(layout.parent)):
        item = tree[layout.item[source]]
        item.parent, item.tags = layout.parent[source], layout.tags[source]
        item.start, item.end = layout.start[source], layout.end[source]
        item.word, item.first_word = tokens[layout.head[source]].word, tokens[item.start].word
        item.is_token = source >= len(layout.label)
        if item.is_token:
            item.label = tokens[item.start].label
        else:
            item.label = layout.label[source]
            item.traced_subject = layout.traced_subject[source]
            item.traced_object = layout.traced_object[source]
    for number in range(len(offsets), len(tree)):
        item, parent = tree[number], tree[tree[number].parent]
        if parent.first_child:
            item.previous, tree[number - 1].next = number - 1, number
        parent.first_child, parent.last_child = parent.first_child or number, number
        item.sentence = parent.sentence
        tree[item.sentence].has_verb |= item.label & VERB != 0
