"""A parser's output, with the slips mended that would cost a predicate or an argument.

Doubtful brackets mostly help: without its PP, the noun of "sat (on the mat)" would be an object.
But together they may hold two readings of one phrase. Given trees are taken as they are.
"""

from dataclasses import replace

import numpy as np

from clausefunc.arrays import Ints, Mask
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch, Forest
from clausefunc.syntax.grammar import words
from clausefunc.syntax.grammar.categories import (
    ADJECTIVE,
    ADJP,
    BIT_OF_LABEL,
    COMMA,
    CONJUNCTION,
    NAME,
    NN,
    NP,
    PLURAL,
    SBAR,
    TENSED,
    TO,
    VBD,
    VBN,
    VERB,
    VP,
    S,
)
from clausefunc.syntax.grammar.tree import Table
from clausefunc.syntax.lemmas import verb_tag
from clausefunc.syntax.links import Links, enclosing

_LIKELY = 0.5


def with_mended_verbs(batch: Batch, links: Links) -> Batch:
    """Where the tagger saw a noun and the parser a verb phrase: (VP bit/NN (NP her lip))."""
    first = links.first[: links.nodes]
    opens_verb_phrase = batch.trees.label.among(["VP"]) & (first >= links.nodes)
    token = first[opens_verb_phrase] - links.nodes
    pos = batch.pos.encode(BIT_OF_LABEL, unknown=0)
    goes_on = token + 1 < batch.offsets[batch.sentence_of[token] + 1]
    is_before_verb = goes_on & (pos.take(token + 1, mode="clip") & VERB != 0)
    token = token[(pos[token] & (NN | NAME | PLURAL | ADJECTIVE) != 0) & ~is_before_verb]
    if not len(token):
        return batch
    tags = Symbols.of([verb_tag(word) for word in batch.words[token].to_list()])
    codes, can_be_verb = batch.pos.codes.copy(), ~tags.among([""])
    codes[token[can_be_verb]] = tags.codes[can_be_verb] + len(batch.pos.names)
    return replace(batch, pos=Symbols(codes, [*batch.pos.names, *tags.names]))


def mended_forest(forest: Forest, tokens: Table) -> Forest:
    label = forest.label.encode(BIT_OF_LABEL, unknown=0)
    kept = ~_is_misleading(forest, label, tokens)
    end = _ends_before_second_report(forest, label, tokens)[kept]
    start, confidence = forest.start[kept], forest.confidence[kept]
    parent = enclosing(start, end)
    return Forest(start, end, confidence, forest.label[kept], parent, forest.tags[kept])


def _is_misleading(forest: Forest, label: Ints, tokens: Table) -> Mask:
    """The brackets that do harm if they are wrong, and little good if they are right."""
    start, parent, pos = forest.start, forest.parent, tokens["label"]
    is_under_verb_phrase = (parent >= 0) & (label[parent] & VP != 0)

    # (S (VP (S (VP to go)) at once)): two guesses at where one phrase ends.
    by_start = np.lexsort((label, start))
    wider, narrower = by_start[:-1], by_start[1:]
    are_rivals = (start[wider] == start[narrower]) & (label[wider] == label[narrower])
    wider_wins = forest.confidence[wider] >= forest.confidence[narrower]
    is_too_narrow, is_too_wide = np.zeros((2, len(forest)), np.bool_)
    is_too_narrow[narrower[are_rivals & wider_wins]] = True
    is_too_wide[wider[are_rivals & ~wider_wins]] = True

    # planned (NP (NP the change) (PP for years))
    swallows_adverbial = is_too_wide & (label & NP != 0)
    # (VP (NP distributed letters))
    holds_verb = is_under_verb_phrase & (start[parent] == start) & (pos[start] & (VERB | TO) != 0)
    is_weaker = forest.confidence <= forest.confidence[parent]
    hides_verb = holds_verb & is_weaker & (label & (NP | ADJP) != 0)
    # (VP scraped , (VP primed and painted the hull))
    goes_on = start + 1 < forest.end[parent]
    is_joined = goes_on & (pos.take(start + 1, mode="clip") & (COMMA | CONJUNCTION) != 0)
    parts_verbs = is_joined & (label & VP != 0) & (pos[start] & VERB != 0)

    harms = is_too_narrow | hides_verb | (is_under_verb_phrase & (swallows_adverbial | parts_verbs))
    is_impossible = holds_verb & (label & S != 0)  # no verb phrase opens with a clause
    return is_impossible | (harms & (forest.confidence < _LIKELY))


def _ends_before_second_report(forest: Forest, label: Ints, tokens: Table) -> Ints:
    """In "The firm said [sales rose but denied it]", the quotation ends before "but"."""
    end = forest.end.copy()
    pos = np.where(tokens["label"] & VBN, VBD, tokens["label"])  # a tagger confuses the two
    is_saying = (tokens["word"] & (words.SAYING | words.REFUSING) != 0) & (pos & TENSED != 0)
    for conjunction in np.flatnonzero((pos[:-1] & CONJUNCTION != 0) & is_saying[1:]).tolist():
        around = _nodes_around(forest, conjunction, 4)
        if label[around].tolist() != [VP, S, SBAR, VP]:
            continue
        quoted_verb, reporting_verb = forest.start[around[0]], forest.start[around[-1]]
        is_reporting = is_saying[reporting_verb] and tokens["label"][reporting_verb] & TENSED
        is_parallel = is_reporting and pos[reporting_verb] == pos[conjunction + 1]
        if is_parallel and not is_saying[quoted_verb] and quoted_verb < conjunction:
            end[around[:-1]] = conjunction
    return end


def _nodes_around(forest: Forest, token: int, count: int) -> list[int]:
    """The closest that begin before a token and hold it, from the innermost."""
    found: list[int] = []
    node = int(np.searchsorted(forest.start, token)) - 1
    while node >= 0 and len(found) < count:
        if forest.end[node] > token:
            found.append(node)
        node = forest.parent[node]
    return found
