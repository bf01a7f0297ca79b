"""Which nodes a linguist would count as clauses, and of what kind.

(S We left (SBAR-TMP when (S it rained)))
    main       "We left when it rained"
    adverbial  "it rained", marker "when", tags TMP
"""

from clausefunc.syntax.grammar import words
from clausefunc.syntax.grammar.categories import (
    ADVERBIAL_TAGS,
    ARGUMENT_TAGS,
    CLAUSE,
    COMMA,
    CONJUNCTION,
    DT,
    IN,
    NN,
    NOUN_PHRASE,
    NP,
    PAUSE,
    PP,
    PRD,
    PRN,
    RB,
    RRC,
    SBAR,
    SBARQ,
    SBJ,
    SENTENCE,
    TENSED,
    TMP,
    TO,
    UCP,
    VB,
    VBG,
    VBN,
    VERB,
    VP,
    WH_PHRASE,
    WH_WORD,
    WHNP,
    WHPP,
    S,
)
from clausefunc.syntax.grammar.compiling import rule
from clausefunc.syntax.grammar.tree import Kind, Tree, child_tagged, child_with, children

_MARKER = WH_PHRASE | WH_WORD | IN | TO | DT | RB | NN | VBG | VBN


@rule
def find_core(tree: Tree, node: int) -> None:
    """A node is a core, or hands its place in the sentence down to the clauses in it."""
    item = tree[node]
    item.top = item.top or node
    item.clause_tags |= item.tags
    has_clause = child_with(tree, node, CLAUSE) != 0
    if item.label & SENTENCE:
        has_predicate = child_with(tree, node, VP | VERB) or child_tagged(tree, node, SBJ | PRD)
        item.is_core = has_predicate != 0 or not has_clause
    elif item.label & VP:
        item.is_core = _is_bare_verb_phrase(tree, node)
    else:
        item.is_core = item.label & RRC != 0
    is_preposition_with_clause = item.label & PP and tree[item.last_child].label & SENTENCE
    if not item.is_core and (item.label & CLAUSE or is_preposition_with_clause):
        _hand_down(tree, node)


@rule
def _is_bare_verb_phrase(tree: Tree, node: int) -> bool:
    """One that no S holds: "fish [caught by the boys]", "go [get it]"."""
    parent = tree[node].parent
    if tree[parent].label & UCP:
        return not tree[tree[parent].parent].label & (SENTENCE | VP | RRC)
    if not tree[parent].label & VP:
        return not tree[parent].label & (SENTENCE | RRC)
    for sibling in range(tree[parent].first_child, node):
        is_lexical = tree[sibling].label & VERB and not tree[sibling].is_auxiliary
        if is_lexical and tree[sibling].conjunct == tree[node].conjunct:
            return True
    return False


@rule
def _hand_down(tree: Tree, node: int) -> None:
    """Give the top, tags and marker of a node to the clauses that it marks or joins."""
    item = tree[node]
    joins = item.label & SENTENCE != 0
    joins_main_clauses = tree[item.top].parent == item.sentence and tree[item.top].label & SENTENCE
    marker, marker_start = item.marker, item.marker_start
    has_seen_clause = is_in_marker = False
    for child in children(tree, node):
        part = tree[child]
        is_adjunct = part.tags & ADVERBIAL_TAGS or part.label & SBAR
        if part.label & (CLAUSE | VP) and not (is_adjunct and (joins or item.label & SBARQ)):
            part.top, part.clause_tags = item.top, item.clause_tags
            part.marker, part.marker_start, part.marker_end = marker, marker_start, tree[marker].end
            part.is_later_conjunct = item.is_later_conjunct or has_seen_clause
            has_seen_clause = True
            if joins_main_clauses:
                marker = marker_start = 0
        elif part.label & CONJUNCTION and has_seen_clause and joins_main_clauses:
            marker, marker_start = child, part.start
        elif part.label & _MARKER and not joins and not has_seen_clause:
            marker_start = marker_start if is_in_marker else part.start
            marker, is_in_marker = child, True


@rule
def find_fragments(tree: Tree) -> None:
    """A sentence without a clause is its own core."""
    for node in range(1, len(tree)):
        item, sentence = tree[node], tree[tree[node].sentence]
        if item.sentence == node:
            item.top, item.is_core = node, item.start < item.end
            item.kind = Kind.FRAGMENT
        elif item.is_core:
            sentence.is_core = False


@rule
def assign_items_to_clauses(tree: Tree) -> None:
    """What joins clauses belongs to the first of them, and so do adverbials that they share."""
    for node in range(len(tree) - 1, 0, -1):
        item = tree[node]
        if item.is_core:
            item.clause = node
        if item.clause and item.top != node and item.parent != item.sentence:
            tree[item.parent].clause = item.clause
    for node in range(1, len(tree)):
        item, parent = tree[node], tree[tree[node].parent]
        item.clause = item.clause or parent.clause
        is_shared = parent.label & SENTENCE and not parent.is_core and item.top == node
        if is_shared and item.tags & ADVERBIAL_TAGS:
            item.modifies = parent.clause


@rule
def describe_clause(tree: Tree, core: int) -> None:
    clause, top = tree[core], tree[tree[core].top]
    around = top.parent
    while around and tree[around].clause == core:  # as a PP around its marker does
        around = tree[around].parent
    clause.superordinate = tree[around].clause
    first_verb = _follow_verbs(tree, core)
    if _is_run_on(tree, core, first_verb):
        outer = tree[clause.superordinate]
        clause.kind = max(outer.kind, Kind.COORDINATE.value)
        clause.superordinate, clause.relation = outer.superordinate, outer.relation
    else:
        clause.kind = _kind(tree, core)
    if clause.kind == Kind.RELATIVE:
        top.antecedent = _antecedent(tree, core)
    gives_order = tree[first_verb].label & VB and clause.kind <= Kind.COORDINATE
    is_tensed = tree[first_verb].label & TENSED or gives_order
    clause.is_finite = is_tensed != 0 and not (clause.label & (VP | RRC) and top.antecedent)
    if clause.is_finite and not clause.subject:
        clause.subject = _untagged_subject(tree, core)


@rule
def _is_run_on(tree: Tree, core: int, first_verb: int) -> bool:
    """A parser may put a further main clause inside the first: (S It rained , so (S we left))."""
    top, outer = tree[tree[core].top], tree[tree[core].superordinate]
    around, is_set_off = tree[top.parent], tree[top.previous].label & (PAUSE | CONJUNCTION)
    is_loose = (around.is_core and around.label & S) or (around.label & VP and is_set_off)
    if not (is_loose and top.label & S and tree[first_verb].label & TENSED) or top.tags:
        return False
    is_introduced = tree[outer.verb].word & words.REPORTING or top.previous == outer.verb + 1
    return top.conjunct != 0 or not is_introduced


@rule
def _kind(tree: Tree, core: int) -> Kind:
    clause, top = tree[core], tree[tree[core].top]
    tags, marker, around = clause.clause_tags, tree[clause.marker].label, tree[top.parent].label
    follows_noun = _follows_noun(tree, clause.top)
    if tags & ADVERBIAL_TAGS and not tags & (PRD | SBJ):
        return Kind.RELATIVE if follows_noun and marker & WH_PHRASE else Kind.ADVERBIAL
    if clause.relation and not tags & (PRD | SBJ):
        return Kind.ADVERBIAL
    if follows_noun and not marker & IN and not top.label & PP:
        return Kind.RELATIVE
    if not clause.superordinate and not around & (NOUN_PHRASE | PP):
        if top.label & (SBAR | PP):
            return Kind.RELATIVE if marker & WHNP else Kind.ADVERBIAL
        return Kind.COORDINATE if clause.is_later_conjunct else Kind.MAIN
    if tags & ARGUMENT_TAGS:
        return Kind.COMPLEMENT
    is_set_off = marker & WHNP and top.label & SBAR and tree[top.previous].label & COMMA
    if is_set_off or _antecedent(tree, core):
        return Kind.RELATIVE
    if around & PRN or (around & CLAUSE and top.label & SBAR):
        return Kind.ADVERBIAL
    return Kind.COMPLEMENT


@rule
def _follows_noun(tree: Tree, node: int) -> bool:
    """(NP (NP the fish) (VP caught today))"""
    parent = tree[tree[node].parent]
    noun = parent.first_child
    return bool(parent.label & NOUN_PHRASE and noun != node and tree[noun].label & NOUN_PHRASE)


@rule
def _antecedent(tree: Tree, core: int) -> int:
    """The noun phrase around a relative clause or, if it is attached higher, the last before it."""
    top, marker = tree[tree[core].top], tree[tree[core].marker]
    if _follows_noun(tree, tree[core].top):
        return top.parent
    is_after_comma = tree[top.previous].label & COMMA
    asks = tree[child_with(tree, top.parent, VERB)].word & (words.ASKING | words.SAYING)
    pronoun = tree[marker.last_child] if marker.label & WHPP else marker
    if not (pronoun.label & WHNP and pronoun.word & words.RELATIVE_PRONOUN) or asks:
        return 0
    if is_after_comma and not (marker.word & (words.WHO | words.THAT) or marker.label & WHPP):
        return 0  # "..., which was a pity"
    noun = tree[top.previous].previous if is_after_comma else top.previous
    while tree[noun].tags & TMP and tree[noun].previous:  # "a plan [this year] that works"
        noun = tree[noun].previous
    while noun and not tree[noun].label & NP:
        noun = tree[noun].last_child
    return noun


@rule
def _follow_verbs(tree: Tree, core: int) -> int:
    """Note the subject, adverbials and verb on the way down the VPs. Gives the first verb."""
    clause = tree[core]
    node, first_verb = core, 0
    while node:
        verb = child_with(tree, node, VERB)
        clause.verb = verb or clause.verb
        first_verb = first_verb or child_with(tree, node, VERB | TO)
        for child in children(tree, node):
            tags = tree[child].tags
            if tags & SBJ and not clause.subject:
                clause.subject = child
            elif tags & ADVERBIAL_TAGS and not tags & PRD:
                tree[child].modifies = core
        node = child_with(tree, node, VP)
        if tree[node].is_core:
            break
    return first_verb


@rule
def _untagged_subject(tree: Tree, core: int) -> int:
    """A plain NP before the verb, whose tag a parser missed, or else a marker such as "who"."""
    for child in children(tree, core):
        if tree[child].label & (VP | VERB):
            break
        if tree[child].label & NOUN_PHRASE and not tree[child].tags:
            return child
    marker = tree[core].marker
    return marker if tree[marker].label & WHNP else 0
