"""Running the grammar on a batch."""

from typing import NamedTuple

import numpy as np

from clausefunc.arrays import Floats, Ints
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.grammar import (
    arguments,
    assertion,
    attribution,
    clauses,
    control,
    coordination,
    gaps,
    inflection,
    markers,
    verbs,
    wording,
)
from clausefunc.syntax.grammar.categories import CLAUSE, CONJUNCTION, RRC, UCP, VERB, VP
from clausefunc.syntax.grammar.compiling import kernel_of, rule
from clausefunc.syntax.grammar.layout import Layout, lay_out, plan_layout
from clausefunc.syntax.grammar.tree import (
    Item,
    Kind,
    Predicate,
    Predicates,
    Role,
    Table,
    Tokens,
    Tree,
    new_list,
    new_table,
)
from clausefunc.syntax.links import Links


class Analysis(NamedTuple):
    """A forest whose clauses have been found."""

    tree: Table
    tokens: Table
    item_of_node: Ints
    item_of_token: Ints
    node_of_item: Ints  # -1 for a token or a sentence
    confidence: Floats  # of each item's bracket; NaN where it has none


class Arguments(NamedTuple):
    """One entry for each argument and adverbial, by predicate."""

    predicate: Ints  # from 0
    role: Ints
    item: Ints
    is_understood: Ints
    passage: Ints


def analyse(batch: Batch, links: Links, tokens: Table) -> Analysis:
    layout = plan_layout(batch, links)
    tree = new_table(Item, len(batch) + len(layout.item))
    _clause_kernel(layout, tokens, tree)
    item_of_node, item_of_token = layout.item[: links.nodes], layout.item[links.nodes : -1]
    node_of_item = np.full(len(tree), -1)
    node_of_item[item_of_node] = np.arange(links.nodes)
    confidence = np.append(batch.trees.confidence, np.nan)[node_of_item]
    return Analysis(tree, tokens, item_of_node, item_of_token, node_of_item, confidence)


def find_predicates(analysis: Analysis) -> tuple[Table, Arguments, Ints, Ints]:
    """The predicates without the blank row, their arguments, and the `Draft` of their texts."""
    tree, tokens = analysis.tree, analysis.tokens
    candidates = analysis.item_of_token[tokens["label"] & VERB != 0]
    predicates = new_table(Predicate, len(candidates) + 1)
    size, entries, words, offsets = _predicate_kernel(tree, tokens, candidates, predicates)
    found = Arguments(*entries.reshape(-1, len(Arguments._fields)).T)
    return predicates[1:size], found, words, offsets


@rule
def _find_clauses(layout: Layout, tokens: Tokens, tree: Tree) -> None:
    lay_out(layout, tokens, tree)
    for node in range(1, len(tree)):
        if not tree[node].is_token and tree[tree[node].sentence].has_verb:
            clauses.find_core(tree, node)
        if tree[node].label & (VP | CLAUSE | RRC | UCP):
            coordination.number_conjuncts(tree, node)
    for node in range(1, len(tree)):
        if tree[node].is_core:
            markers.complete_marker(tree, tokens, node)
    clauses.find_fragments(tree)
    clauses.assign_items_to_clauses(tree)
    for node in range(1, len(tree)):
        if tree[node].is_core and tree[node].kind != Kind.FRAGMENT:
            clauses.describe_clause(tree, node)
            markers.find_relation(tree, tokens, node)
            attribution.find_quotation(tree, node)
    for node in range(1, len(tree)):
        if tree[node].label & CLAUSE:
            attribution.put_under_attribution(tree, node)


@rule
def _find_predicates(
    tree: Tree, tokens: Tokens, candidates: Ints, predicates: Predicates
) -> tuple[int, Ints, Ints, Ints]:
    dependents = [new_list()]  # by predicate
    for verb in candidates:
        if verbs.is_predicate(tree, verb):
            number = len(dependents)
            dependents.append(_read_predicate(tree, tokens, verb, predicates[number]))
            for dependent in dependents[number]:
                tree[dependent].predicate = tree[dependent].predicate or number
    numbers = range(1, len(dependents))
    for number in numbers:
        arguments.find_governor(tree, predicates, predicates[number])
        gaps.follow_traces(tree, predicates[number])
    for number in numbers:
        gaps.fill_gap(tree, predicates, number)
    for number in numbers:
        control.find_understood_subject(tree, predicates, number)
    wording.mark_asides(tree, tokens)
    draft, entries = wording.Draft(new_list(), [0, 0]), new_list()
    for number in numbers:
        assertion.find_assertion(tree, tokens, predicates, number)
        _write_predicate(tree, tokens, predicates[number], dependents[number], draft)
        for role, item in _arguments_of(tree, predicates[number], dependents[number]):
            wording.write_argument(tree, tokens, item, draft)
            is_understood = _is_understood(tree, item, dependents[number])
            passage = wording.end_passage(draft)
            for value in (number - 1, role, item, 1 if is_understood else 0, passage):
                entries.append(value)
    return len(dependents), np.array(entries), np.array(draft.tokens), np.array(draft.offsets)


@rule
def _read_predicate(tree: Tree, tokens: Tokens, verb: int, predicate: Predicate) -> list[int]:
    predicate.verb, predicate.clause = verb, tree[verb].clause
    dependents = verbs.dependents_of(tree, predicate)
    inflection.read_verb_group(tree, predicate, dependents)
    arguments.find_arguments(tree, predicate, dependents)
    inflection.find_tense_and_mood(tree, tokens, predicate)
    return dependents


@rule
def _write_predicate(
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
def _arguments_of(tree: Tree, predicate: Predicate, dependents: list[int]) -> list[tuple[int, int]]:
    roles = (
        (Role.SUBJECT.value, predicate.subject),
        (Role.OBJECT.value, predicate.object),
        (Role.RECIPIENT.value, predicate.recipient),
        (Role.COMPLEMENT.value, predicate.complement),
        (Role.AGENT.value, predicate.agent),
    )
    found = [(role, np.int64(item)) for role, item in roles if item]
    for dependent in dependents:
        is_negation = inflection.is_negation(tree, dependent)
        if arguments.is_adverbial(tree, predicate, dependent) and not is_negation:
            found.append((Role.ADVERBIAL.value, dependent))
    return found


@rule
def _is_understood(tree: Tree, argument: int, dependents: list[int]) -> bool:
    """It is neither one of the predicate's dependents nor, like an agent, the child of one."""
    for dependent in dependents:
        if argument == dependent or tree[argument].parent == dependent:
            return tree[argument].antecedent != 0
    return True


_clause_kernel, _predicate_kernel = kernel_of(_find_clauses), kernel_of(_find_predicates)
