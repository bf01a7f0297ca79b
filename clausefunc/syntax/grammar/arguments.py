"""The roles of a predicate's own dependents, and the predicate that it depends on in turn."""

from clausefunc.syntax.grammar import words
from clausefunc.syntax.grammar.categories import (
    ADJECTIVE,
    ADJP,
    ADVERBIAL_TAGS,
    ADVP,
    CLAUSE,
    CLR,
    DTV,
    IN,
    LGS,
    NOM,
    NOUN,
    NP,
    PARTICLE,
    PP,
    PRD,
    RB,
    SBAR,
    SBJ,
    SENTENCE,
    TO,
    TPC,
    UCP,
    VOC,
    VP,
    WHNP,
    S,
)
from clausefunc.syntax.grammar.compiling import rule
from clausefunc.syntax.grammar.tree import (
    Kind,
    Predicate,
    Predicates,
    Tree,
    child_tagged,
    child_with,
)


@rule
def find_arguments(tree: Tree, predicate: Predicate, dependents: list[int]) -> None:
    predicate.subject = _subject(tree, predicate, dependents)
    prepositional = 0
    for dependent in dependents:
        item = tree[dependent]
        follows_verb = item.start > tree[predicate.verb].start
        is_spare_subject = item.tags & SBJ and not (follows_verb and tree[item.parent].label & VP)
        if dependent == predicate.subject or is_spare_subject or item.tags & VOC:
            continue
        if item.label & PARTICLE:
            predicate.particle = predicate.particle or dependent
        elif item.tags & PRD:
            predicate.complement = predicate.complement or dependent
        elif item.label & PP:
            _read_prepositional_phrase(tree, predicate, dependent)
            is_selected = item.tags & CLR and not item.tags & ADVERBIAL_TAGS
            if is_selected and not _holds_argument(tree, predicate, dependent):
                prepositional = prepositional or dependent
        elif item.tags & ADVERBIAL_TAGS:
            continue
        elif _is_free_relative(tree, dependent) and follows_verb:
            _read_noun_phrase(tree, predicate, dependent)
        elif item.label & (CLAUSE | VP):
            if tree[item.clause].kind == Kind.COMPLEMENT and not predicate.complement:
                _read_complement_clause(tree, predicate, dependent)
        elif item.label & (NP | NOUN | UCP) and (follows_verb or item.tags & TPC):
            _read_noun_phrase(tree, predicate, dependent)
        elif item.label & (ADJP | ADJECTIVE) and follows_verb:
            predicate.complement = predicate.complement or dependent
        elif item.label & (IN | TO) and follows_verb and not item.next:
            predicate.stranded = dependent
    quotation = tree[predicate.clause].quotation
    predicate.complement = quotation or predicate.complement or prepositional


@rule
def _subject(tree: Tree, predicate: Predicate, dependents: list[int]) -> int:
    """The last one before the verb. Where a parser missed the tag, a plain noun phrase will do."""
    tagged = plain = 0
    for dependent in dependents:
        item = tree[dependent]
        is_before = item.start < tree[predicate.verb].start
        is_plain = item.label & (NP | WHNP | NOUN) and not item.tags & ~TPC
        if item.tags & SBJ and (is_before or not tagged):
            tagged = dependent
        elif is_plain and tree[item.parent].label & SENTENCE:
            is_inverted = not tree[item.parent].label & S
            plain = dependent if is_before or (is_inverted and not plain) else plain
    return tagged or plain


@rule
def _is_free_relative(tree: Tree, phrase: int) -> bool:
    """In "she ate what he cooked", the SBAR is a noun phrase in all but its label."""
    item = tree[phrase]
    return bool(item.label & SBAR and item.tags & NOM and tree[item.first_child].label & WHNP)


@rule
def _read_noun_phrase(tree: Tree, predicate: Predicate, phrase: int) -> None:
    verb, item = tree[predicate.verb], tree[phrase]
    if verb.word & words.LINKING or (verb.word & words.NAMING and predicate.is_passive):
        predicate.complement = predicate.complement or phrase
    elif not predicate.object:
        is_shared = item.parent != verb.parent or item.conjunct != verb.conjunct
        if not (is_shared and verb.word & words.OFTEN_INTRANSITIVE):
            predicate.object = phrase
        if tree[item.last_child].label & PARTICLE and item.last_child == item.first_child + 1:
            predicate.object, predicate.particle = item.first_child, item.last_child  # a slip
    elif item.previous not in (predicate.object, predicate.particle) or not item.previous:
        return
    elif verb.word & words.NAMING:
        predicate.complement = predicate.complement or phrase
    elif not predicate.recipient:
        predicate.recipient, predicate.object = predicate.object, phrase


@rule
def _read_prepositional_phrase(tree: Tree, predicate: Predicate, phrase: int) -> None:
    item, noun = tree[phrase], child_with(tree, phrase, NP)
    is_by_phrase = item.first_word & words.BY and not item.tags & ADVERBIAL_TAGS
    is_to_phrase = item.first_word & words.TO and not item.tags & ADVERBIAL_TAGS
    is_given_to = is_to_phrase and tree[predicate.verb].word & words.GIVING
    if (item.tags | tree[noun].tags) & LGS or (is_by_phrase and predicate.is_passive):
        predicate.agent = predicate.agent or noun
    elif item.tags & DTV or is_given_to:
        predicate.recipient = predicate.recipient or noun
    if item.first_child == item.last_child and tree[item.first_child].is_token:
        predicate.stranded = phrase


@rule
def _read_complement_clause(tree: Tree, predicate: Predicate, phrase: int) -> None:
    """In "let her go" and "made it easy", the subject of the small clause is the object too."""
    clause = tree[phrase]
    is_small = clause.label & S and not tree[clause.clause].is_finite
    predicate.complement = phrase
    if not is_small or predicate.object or clause.start < tree[predicate.verb].start:
        return
    subject = child_tagged(tree, phrase, SBJ) or clause.first_child
    if tree[subject].label & (NP | SBAR) and not tree[subject].tags & ~(SBJ | NOM):
        rest = child_with(tree, phrase, VP) or child_tagged(tree, phrase, PRD) or tree[subject].next
        predicate.object, predicate.complement = subject, rest
        if tree[rest].label & PARTICLE:
            predicate.particle, predicate.complement = rest, 0


@rule
def _holds_argument(tree: Tree, predicate: Predicate, phrase: int) -> bool:
    return phrase in (tree[predicate.agent].parent, tree[predicate.recipient].parent)


@rule
def is_adverbial(tree: Tree, predicate: Predicate, dependent: int) -> bool:
    """A dependent that modifies the verb and is not, or does not hold, one of its arguments."""
    item = tree[dependent]
    is_argument = dependent == predicate.complement or item.tags & (SBJ | VOC)
    if is_argument or _holds_argument(tree, predicate, dependent):
        return False
    if item.label & CLAUSE:
        return tree[item.clause].kind == Kind.ADVERBIAL
    return bool(item.tags & ADVERBIAL_TAGS or item.label & (PP | ADVP | RB))


@rule
def find_governor(tree: Tree, predicates: Predicates, predicate: Predicate) -> None:
    """The predicate with the closest dependent that holds this one's clause."""
    clause = tree[predicate.clause]
    node = clause.top
    if clause.reporter:
        predicate.governor = tree[tree[clause.reporter].verb].predicate
        predicate.attachment = tree[clause.reporter].quotation
        return
    if clause.quotation:
        node = tree[clause.quotation].top
    while node and clause.superordinate:
        governor = tree[node].predicate
        is_run_on = node == clause.top and predicates[governor].clause != clause.superordinate
        if governor and not (is_run_on and tree[node].label & S and not tree[node].tags):
            predicate.governor, predicate.attachment = governor, node
            return
        node = tree[node].parent
