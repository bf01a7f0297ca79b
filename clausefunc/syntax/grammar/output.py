"""What is written out for a predicate: its texts, and the list of its arguments."""

from typing import NamedTuple

from clausefunc.arrays import Ints
from clausefunc.syntax.grammar import arguments, negation, wording
from clausefunc.syntax.grammar.categories import CONJUNCTION
from clausefunc.syntax.grammar.compiling import rule
from clausefunc.syntax.grammar.tree import Predicate, Role, Tokens, Tree


class Arguments(NamedTuple):
    """One entry for each argument and adverbial, by predicate."""

    predicate: Ints  # from 0
    role: Ints
    item: Ints
    is_understood: Ints
    passage: Ints


@rule
def write_texts(
    tree: Tree, tokens: Tokens, predicate: Predicate, dependents: list[int], draft: wording.Draft
) -> None:
    clause = tree[predicate.clause]
    wording.write_argument(tree, tokens, predicate.verb, draft)
    predicate.verb_text = wording.end_passage(draft)
    wording.write_argument(tree, tokens, predicate.particle, draft)
    predicate.particle_text = wording.end_passage(draft)
    wording.write_argument(tree, tokens, predicate.speaker, draft)
    predicate.speaker_text = wording.end_passage(draft)
    if not tree[clause.marker].label & CONJUNCTION:
        wording.write_span(clause.marker_start, clause.marker_end, draft)
        predicate.marker_text = wording.end_passage(draft)
    if predicate.is_finite:
        wording.write_statement(tree, tokens, predicate, dependents, draft)
        predicate.statement = wording.end_passage(draft)


@rule
def list_arguments(
    tree: Tree, predicate: Predicate, dependents: list[int]
) -> list[tuple[int, int]]:
    """The role and item of each argument, and then of each adverbial."""
    found = [(Role.SUBJECT.value, 0)][:0]  # empty, but Numba knows its type
    for role, item in (
        (Role.SUBJECT.value, predicate.subject),
        (Role.OBJECT.value, predicate.object),
        (Role.RECIPIENT.value, predicate.recipient),
        (Role.COMPLEMENT.value, predicate.complement),
        (Role.AGENT.value, predicate.agent),
    ):
        if item:
            found.append((role, item))
    for dependent in dependents:
        is_negation = negation.is_negation(tree, dependent)
        if arguments.is_adverbial(tree, predicate, dependent) and not is_negation:
            found.append((Role.ADVERBIAL.value, dependent))
    return found


@rule
def is_understood(tree: Tree, argument: int, dependents: list[int]) -> bool:
    """It is neither one of the predicate's dependents nor, like an agent, the child of one."""
    for dependent in dependents:
        if argument == dependent or tree[argument].parent == dependent:
            return tree[argument].antecedent != 0
    return True
