"""An attribution governs its quotation, whether it stands before, within or after it.

    The firm said the plant will close.
    The plant will close, the firm said.
    The plant, the firm said, will close.

Trees show this for the first two. In the third they hang the attribution under its quotation.
"""

from clausefunc.syntax.grammar import words
from clausefunc.syntax.grammar.categories import (
    ADVERBIAL_TAGS,
    CLAUSE,
    CONJUNCTION,
    NP,
    PRN,
    SBAR,
    SENTENCE,
    VP,
)
from clausefunc.syntax.grammar.compiling import rule
from clausefunc.syntax.grammar.tree import Kind, Tree, child_with, children


@rule
def find_quotation(tree: Tree, core: int) -> None:
    """If a clause is an attribution that lacks a complement, give it the clause around it."""
    clause = tree[core]
    if not _is_bare_attribution(tree, core):
        return
    if clause.top != core:  # a parser joined the two: (S (S It will close) , (S he said))
        quotation = clause.parent
        is_first_of_list = not clause.is_later_conjunct and child_with(tree, quotation, CONJUNCTION)
        if tree[clause.previous].label & CONJUNCTION or is_first_of_list or not clause.conjunct:
            return
    else:
        quotation = clause.parent
        while tree[quotation].label & (PRN | NP | VP) and not tree[quotation].is_core:
            quotation = tree[quotation].parent
        is_parenthetical = tree[clause.parent].label & (PRN | SENTENCE) and not clause.tags
        if not is_parenthetical:
            return
    if tree[quotation].label & SENTENCE and not tree[quotation].reporter:
        tree[quotation].reporter, clause.quotation = core, quotation


@rule
def _is_bare_attribution(tree: Tree, core: int) -> bool:
    clause, verb = tree[core], tree[tree[core].verb]
    if not (verb.word & words.REPORTING and clause.is_finite and clause.subject):
        return False
    if tree[clause.parent].label & SBAR:  # "as the firm said"
        return False
    return not (_holds_complement(tree, core) or _holds_complement(tree, verb.parent))


@rule
def _holds_complement(tree: Tree, node: int) -> bool:
    for child in children(tree, node):
        if tree[child].label & CLAUSE and not tree[child].tags & ADVERBIAL_TAGS:
            return True
    return False


@rule
def put_under_attribution(tree: Tree, node: int) -> None:
    """Parents first. The attribution takes the place of the quotation among the clauses."""
    item = tree[node]
    if item.top != node and not item.reporter and tree[item.parent].reporter != node:
        item.reporter = tree[item.parent].reporter
    if not (item.is_core and item.reporter):
        return
    attribution = tree[item.reporter]
    if node == tree[attribution.quotation].clause:  # the first of the quoted clauses
        attribution.kind, attribution.superordinate = item.kind, item.superordinate
    item.kind, item.superordinate = Kind.COMPLEMENT, item.reporter
