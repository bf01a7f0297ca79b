"""Whether a predicate is negated. Which joined verbs share a "not" is settled in `verbs`."""

from clausefunc.syntax.grammar import words
from clausefunc.syntax.grammar.categories import ADVP, CONJUNCTION, MD, PRD, RB, SQ, S
from clausefunc.syntax.grammar.compiling import rule
from clausefunc.syntax.grammar.tree import Predicate, Tokens, Tree, is_one_word


@rule
def find_negation(tree: Tree, tokens: Tokens, predicate: Predicate, dependents: list[int]) -> None:
    verb = tree[predicate.verb]
    is_inverted = not tree[predicate.clause].label & S
    predicate.is_negated |= is_inverted and follows_nor(tree, tokens, predicate.clause)
    for dependent in dependents:
        item = tree[dependent]
        if is_negation(tree, dependent):
            predicate.is_negated |= _reaches_verb(tree, predicate, dependent)
        elif item.word & words.NOR and item.label & (CONJUNCTION | RB | ADVP):
            predicate.is_negated |= item.start < verb.start
        elif item.tags & PRD and verb.word & words.BE:  # "is (not bad)"
            predicate.is_negated |= is_negation(tree, item.first_child)


@rule
def is_negation(tree: Tree, adverb: int) -> bool:
    """Either "not" or "never", perhaps with one more word: "never again", but not "not only"."""
    item = tree[adverb]
    if not (item.label & (RB | ADVP) and (item.word | item.first_word) & words.NEGATION):
        return False
    if not is_one_word(tree, adverb):
        return item.end - item.start == 2 and not item.word & words.ONLY
    return not (tree[item.next].first_word & words.ONLY and _only_adds(tree, adverb))


@rule
def _only_adds(tree: Tree, negation: int) -> bool:
    """As "is not just a toy" does, and "can not only sell but mend", unlike "cannot just leave"."""
    parent, before = tree[tree[negation].parent], tree[tree[negation].previous]
    is_answered = (parent.conjunction | tree[parent.last_child].conjunction) & words.BUT
    return bool(is_answered or not (before.label & MD or before.word & words.DO))


@rule
def _reaches_verb(tree: Tree, predicate: Predicate, negation: int) -> bool:
    """In "chose not to go" and "came on foot, not by bus", the verb itself is not negated."""
    verb = tree[predicate.verb]
    if tree[negation].start < verb.start:
        return True
    is_close = negation - predicate.verb <= 2 or tree[verb.parent].label & SQ
    return bool(verb.word & (words.BE | words.HAVE | words.DO) and is_close)


@rule
def follows_nor(tree: Tree, tokens: Tokens, core: int) -> bool:
    """As in "nor shall it apply", which is inverted but asks nothing."""
    start = tree[core].start
    return start > tree[tree[core].sentence].start and tokens[start - 1].word & words.NOR != 0
