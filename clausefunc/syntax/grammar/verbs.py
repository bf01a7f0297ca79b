"""Which verbs are predicates, and what depends on each.

    (S The tenant (VP shall not (VP (VP sublet the flat) or (VP alter the locks))))

The dependents of "alter" are all that hangs off the way from it up to its clause, without the other
conjuncts: The tenant, shall, not, the locks.
"""

from clausefunc.syntax.grammar import words
from clausefunc.syntax.grammar.categories import (
    ADVP,
    CLAUSE,
    CONJUNCTION,
    MD,
    NP,
    PUNCTUATION,
    RB,
    RRC,
    SBARQ,
    SBJ,
    SENTENCE,
    SQ,
    TO,
    TPC,
    VB,
    VBD,
    VBG,
    VBN,
    VBP,
    VERB,
    VP,
    WHNP,
)
from clausefunc.syntax.grammar.compiling import rule
from clausefunc.syntax.grammar.coordination import first_conjunct, goes_with
from clausefunc.syntax.grammar.tree import Predicate, Tree, child_with, children, new_list


@rule
def is_predicate(tree: Tree, token: int) -> bool:
    """A lexical verb or a copula, unless it only modifies a noun or is part of a marker."""
    verb, parent = tree[token], tree[tree[token].parent]
    if not (verb.label & VERB and parent.label & (VP | SENTENCE | RRC)):
        return False
    if verb.is_auxiliary or parent.is_marker_phrase:
        return False
    return not _stands_for_another(tree, token)


@rule
def _stands_for_another(tree: Tree, verb: int) -> bool:
    """An auxiliary whose verb is left out: "..., but we did not", "..., isn't it?"."""
    item, clause = tree[verb], tree[tree[verb].clause]
    if item.word & words.BE and tree[tree[item.parent].previous].tags & TPC:  # "Attached is ..."
        fronted = tree[tree[item.parent].previous]
        return fronted.label & VP != 0
    is_tag_question = tree[item.parent].label & SQ and tree[clause.parent].label & SENTENCE
    may_be_auxiliary = item.word & (words.DO | words.HAVE) or is_tag_question
    if not may_be_auxiliary or item.label & (VB | VBG | VBN) or tree[clause.marker].label & WHNP:
        return False
    for sibling in range(verb + 1, tree[item.parent].last_child + 1):
        after = tree[sibling]
        if not (after.word & words.NEGATION or after.tags & SBJ or after.label & PUNCTUATION):
            return False
    return not tree[clause.top].antecedent


@rule
def dependents_of(tree: Tree, predicate: Predicate) -> list[int]:
    """In the order of the text, with the verb among them."""
    found, node = new_list(), predicate.verb
    found.append(node)
    is_later_conjunct = follows_but = lost_auxiliary = False
    while _is_on_the_way_up(tree, node, predicate.clause):
        parent = tree[node].parent
        if tree[node].conjunct:
            conjunction = tree[parent].conjunction
            predicate.is_alternative |= conjunction & words.OR != 0
            predicate.is_negated |= conjunction & words.NOR != 0 and tree[node].label & CLAUSE == 0
        if tree[node].conjunct > 1:
            is_later_conjunct = True
            follows_but |= tree[parent].conjunction & words.BUT != 0
            _read_conjunction(tree, predicate, tree[node].previous, found)
            _borrow_auxiliary(tree, node, found)
        before = 0
        for sibling in children(tree, parent):
            item = tree[sibling]
            if sibling == node or not goes_with(tree, sibling, node):
                continue
            if is_later_conjunct and not item.conjunct and sibling < node:
                if item.is_auxiliary and not _agrees(tree, sibling, _first_verb(tree, found)):
                    lost_auxiliary = True
                    continue
                if item.word & words.NEGATION and (follows_but or lost_auxiliary):
                    continue  # "did not kill the moss but stained the path"
            if sibling < node:
                found.insert(before, sibling)
                before += 1
            else:
                found.append(sibling)
        node = parent
    before = tree[node].previous
    # "software not (VP covered)", or the subject where a parser left out the S.
    if tree[node].label & VP and (tree[before].word & words.NEGATION or tree[before].tags & SBJ):
        found.insert(0, before)
    return found


@rule
def _read_conjunction(tree: Tree, predicate: Predicate, before: int, dependents: list[int]) -> None:
    """The verb after "but not" is negated, and that after "rather than" is not what happens."""
    conjunction = tree[before]
    if conjunction.label & CONJUNCTION:
        predicate.is_alternative |= conjunction.first_word & words.INSTEAD != 0
        if tree[conjunction.last_child].word & words.NEGATION:
            dependents.insert(0, conjunction.last_child)


@rule
def _is_on_the_way_up(tree: Tree, node: int, core: int) -> bool:
    """The way goes on above the core while clauses are joined, since they share adverbials."""
    if node > core:
        return True
    parent = tree[tree[node].parent]
    is_joined = tree[node].top != node and parent.label & (SENTENCE | SBARQ)
    return bool(is_joined and not parent.is_marker_phrase and not parent.reporter)


@rule
def _first_verb(tree: Tree, dependents: list[int]) -> int:
    for item in dependents:
        if tree[item].label & (VERB | TO):
            return item
    return 0


@rule
def _agrees(tree: Tree, auxiliary: int, verb: int) -> bool:
    """Whether a verb has the form that an auxiliary asks for. Taggers confuse VBD and VBN."""
    form = tree[verb].label
    if tree[auxiliary].label & (MD | TO) or tree[auxiliary].word & words.DO:
        return form & (VB | VBP) != 0
    if tree[auxiliary].word & (words.HAVE | words.IS_OR_HAS) and form & (VBN | VBD):
        return True
    # "was hit by a wave and lost its mast"
    after = tree[tree[verb].next]
    is_active = (after.label & NP and not after.tags) or tree[verb].word & words.INTRANSITIVE
    is_passive = form & (VBN | VBD) and not is_active and not tree[verb].is_auxiliary
    return bool(form & VBG or is_passive)


@rule
def _borrow_auxiliary(tree: Tree, conjunct: int, dependents: list[int]) -> None:
    """A parser may join too high: (VP (VP shall not (VP sublet it)) or (VP alter it))."""
    parent, verb = tree[conjunct].parent, _first_verb(tree, dependents)
    auxiliary = child_with(tree, first_conjunct(tree, parent), VERB | TO)
    if not (tree[auxiliary].is_auxiliary and tree[verb].label & (VB | VBG | VBN)):
        return
    after = tree[auxiliary].next
    is_negated = tree[after].label & (RB | ADVP) and tree[after].word & words.NEGATION
    shares_negation = is_negated and tree[parent].conjunction & (words.OR | words.NOR)
    is_only_for_negation = tree[auxiliary].word & words.DO and not shares_negation
    if _agrees(tree, auxiliary, verb) and not is_only_for_negation:
        if shares_negation:
            dependents.insert(0, after)
        dependents.insert(0, auxiliary)
