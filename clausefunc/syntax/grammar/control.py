"""The subject of an infinitive or a participle, which it takes from its governor.

The owners want to sell.                subject control
She asked the visitors to wait.         object control
Hearing the alarm, the guard left.      an adverbial takes the subject
It is hard to say.                      nobody in particular

The verbs and adjectives that go against these defaults are listed in `words`.
"""

from clausefunc.syntax.grammar import words
from clausefunc.syntax.grammar.categories import ADJP, CLR, PP, PRD, SBJ, TO, VBG
from clausefunc.syntax.grammar.compiling import rule
from clausefunc.syntax.grammar.tree import (
    Kind,
    Mood,
    Predicate,
    Predicates,
    Relation,
    Tree,
    is_one_word,
)

_SAME_SUBJECT = -1  # as the governor's, which may be understood in its turn


@rule
def find_understood_subject(tree: Tree, predicates: Predicates, number: int) -> None:
    predicate = predicates[number]
    governor = predicates[predicate.governor]
    is_small_clause = tree[governor.object].parent == tree[predicate.clause].top
    if is_small_clause and tree[governor.verb].word & words.SUBJECT_CONTROL:
        predicate.subject = 0  # a parser made a small clause of "(promised) him to stay"
    if predicate.subject or predicate.mood == Mood.IMPERATIVE:
        return
    if predicate.is_finite:
        predicate.subject = _subject_of_earlier_conjunct(tree, predicates, number)
        return
    link = predicate
    controller = _controller(tree, link, governor)
    while controller == _SAME_SUBJECT:
        link = predicates[link.governor]
        controller = link.subject or _controller(tree, link, predicates[link.governor])
    predicate.subject = controller


@rule
def _subject_of_earlier_conjunct(tree: Tree, predicates: Predicates, number: int) -> int:
    """A parser may join clauses where it should join verbs: (S (S He came) and (S left))."""
    clause = tree[predicates[number].clause]
    if not clause.is_later_conjunct:
        return 0
    first = tree[tree[clause.top].clause]
    return predicates[tree[first.verb].predicate].subject


@rule
def _controller(tree: Tree, predicate: Predicate, governor: Predicate) -> int:
    clause = tree[predicate.clause]
    if not governor.verb or predicate.is_finite or clause.clause_tags & SBJ:
        return 0
    if clause.top == governor.complement:
        return _controller_of_complement(tree, predicate, governor)
    if predicate.attachment != clause.top:  # it lies deeper in one of the governor's dependents
        phrase = tree[clause.top].parent
        is_under_adjective = phrase == governor.complement and tree[phrase].label & ADJP
        return _controller_under_adjective(tree, governor) if is_under_adjective else 0
    takes_infinitive = tree[governor.verb].word & words.OBJECT_CONTROL and not governor.complement
    if clause.kind == Kind.ADVERBIAL and not (
        takes_infinitive and tree[predicate.first_verb].label & TO
    ):
        return _controller_of_adverbial(tree, predicate, governor)
    return _controller_of_complement(tree, predicate, governor)


@rule
def _controller_of_complement(tree: Tree, predicate: Predicate, governor: Predicate) -> int:
    verb, clause = tree[governor.verb].word, tree[predicate.clause]
    if governor.object and not verb & words.SUBJECT_CONTROL:
        is_under_preposition = tree[clause.top].label & PP
        names_object = tree[clause.marker].word & words.PREPOSITION_OF_OBJECT
        return governor.object if names_object or not is_under_preposition else 0
    if verb & words.BE and clause.clause_tags & PRD:  # "The aim is to win"
        return 0
    if verb & words.BE and tree[governor.complement].label & ADJP:
        return _controller_under_adjective(tree, governor)
    if verb & words.NO_CONTROL and not governor.is_passive:
        return 0
    is_extraposed = _is_it(tree, governor.subject) and governor.complement != clause.top
    return 0 if is_extraposed else _SAME_SUBJECT


@rule
def _controller_under_adjective(tree: Tree, governor: Predicate) -> int:
    adjective = tree[governor.complement].word
    if adjective & words.TOUGH_ADJECTIVE:
        return 0
    if _is_it(tree, governor.subject) and not adjective & words.RAISING_ADJECTIVE:
        return 0
    return governor.object or _SAME_SUBJECT


@rule
def _controller_of_adverbial(tree: Tree, predicate: Predicate, governor: Predicate) -> int:
    clause, form = tree[predicate.clause], tree[predicate.first_verb].label
    is_for = tree[clause.top].label & PP and tree[clause.marker].word & words.FOR
    if is_for and form & VBG:  # "fined him for speeding", but "used it for cutting"
        return governor.object if clause.clause_tags & CLR else 0
    if governor.is_passive and (form & TO or clause.relation == Relation.MANNER):
        return governor.agent  # "The rates were raised to repair the pier"
    if tree[governor.verb].word & words.BE and (form & TO or _is_it(tree, governor.subject)):
        return 0  # "It is cheap to be honest"
    is_set_phrase = tree[clause.marker].word & words.AS or tree[predicate.verb].word & words.GIVING
    if predicate.is_passive and is_set_phrase:  # "as described", "given the risk"
        return 0
    return _SAME_SUBJECT


@rule
def _is_it(tree: Tree, subject: int) -> bool:
    return is_one_word(tree, subject) and tree[subject].word & words.IT != 0
