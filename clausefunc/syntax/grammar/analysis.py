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
    negation,
    output,
    verbs,
    wording,
)
from clausefunc.syntax.grammar.categories import CLAUSE, RRC, UCP, VERB, VP
from clausefunc.syntax.grammar.compiling import kernel_of, rule
from clausefunc.syntax.grammar.hierarchy import cut_circles
from clausefunc.syntax.grammar.layout import Layout, lay_out, plan_layout
from clausefunc.syntax.grammar.output import Arguments
from clausefunc.syntax.grammar.tree import (
    Item,
    Kind,
    Predicate,
    Predicates,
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
    cut_circles(tree["superordinate"])  # type: ignore[call-overload]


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
    cut_circles(predicates["governor"])  # type: ignore[call-overload]
    for number in numbers:
        gaps.fill_gap(tree, predicates, number)
    for number in numbers:
        control.find_understood_subject(tree, predicates, number)
    wording.mark_asides(tree, tokens)
    draft, entries = wording.Draft(new_list(), [0, 0]), new_list()
    for number in numbers:
        assertion.find_assertion(tree, tokens, predicates, number)
        output.write_texts(tree, tokens, predicates[number], dependents[number], draft)
        for role, item in output.list_arguments(tree, predicates[number], dependents[number]):
            wording.write_argument(tree, tokens, item, draft)
            understood = 1 if output.is_understood(tree, item, dependents[number]) else 0
            for value in (number - 1, role, item, understood, wording.end_passage(draft)):
                entries.append(value)  # the fields of `Arguments`
    return len(dependents), np.array(entries), np.array(draft.tokens), np.array(draft.offsets)


@rule
def _read_predicate(tree: Tree, tokens: Tokens, verb: int, predicate: Predicate) -> list[int]:
    predicate.verb, predicate.clause = verb, tree[verb].clause
    dependents = verbs.dependents_of(tree, predicate)
    inflection.read_verb_group(tree, predicate, dependents)
    negation.find_negation(tree, tokens, predicate, dependents)
    arguments.find_arguments(tree, predicate, dependents)
    inflection.find_tense_and_mood(tree, tokens, predicate)
    return dependents


_clause_kernel, _predicate_kernel = kernel_of(_find_clauses), kernel_of(_find_predicates)
