"""Subordinators, and the relations that they express.

Treebanks bracket one of several words in many ways, so it is found by its words:

    (PP in (NP the event (SBAR that (S it rains))))     marker "in the event that", a condition
"""

import numpy as np

from clausefunc.arrays import Ints
from clausefunc.syntax.grammar import words
from clausefunc.syntax.grammar.categories import (
    ADJP,
    COMMA,
    LOC,
    MNR,
    PP,
    PRD,
    PRP,
    SBAR,
    SBJ,
    SINV,
    SQ,
    TMP,
    TO,
    VERB,
    VP,
)
from clausefunc.syntax.grammar.compiling import rule
from clausefunc.syntax.grammar.tree import Kind, Relation, Tokens, Tree, child_with

# These make a clause adverbial, whatever its tags. A word in brackets may be left out.
_SUBORDINATORS = {
    Relation.CONDITION: """if, only if, if and only if, unless, unless and until, provided (that),
        providing (that), provided always that, assuming (that), supposing (that), as long as,
        so long as, for so long as, only as long as, only so long as, in case, just in case,
        in the event (that), on condition (that), on the condition (that), except if, except when,
        except where, to the extent (that), insofar as, in so far as, only when, only where""",
    Relation.CONCESSION: """although, though, even though, even if, even when, albeit, despite,
        in spite of, whether or not, despite the fact that, in spite of the fact that,
        notwithstanding (that), no matter how, no matter what, no matter whether,
        regardless of whether""",
    Relation.CONTRAST: "whereas, except that",
    Relation.CAUSE: """because, cause, 'cause, cuz, just because, only because, partly because,
        simply because, now that, given that, seeing that, inasmuch as, in that,
        due to the fact that, on the grounds that""",
    Relation.PURPOSE: "so that, in order (that), in order for, so as, lest",
    Relation.RESULT: "such that, with the result that",
    Relation.TIME: """after, before, until, till, once, whenever, as soon as, by the time (that),
        ever since, just as, just after, just before, only after, right after, shortly after,
        shortly before, soon after, even after, even before, even as, prior to, every time,
        each time""",
    Relation.MANNER: "as if, as though",
    Relation.ABSENCE: "without, instead of, rather than",
}
# These also introduce other kinds of clause. In an adverbial, a tag such as TMP overrules them.
_AMBIGUOUS = {
    Relation.CONDITION: "whether",
    Relation.CONTRAST: "while, whilst",
    Relation.CAUSE: "since",
    Relation.RESULT: "so",
    Relation.TIME: "when, upon",
    Relation.PLACE: "where, wherever",
    Relation.MANNER: "by, like",
}


def _phrases(lists: dict[Relation, str]) -> dict[tuple[str, ...], Relation]:
    return {
        tuple(form.split()): relation
        for relation, text in lists.items()
        for entry in text.split(",")
        for form in (entry.partition("(")[0], entry.replace("(", "").replace(")", ""))
    }


def _backward_trie() -> tuple[dict[str, int], Ints, Ints, Ints]:
    """A state stands for the last words of a phrase; 1 for none yet, and 0 for a dead end."""
    certain, ambiguous = _phrases(_SUBORDINATORS), _phrases(_AMBIGUOUS)
    endings = {phrase[at:] for phrase in certain | ambiguous for at in range(len(phrase))}
    state = {ending: number for number, ending in enumerate([(), *sorted(endings)], 1)}
    vocabulary = sorted({ending[0] for ending in endings})
    number = {word: number for number, word in enumerate(vocabulary, 1)}
    longer = np.zeros((len(state) + 1, len(number) + 1), np.int64)
    for ending in endings:
        longer[state[ending[1:]], number[ending[0]]] = state[ending]
    relations = np.zeros((2, len(longer)), np.int64)
    for relation_of_state, phrases in zip(relations, (certain, ambiguous), strict=True):
        relation_of_state[[state[phrase] for phrase in phrases]] = list(phrases.values())
    return number, longer, relations[0], relations[1]


NUMBER_OF_WORD, _LONGER, _CERTAIN_RELATION, _LIKELY_RELATION = _backward_trie()


@rule
def complete_marker(tree: Tree, tokens: Tokens, core: int) -> None:
    """Widen a clause's marker to the longest subordinator that ends where it does."""
    clause = tree[core]
    end = clause.marker_end or tree[clause.top].start
    state, start, top = 1, 0, 0
    for token in range(end - 1, tree[clause.sentence].start - 1, -1):
        state = _LONGER[state, tokens[token].marker_word]
        if not state:
            break
        phrase = _phrase_from(tree, clause.top, token) if _CERTAIN_RELATION[state] else 0
        if phrase:
            start, top, clause.relation = token, phrase, _CERTAIN_RELATION[state]
    if not top or _asks_whether(tree, core, end - start):
        clause.relation = 0
        return
    takes_to = clause.relation == Relation.PURPOSE and tokens[end].label & TO  # "in order to"
    clause.marker_start = min(start, clause.marker_start) if clause.marker else start
    clause.marker_end = end + 1 if takes_to else end
    node = clause.top
    while node != top:
        tree[node].top = top
        node = tree[node].parent
        tree[node].is_core, tree[node].is_marker_phrase = False, True
        clause.clause_tags |= tree[node].tags
    clause.top = top
    if tree[top].is_marker_phrase:
        tree[top].conjunct = 0  # it is no conjunct, though a parser may have made it one


@rule
def _phrase_from(tree: Tree, top: int, start: int) -> int:
    """The node that a subordinator from `start` makes with a clause; 0 if they are no unit."""
    before = tree[top].previous
    if tree[top].start <= start:
        return top
    if before and tree[before].start == start and tree[tree[top].parent].start < start:
        return 0 if tree[before].label & VERB else top  # (ADVP only) (SBAR if ...)
    node = top
    while _lies_within(tree, tree[node].parent, start, tree[top].end):
        node = tree[node].parent
    item = tree[node]
    is_afterthought = item.conjunct > 1 and tree[item.previous].label & COMMA
    is_loose = item.is_core or item.is_marker_phrase or is_afterthought
    is_own_predicate = item.label & VP and not is_loose
    if item.start > start or is_own_predicate or item.label & ADJP or item.tags & (PRD | SBJ):
        return 0  # "The act provided that ...", "The rope is as long as ..."
    return node


@rule
def _lies_within(tree: Tree, node: int, start: int, end: int) -> bool:
    return tree[node].parent != 0 and tree[node].start >= start and tree[node].end <= end


@rule
def _asks_whether(tree: Tree, core: int, marker_length: int) -> bool:
    """There is no condition in "I wonder if it works", and no manner in "it looks as if"."""
    clause, top = tree[core], tree[tree[core].top]
    verb = child_with(tree, top.parent, VERB)
    if clause.clause_tags or not verb:
        return False
    is_question = tree[clause.marker].word & words.WHETHER and tree[verb].word & words.ASKING
    is_impression = clause.relation == Relation.MANNER and top.previous == verb
    return bool((is_question and marker_length == 1) or is_impression)


@rule
def find_relation(tree: Tree, tokens: Tokens, core: int) -> None:
    """For an adverbial clause whose marker has not settled it."""
    clause, top = tree[core], tree[tree[core].top]
    if clause.kind != Kind.ADVERBIAL:
        return
    marker = tokens[clause.marker_end - 1].marker_word if clause.marker_end else 0
    likely, tags = _LIKELY_RELATION[_LONGER[1, marker]], clause.clause_tags
    if clause.relation:
        is_afterthought = clause.is_finite and tree[top.previous].label & COMMA
        if clause.relation == Relation.PURPOSE and is_afterthought and not tags & PRP:
            clause.relation = Relation.RESULT  # "It froze, so that the pipe burst"
    elif clause.label & (SINV | SQ) and top.label & SBAR and not clause.marker:
        clause.relation = Relation.CONDITION  # "Should it rain, ..."
    elif tags & TMP:
        clause.relation = Relation.TIME
    elif tags & PRP and not top.label & PP:  # "for cutting" may be either
        is_cause = clause.is_finite and likely != Relation.RESULT
        clause.relation = Relation.CAUSE if is_cause else Relation.PURPOSE
    elif likely:
        clause.relation = likely
    elif tags & (LOC | MNR):
        clause.relation = Relation.PLACE if tags & LOC else Relation.MANNER
