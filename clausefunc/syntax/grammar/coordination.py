"""Auxiliaries, and which conjunct each phrase belongs to.

(VP will (VP gladly (VP scrape) and then (VP paint) (NP the hull)))
                    0       1   -1   2          2              0
"""

from clausefunc.syntax.grammar import words
from clausefunc.syntax.grammar.categories import (
    CLAUSE,
    CONJUNCTION,
    HYPHEN,
    MD,
    NP,
    PAUSE,
    PRD,
    PUNCTUATION,
    TO,
    VBG,
    VBN,
    VERB,
    VP,
    S,
)
from clausefunc.syntax.grammar.compiling import rule
from clausefunc.syntax.grammar.tree import Tree, children

SEPARATOR = -1


@rule
def is_auxiliary(tree: Tree, verb: int) -> bool:
    """A modal, "to", or a form of be, have, do or get that a verb phrase follows."""
    if tree[verb].label & (MD | TO):
        return True
    if not tree[verb].word & (words.BE | words.HAVE | words.DO | words.GET):
        return False
    is_inverted = not tree[tree[verb].parent].label & VP
    after = tree[verb].next
    while after and not tree[after].label & (VP | VERB):
        is_object = tree[after].label & NP and not tree[after].tags and not is_inverted
        if is_object or tree[after].tags & PRD or tree[after].label & CONJUNCTION:
            return False
        after = tree[after].next
    if tree[after].label & VERB:  # a parser left out the bracket
        return after == tree[verb].next and tree[after].label & (VBG | VBN) != 0
    return after != 0


@rule
def number_conjuncts(tree: Tree, node: int) -> None:
    """Of a verb phrase or a clause. Nothing is numbered unless there are two."""
    count = last_head = separator = 0
    shares_the_end = True
    for child in children(tree, node):
        label = tree[child].label
        tree[child].is_auxiliary = label & (VERB | TO) != 0 and is_auxiliary(tree, child)
        if label & CONJUNCTION:
            separator = child
            tree[node].conjunction |= tree[child].word | tree[child].first_word
        elif label & (PAUSE | HYPHEN) and not tree[separator].label & CONJUNCTION:
            separator = child
        elif _can_head_conjunct(tree, child, separator):
            if not count or separator or not tree[last_head].is_token:
                count += 1
            if count > 1 and separator:
                for between in range(separator + 1, child):
                    tree[between].conjunct = count
                tree[separator].conjunct = SEPARATOR
                # In "opened the door and left the room", each verb has an object of its own.
                after_head = tree[last_head].next
                shares_the_end &= after_head == separator or tree[after_head].label & PAUSE != 0
            last_head, separator = child, 0
        tree[child].conjunct = count
    for child in children(tree, node):
        is_at_end = child > last_head and (shares_the_end or tree[child].label & PUNCTUATION)
        if count < 2 or is_at_end:
            tree[child].conjunct = 0


@rule
def _can_head_conjunct(tree: Tree, child: int, separator: int) -> bool:
    label = tree[child].label
    if label & CLAUSE:
        is_joined = tree[child].top != 0 and tree[child].top != child
        is_among_verbs = label & S and tree[tree[child].parent].is_core
        return is_joined or bool(is_among_verbs and tree[separator].label & CONJUNCTION)
    return label & (VP | VERB) != 0 and not tree[child].is_auxiliary


@rule
def goes_with(tree: Tree, item: int, head: int) -> bool:
    """Whether an item is shared, or in the same conjunct as its sibling `head`."""
    return tree[item].conjunct == 0 or tree[item].conjunct == tree[head].conjunct


@rule
def first_conjunct(tree: Tree, node: int) -> int:
    for child in children(tree, node):
        if tree[child].conjunct == 1:
            return child
    return 0
