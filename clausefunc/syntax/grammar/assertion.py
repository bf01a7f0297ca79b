"""Whether the writer states a predicate, and if not, who does.

The firm said sales rose.       "said" is asserted; "rose" is not, and its speaker is the firm
If it rains, we will stay.      "rains" is not; "stay" is, with its modal and on its condition
"""

from clausefunc.syntax.grammar import words
from clausefunc.syntax.grammar.categories import (
    ADJP,
    CLOSING_QUOTE,
    COMMA,
    NP,
    OPENING_QUOTE,
    PP,
    QUOTE,
    SBJ,
    SENTENCE,
    TO,
    TPC,
    WH_PHRASE,
)
from clausefunc.syntax.grammar.compiling import rule
from clausefunc.syntax.grammar.tree import (
    Kind,
    Mood,
    Predicate,
    Predicates,
    Relation,
    Tense,
    Tokens,
    Tree,
)


@rule
def find_assertion(tree: Tree, tokens: Tokens, predicates: Predicates, number: int) -> None:
    """A predicate is asserted if every link from it up to the main clause lets it be."""
    predicate = predicates[number]
    predicate.is_asserted = not _is_one_of_alternatives(tree, predicate)
    link = predicate
    while link.verb:
        governor = predicates[link.governor]
        if _is_reported(tree, link, governor):
            predicate.is_asserted = False
            predicate.speaker = governor.agent if governor.is_passive else governor.subject
            return
        if link.mood != Mood.DECLARATIVE or not _follows_from(tree, link, governor):
            predicate.is_asserted = False
        if not governor.verb and _is_in_quotation_marks(tree, tokens, link.verb):
            predicate.is_asserted = False
        link = governor


@rule
def _is_in_quotation_marks(tree: Tree, tokens: Tokens, verb: int) -> bool:
    """Those at either end of a sentence, whose speaker another sentence may name."""
    sentence, last = tree[tree[verb].sentence], tree[tree[verb].sentence].end - 1
    opens = tokens[sentence.start].label & OPENING_QUOTE
    if not (opens or tokens[last].label & CLOSING_QUOTE):
        return False
    for token in range(sentence.start + 1, tree[verb].start if opens else last):
        if tokens[token].label & QUOTE:
            return False
    return True


@rule
def _is_one_of_alternatives(tree: Tree, predicate: Predicate) -> bool:
    """Neither holds in "he fled or died". Both do in "you may sit or stand" and "not ... or"."""
    is_free_choice = tree[predicate.modal].word & words.PERMISSION
    is_denied = predicate.is_negated or tree[predicate.subject].first_word & words.NO
    return predicate.is_alternative and not (is_denied or is_free_choice)


@rule
def _is_complement(tree: Tree, predicate: Predicate, governor: Predicate) -> bool:
    """Of the governor itself, and not of a noun in one of its arguments."""
    clause = tree[predicate.clause]
    if clause.reporter:
        return True
    is_direct = governor.verb != 0 and predicate.attachment == clause.top
    return is_direct and clause.kind == Kind.COMPLEMENT and not clause.clause_tags & SBJ


@rule
def _is_reported(tree: Tree, predicate: Predicate, governor: Predicate) -> bool:
    if not _is_complement(tree, predicate, governor):
        return False
    verb, top = tree[governor.verb].word, tree[predicate.attachment]
    if not predicate.is_finite:  # "claims to know", unlike "continues to grow"
        return verb & words.REPORTING != 0 and not verb & words.IMPLICATIVE
    # Any verb can report direct speech: "It works," she smiled.
    is_quoted = top.tags & TPC or tree[top.previous].label & OPENING_QUOTE
    return bool(verb & words.REPORTING or (is_quoted and top.label & SENTENCE))


@rule
def _follows_from(tree: Tree, predicate: Predicate, governor: Predicate) -> bool:
    """Whether whoever states the governor states the predicate too."""
    clause = tree[predicate.clause]
    if clause.kind <= Kind.COORDINATE:
        return predicate.is_finite or not tree[predicate.first_verb].label & TO
    if clause.kind == Kind.ADVERBIAL:
        return _adverbial_follows(tree, predicate, governor)
    if clause.kind == Kind.RELATIVE:
        return _relative_follows(tree, predicate, governor)
    marker = tree[clause.marker]
    if marker.word & words.WHETHER or marker.label & WH_PHRASE:
        return False
    if not _is_complement(tree, predicate, governor):
        around = tree[tree[clause.top].parent]
        return bool(around.label & (NP | ADJP) and around.word & words.FACT)
    verb = tree[governor.verb].word
    if predicate.is_finite:
        return verb & words.FACTIVE != 0
    is_prevented = tree[clause.top].label & PP  # "kept it from leaking"
    return verb & words.IMPLICATIVE != 0 and _is_actual(governor) and not is_prevented


@rule
def _is_actual(predicate: Predicate) -> bool:
    return not (predicate.is_negated or predicate.modal)


@rule
def _adverbial_follows(tree: Tree, predicate: Predicate, governor: Predicate) -> bool:
    clause = tree[predicate.clause]
    relation, marker = clause.relation, tree[clause.marker]
    if relation in (Relation.CONDITION.value, Relation.PURPOSE.value, Relation.ABSENCE.value):
        return False
    if marker.word & (words.WHETHER | words.ANY):  # "even if", "as if", "whatever"
        return False
    if relation == Relation.MANNER and predicate.is_finite:  # "as though"
        return False
    if not predicate.is_finite:
        return not tree[predicate.first_verb].label & TO and _is_actual(governor)
    is_yet_to_come = governor.modal and predicate.tense != Tense.PAST  # "will call when it comes"
    return not (relation in (Relation.TIME.value, Relation.PLACE.value) and is_yet_to_come)


@rule
def _relative_follows(tree: Tree, predicate: Predicate, governor: Predicate) -> bool:
    top = tree[tree[predicate.clause].top]
    if tree[predicate.first_verb].label & TO:
        return False
    if not top.antecedent or tree[top.previous].label & COMMA:
        return True
    determiner = tree[top.antecedent].first_word
    is_sought = determiner & words.INDEFINITE and not _is_actual(governor)  # "not a car that works"
    return not (determiner & words.ANY or is_sought)
