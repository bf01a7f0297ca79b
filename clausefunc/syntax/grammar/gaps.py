"""The argument that a relative clause or a question leaves out.

the nurse who _ found the ring          subject
the ladder that he wants to borrow _    object, of a verb further down
the town that she comes from _          neither
"""

from clausefunc.syntax.grammar import words
from clausefunc.syntax.grammar.categories import (
    ADJP,
    CLAUSE,
    NP,
    PP,
    SBAR,
    SBARQ,
    TENSED,
    TO,
    VP,
    WH_PHRASE,
    WHADJP,
    WHNP,
)
from clausefunc.syntax.grammar.compiling import rule
from clausefunc.syntax.grammar.tree import (
    Kind,
    Mood,
    Predicate,
    Predicates,
    Tree,
    child_with,
    is_one_word,
)


@rule
def follow_traces(tree: Tree, predicate: Predicate) -> None:
    """A treebank's traces say where its gaps are, and what fills them."""
    clause, phrase = tree[predicate.clause], tree[tree[predicate.verb].parent]
    if not predicate.subject:
        predicate.subject = _referent(tree, clause.traced_subject, clause.start)
    if phrase.traced_object and not predicate.is_passive:
        _add_object(predicate, _referent(tree, phrase.traced_object, clause.start))


@rule
def _add_object(predicate: Predicate, item: int) -> None:
    """In "the book that she gave him", what looked like the object is the recipient."""
    if item:
        predicate.recipient, predicate.object = predicate.recipient or predicate.object, item


@rule
def _referent(tree: Tree, item: int, start: int) -> int:
    """A relative pronoun gives way to its clause, which stands for the noun that it modifies.

    `start` is a token of the clause with the gap.
    """
    is_pronoun = is_one_word(tree, item) and tree[item].word & words.RELATIVE_PRONOUN
    if is_pronoun or tree[item].label & SBAR:
        top = tree[tree[item].clause].top
        is_at_front = tree[item].label & (WHNP | SBAR) or tree[item].start == tree[top].start
        if tree[top].antecedent and is_at_front:
            return top
    is_silent_pronoun = tree[item].label & SBAR and tree[item].start <= start < tree[item].end
    return 0 if is_silent_pronoun else item  # without a noun: "easy (SBAR to use _)"


@rule
def fill_gap(tree: Tree, predicates: Predicates, number: int) -> None:
    predicate = predicates[number]
    predicate.subject = _referent(tree, predicate.subject, tree[predicate.verb].start)
    filler = _filler(tree, predicate.clause)
    if not filler or predicate.subject == filler:
        return
    # A passive infinitive lacks its subject, like a finite verb: "the players to be named".
    is_active_infinitive = tree[predicate.first_verb].label & TO and not predicate.is_passive
    is_copular_question = predicate.mood == Mood.QUESTION and tree[predicate.complement].label & NP
    if (
        not predicate.subject
        and is_copular_question
        and tree[filler].word & (words.WHAT | words.WHO)
    ):
        predicate.subject, predicate.complement = predicate.complement, filler  # "What is a tort?"
    elif not predicate.subject and not is_active_infinitive:
        predicate.subject = filler
    elif not (is_active_infinitive and tree[filler].antecedent):  # "time to go" may have no gap
        predicate.gap = _fill_deepest(tree, predicates, number, filler)


@rule
def _filler(tree: Tree, core: int) -> int:
    """The wh-phrase or the noun that belongs somewhere in a clause."""
    clause = tree[core]
    marker = tree[clause.marker]
    if clause.relation:  # "on condition that"
        return 0
    if marker.label & (WHNP | WHADJP):
        return _referent(tree, clause.marker, clause.start)
    if marker.label & WH_PHRASE or not tree[clause.top].antecedent:
        return 0
    noun = tree[tree[clause.top].antecedent]
    return 0 if noun.word & words.ADVERBIAL_NOUN and clause.subject else clause.top


@rule
def _fill_deepest(tree: Tree, predicates: Predicates, number: int, filler: int) -> int:
    """Down the complements to a predicate that lacks something. Gives the token before the gap."""
    while True:
        predicate = predicates[number]
        verb = tree[predicate.verb]
        stranded = predicate.stranded or _stranded_in(tree, predicate.complement)
        if stranded:
            return tree[stranded].end - 1
        inner = _complement_predicate(tree, predicate)
        lacks_object = not predicate.object and not predicate.is_passive
        if not inner or (lacks_object and verb.word & words.OBJECT_CONTROL):
            break
        number = inner
        first_verb = tree[predicates[inner].first_verb]
        has_other_subject = predicates[inner].subject and predicates[inner].subject != filler
        if first_verb.label & TENSED and not has_other_subject:
            predicates[inner].subject = filler  # "the man that we think _ left"
            return first_verb.start - 1
    if verb.word & words.LINKING or tree[filler].label & WHADJP:
        predicate.complement = predicate.complement or filler
    elif not tree[verb.sentence].has_traces and _takes_object(tree, predicate, filler):
        _add_object(predicate, filler)
    if filler not in (predicate.object, predicate.complement):
        return 0
    return max(verb.end, tree[predicate.particle].end, _end_of_recipient(tree, predicate)) - 1


@rule
def _end_of_recipient(tree: Tree, predicate: Predicate) -> int:
    recipient = tree[predicate.recipient]
    return 0 if tree[recipient.parent].label & PP else recipient.end


@rule
def _takes_object(tree: Tree, predicate: Predicate, filler: int) -> bool:
    verb = tree[predicate.verb]
    is_in_question = tree[tree[filler].parent].label & SBARQ
    if tree[filler].word & words.WHAT and is_one_word(tree, filler) and not is_in_question:
        return False  # in "she ate what he cooked", it heads the object of "ate"
    if predicate.object:  # "the book that she gave him _"
        return verb.word & words.GIVING != 0 and not predicate.recipient
    if predicate.is_passive:
        return verb.word & words.GIVING != 0
    return tree[filler].label & WHNP != 0 or not verb.word & words.OFTEN_INTRANSITIVE


@rule
def _stranded_in(tree: Tree, complement: int) -> int:
    """The preposition in "that she is proud of _"."""
    last = tree[complement].last_child if tree[complement].label & ADJP else complement
    return last if tree[last].label & PP and is_one_word(tree, last) else 0


@rule
def _complement_predicate(tree: Tree, predicate: Predicate) -> int:
    """The first predicate of a complement that a gap can lie in."""
    complement = predicate.complement
    if tree[complement].label & ADJP:
        complement = child_with(tree, complement, CLAUSE)
    clause = tree[tree[complement].clause]
    is_own_clause = tree[complement].label & (CLAUSE | VP) and clause.kind == Kind.COMPLEMENT
    is_inside = tree[complement].start > tree[predicate.verb].start
    if not (is_own_clause and is_inside) or tree[clause.marker].label & WH_PHRASE:
        return 0
    inner = tree[clause.verb]
    return inner.predicate if inner.start > tree[predicate.verb].start else 0
