"""The words of each argument and statement, as lists of tokens that `passages` turns into text.

Both leave out asides. A statement is a predicate's dependents with its gaps filled:

    The mill, which opened in May, wants to hire.
        The mill opened in May
        The mill wants to hire
"""

from typing import NamedTuple

from clausefunc.syntax.grammar import words
from clausefunc.syntax.grammar.categories import (
    ADJP,
    ADVP,
    CLAUSE,
    COMMA,
    CONJUNCTION,
    FRAG,
    IN,
    INTERRUPTION,
    NAME,
    NP,
    OPENING_BRACKET,
    PAUSE,
    PRN,
    PUNCTUATION,
    RB,
    SBARQ,
    SENTENCE,
    VOC,
    VP,
    WH_PHRASE,
    WHPP,
)
from clausefunc.syntax.grammar.compiling import rule
from clausefunc.syntax.grammar.tree import (
    Kind,
    Predicate,
    Relation,
    Tokens,
    Tree,
    child_with,
    is_one_word,
)

# Tokens. Only a given tree has longer phrases, and deep nesting would repeat them without bound.
LONGEST_PASSAGE = 1_000
_BETWEEN_NOUN_AND_RELATIVE = PAUSE | CONJUNCTION | CLAUSE | RB


class Draft(NamedTuple):
    """Passages one after another. Passage 0 is empty, and stands for none."""

    tokens: list[int]
    offsets: list[int]


@rule
def end_passage(draft: Draft) -> int:
    draft.offsets.append(len(draft.tokens))
    return len(draft.offsets) - 2


@rule
def mark_asides(tree: Tree, tokens: Tokens) -> None:
    for node in range(1, len(tree)):
        item = tree[node]
        item.aside = node if _is_aside(tree, tokens, node) else tree[item.parent].aside
        if item.is_token:
            tokens[item.start].aside = item.aside


@rule
def _is_aside(tree: Tree, tokens: Tokens, node: int) -> bool:
    item = tree[node]
    if item.label & INTERRUPTION or item.tags & VOC or item.quotation:
        return True
    if item.label & PRN:  # a condition changes the meaning, even in brackets
        return tree[tree[child_with(tree, node, CLAUSE)].clause].relation != Relation.CONDITION
    before = tree[item.previous]
    if item.is_token or not before.label & (PAUSE | OPENING_BRACKET):
        return False
    if item.top == node and item.label & (CLAUSE | VP) and tree[item.clause].kind == Kind.RELATIVE:
        return not item.first_word & words.THAT
    return _is_apposition(tree, tokens, node)


@rule
def _is_apposition(tree: Tree, tokens: Tokens, node: int) -> bool:
    """What describes a name, as in "Ann Lee, the mayor,". After other nouns it may be a list."""
    item, parent = tree[node], tree[tree[node].parent]
    name = tree[parent.first_child]
    if not (item.label & parent.label & name.label & NP) or item.tags:
        return False
    if tree[item.previous].label & OPENING_BRACKET:
        return True
    follows_name = item.previous == parent.first_child + 1 and tokens[name.end - 1].label & NAME
    is_last = parent.last_child - node <= 1 and not tree[item.next].label & (NP | CONJUNCTION)
    is_set_off = follows_name and is_last and tree[item.previous].label & COMMA
    return bool(is_set_off and not is_one_word(tree, node))  # not "Paris, Texas"


@rule
def write_span(start: int, end: int, draft: Draft) -> None:
    for token in range(start, end):
        draft.tokens.append(token)


@rule
def write_argument(tree: Tree, tokens: Tokens, argument: int, draft: Draft) -> None:
    """A relative clause stands for the words before it in its noun phrase."""
    phrase, end = argument, tree[argument].end
    if tree[argument].antecedent:
        phrase, end = tree[argument].antecedent, _end_of_antecedent(tree, argument)
    elif tree[argument].label & NP and tree[tree[argument].last_child].is_marker_phrase:
        end = tree[tree[argument].last_child].start  # "the goods [provided that ...]"
    if end - tree[phrase].start > LONGEST_PASSAGE:
        return
    for token in range(tree[phrase].start, end):
        if tokens[token].aside <= phrase:  # so the aside is not inside the phrase
            draft.tokens.append(token)


@rule
def _end_of_antecedent(tree: Tree, relative: int) -> int:
    before = tree[relative].previous
    while tree[before].previous and tree[before].label & _BETWEEN_NOUN_AND_RELATIVE:
        before = tree[before].previous
    return min(tree[before].end, tree[tree[relative].antecedent].end)


@rule
def write_statement(
    tree: Tree, tokens: Tokens, predicate: Predicate, dependents: list[int], draft: Draft
) -> None:
    clause = tree[predicate.clause]
    if clause.end - clause.start > LONGEST_PASSAGE:
        return
    relative = clause.top if tree[clause.top].antecedent else 0
    marker = clause.marker if tree[clause.marker].label & WH_PHRASE else 0
    ends_in_pronoun = relative and tokens[tree[marker].end - 1].word & words.RELATIVE_PRONOUN
    is_moved_back = ends_in_pronoun and tree[marker].label & WHPP  # "I live in the house"
    if predicate.subject and predicate.subject not in dependents:  # "the mill opened"
        _write_fronted(tree, tokens, predicate.subject, relative if marker else 0, draft)
    elif relative and not (predicate.gap or is_moved_back):  # "the town where I live"
        _write_fronted(tree, tokens, marker or relative, relative, draft)
    elif marker and not relative and marker not in dependents and clause.kind != Kind.ADVERBIAL:
        write_argument(tree, tokens, marker, draft)  # "what he bought"
    for dependent in dependents:
        if _is_left_out(tree, predicate, dependent):
            continue
        is_first = tree[dependent].start == tree[relative].start
        if relative and predicate.subject == relative and is_first:
            continue  # the relative pronoun, which a parser put inside the clause
        for token in range(tree[dependent].start, tree[dependent].end):
            if tokens[token].aside <= dependent:
                draft.tokens.append(token)
            if relative and predicate.gap and token == predicate.gap:  # "we bought the house"
                _write_fronted(tree, tokens, marker or relative, relative, draft)
    if is_moved_back:
        _write_fronted(tree, tokens, marker, relative, draft)
    if clause.quotation:
        write_argument(tree, tokens, clause.quotation, draft)


@rule
def _write_fronted(tree: Tree, tokens: Tokens, phrase: int, relative: int, draft: Draft) -> None:
    """With its noun: "most of which" is "most of the pears"; "whose dog", "the man whose dog"."""
    item = tree[phrase]
    if not (relative and item.label & WH_PHRASE):
        write_argument(tree, tokens, phrase, draft)
    elif tokens[item.end - 1].word & words.RELATIVE_PRONOUN:
        write_span(item.start, item.end - 1, draft)
        write_argument(tree, tokens, relative, draft)
    else:
        write_argument(tree, tokens, relative, draft)
        write_span(item.start, item.end, draft)


@rule
def _is_left_out(tree: Tree, predicate: Predicate, dependent: int) -> bool:
    item, clause = tree[dependent], tree[predicate.clause]
    if dependent in (predicate.subject, predicate.object, predicate.complement):
        return False
    if item.aside == dependent:
        return True
    if item.label & CONJUNCTION:
        is_at_edge = item.start < tree[predicate.verb].start or item.parent <= predicate.clause
        return is_at_edge and not item.word & words.NOR
    if item.label & (ADVP | RB | IN) and is_one_word(tree, dependent):
        is_connective = item.word & words.CONNECTIVE and item.start < tree[predicate.verb].start
        is_opening = item.word & words.OPENING_CONNECTIVE and item.start <= clause.start
        is_not_only = _are_not_only(tree, dependent) or _are_not_only(tree, item.previous)
        return bool(is_connective or is_opening or (is_not_only and not predicate.is_negated))
    if item.label & (NP | ADJP | FRAG) and not (item.tags or item.word & words.ADVERBIAL_NOUN):
        is_before_subject = item.end < tree[predicate.subject].start < tree[predicate.verb].start
        return is_before_subject and item.parent <= predicate.clause  # "Nice room, but it leaks"
    if item.label & (SENTENCE | SBARQ):  # a further main clause
        return tree[item.clause].superordinate == clause.superordinate
    return item.label & PUNCTUATION != 0 and item.parent < predicate.clause and item.next == 0


@rule
def _are_not_only(tree: Tree, first: int) -> bool:
    second = tree[first].next
    is_only = tree[second].word & words.ONLY and is_one_word(tree, second)
    return bool(tree[first].word & words.NEGATION and is_only)
