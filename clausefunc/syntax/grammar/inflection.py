"""Tense, aspect, voice and mood: what a verb and its auxiliaries say together."""

from clausefunc.syntax.grammar import words
from clausefunc.syntax.grammar.categories import (
    CLOSING,
    MD,
    NP,
    SBAR,
    SBARQ,
    SQ,
    STOP,
    TENSED,
    TO,
    TPC,
    VB,
    VBD,
    VBG,
    VBN,
    VBP,
    VBZ,
    WHNP,
    S,
)
from clausefunc.syntax.grammar.compiling import rule
from clausefunc.syntax.grammar.negation import follows_nor
from clausefunc.syntax.grammar.tree import (
    Aspect,
    Kind,
    Mood,
    Predicate,
    Tense,
    Tokens,
    Tree,
)


@rule
def read_verb_group(tree: Tree, predicate: Predicate, dependents: list[int]) -> None:
    """Each auxiliary and the form of the next verb: have + VBN, be + VBG, be + VBN."""
    auxiliary = 0
    is_perfect = is_progressive = False
    for item in dependents:
        is_in_group = item == predicate.verb or tree[item].is_auxiliary
        if not is_in_group or tree[item].start > tree[predicate.verb].start:
            continue
        form = tree[item].label
        predicate.first_verb = predicate.first_verb or item
        if form & MD:
            predicate.modal = item
        elif form & VBG:
            is_progressive |= tree[auxiliary].word & words.BE != 0
        elif auxiliary and form & (VBN | VBD):
            if _means_have(tree, predicate, auxiliary, item):
                is_perfect = True
            elif item == predicate.verb:
                is_stative = tree[item].word & words.INTRANSITIVE and not tree[item].next  # "gone"
                is_be_or_get = tree[auxiliary].word & (words.BE | words.GET)
                predicate.is_passive = is_be_or_get != 0 and not is_stative
        auxiliary = item
    if is_perfect:
        predicate.aspect = Aspect.PERFECT_PROGRESSIVE if is_progressive else Aspect.PERFECT
    else:
        predicate.aspect = Aspect.PROGRESSIVE if is_progressive else Aspect.SIMPLE


@rule
def _means_have(tree: Tree, predicate: Predicate, auxiliary: int, participle: int) -> bool:
    """As in "she's taken it" and "she's gone", unlike "it's made of oak"."""
    if tree[auxiliary].word & words.IS_OR_HAS:
        has_object = tree[tree[participle].next].label & NP
        is_active = tree[participle].word & (words.BE | words.GET | words.INTRANSITIVE)
        return bool(has_object or is_active or participle != predicate.verb)
    return tree[auxiliary].word & words.HAVE != 0


@rule
def find_tense_and_mood(tree: Tree, tokens: Tokens, predicate: Predicate) -> None:
    """After the arguments, since a tagger's VB, VBP, VBD and VBN need a second look."""
    clause, first = tree[predicate.clause], tree[predicate.first_verb]
    form, is_main = first.label, clause.kind <= Kind.COORDINATE
    if predicate.first_verb == predicate.verb and form & (VBD | VBN):
        form = VBN if _is_bare_participle(tree, tokens, predicate) else VBD
        predicate.is_passive = form == VBN and not first.word & (words.BE | words.INTRANSITIVE)
    if form & VB and predicate.subject and (is_main or tree[clause.top].label & SBAR):
        form = VBP
    predicate.mood = Mood.DECLARATIVE
    if _is_question(tree, tokens, predicate.clause):
        predicate.mood = Mood.QUESTION
    elif not predicate.subject and not form & TO and _gives_order(tree, predicate):
        predicate.mood, predicate.is_finite = Mood.IMPERATIVE, True
        return
    predicate.is_finite = form & TENSED != 0
    if form & MD:
        if first.word & words.WILL:
            predicate.tense = Tense.FUTURE
    elif form & (VBD | VBP | VBZ):
        predicate.tense = Tense.PAST if form & VBD else Tense.PRESENT


@rule
def _is_bare_participle(tree: Tree, tokens: Tokens, predicate: Predicate) -> bool:
    """As in "the bread baked today" and "Mayor arrested", unlike "the cook baked bread"."""
    clause, verb = tree[predicate.clause], tree[predicate.verb]
    if tree[clause.top].antecedent and not predicate.subject:
        return not clause.marker
    is_bare = clause.kind > Kind.COORDINATE and clause.label & tree[clause.top].label & S
    if is_bare and not (predicate.subject or predicate.object or clause.clause_tags & TPC):
        return True
    if not verb.label & VBN:
        return False
    if clause.is_finite and clause.verb != predicate.verb:  # it is joined to a verb with tense
        return tree[clause.verb].word & words.BE != 0 and not predicate.object
    if tree[clause.top].label & SBAR:  # "if needed", unlike "if he needed" and "who needed"
        return not (predicate.subject or tree[clause.marker].label & WHNP)
    is_sentence = predicate.subject and tokens[tree[clause.sentence].end - 1].label & STOP
    return not (clause.kind <= Kind.COORDINATE and (predicate.object or is_sentence))


@rule
def _is_question(tree: Tree, tokens: Tokens, core: int) -> bool:
    clause, sentence = tree[core], tree[tree[core].sentence]
    if clause.label & SQ or tree[clause.parent].label & SBARQ:
        return not (clause.relation or follows_nor(tree, tokens, core))
    last = sentence.end - 1
    while last > sentence.start and tokens[last].label & CLOSING:
        last -= 1
    ends_the_sentence = clause.kind <= Kind.COORDINATE and clause.end >= last
    return bool(ends_the_sentence and tokens[last].word & words.QUESTION_MARK)


@rule
def _gives_order(tree: Tree, predicate: Predicate) -> bool:
    clause, first = tree[predicate.clause], tree[predicate.first_verb]
    is_quoted = tree[tree[clause.superordinate].verb].word & words.SAYING and not clause.marker
    if not (clause.kind <= Kind.COORDINATE or (clause.kind == Kind.COMPLEMENT and is_quoted)):
        return False
    return bool(first.label & VB or (first.label & VBP and first.word & words.DO))
