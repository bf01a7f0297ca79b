"""From trees with function tags to what a linguist would count as clauses.

    (S We left (SBAR-TMP when (S it rained)))
        main       "We left when it rained"
        adverbial  "it rained", marker "when", tags TMP

A *core* is the node that holds a subject and a predicate. The nodes above it that only mark it
(SBAR, a PP) or join it to others (an S of Ss) give it a marker, tags and a place in the sentence.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from clausefunc.arrays import Ints
from clausefunc.kernels import kernel
from clausefunc.syntax.labels import BIT, CODE, VERBS, bits_of, label_set
from clausefunc.syntax.links import Links

ADVERBIAL_TAGS = bits_of(["ADV", "BNF", "DIR", "EXT", "LOC", "MNR", "PRP", "TMP"])
_SBJ, _PRD = BIT["SBJ"], BIT["PRD"]
_ARGUMENT_TAGS = bits_of(["SBJ", "PRD", "NOM", "CLR", "TPC", "TTL"])
_SENTENCE = label_set("S", "SINV", "SQ")
_CLAUSE = label_set("S", "SINV", "SQ", "SBAR", "SBARQ")
_NOUN_PHRASE = label_set("NP", "NML", "NX", "WHNP")
_WH_PHRASE = label_set("WHNP", "WHADVP", "WHADJP", "WHPP")
_MARKER = _WH_PHRASE | label_set("IN", "TO", "DT", "WDT", "WP", "WRB", "RB", "NN", "VBG", "VBN")
_CONJUNCTION = label_set("CC", "CONJP")
_VERB = label_set(*VERBS)
_TENSED = label_set("VBD", "VBP", "VBZ", "MD")
_SBAR, _SBARQ, _VP, _PP, _PRN, _RRC, _WHNP, _TO, _VB, _IN, _COMMA = (
    CODE[label] for label in "SBAR SBARQ VP PP PRN RRC WHNP TO VB IN ,".split()
)


class Kind(IntEnum):
    MAIN = 0
    COORDINATE = 1
    RELATIVE = 2
    COMPLEMENT = 3
    ADVERBIAL = 4


class Analysis(NamedTuple):
    """For each item; -1 stands for none. Most arrays matter only where `is_core`."""

    is_core: Ints
    top: Ints  # the highest node that marks or joins this one
    shown: Ints  # the node whose span is the clause's: the core, or a question's SBARQ
    tags: Ints
    marker_first: Ints  # items
    marker_last: Ints
    is_later_conjunct: Ints
    host: Ints  # the core of the clause that any node belongs to
    kind: Ints
    finite: Ints
    subject: Ints
    verb: Ints
    adverbial_of: Ints  # for any node: the core whose verb it modifies


def analyse(links: Links) -> Analysis:
    analysis = Analysis(*np.full((len(Analysis._fields), len(links.code)), -1))
    analysis.is_core[:] = analysis.is_later_conjunct[:] = analysis.tags[:] = 0
    _find_cores(links, analysis)
    _describe_cores(links, analysis)
    return analysis


@kernel
def _find_cores(links: Links, out: Analysis) -> None:
    """Top-down, so that each node inherits from what marks or joins it."""
    for node in range(links.nodes):
        code, parent = links.code[node], links.parent[node]
        if out.top[node] < 0:
            out.top[node] = node
        out.tags[node] |= links.tags[node]
        out.shown[node] = node
        has_predicate, clauses, child = False, 0, links.first[node]
        while child >= 0:
            has_predicate |= (
                links.code[child] == _VP
                or _VERB[links.code[child]]
                or links.tags[child] & (_PRD | _SBJ) != 0
            )
            clauses += _CLAUSE[links.code[child]]
            child = links.next[child]
        is_reduced_relative = code == _RRC or (
            code == _VP and _NOUN_PHRASE[links.code[parent]] and _has_antecedent(links, node)
        )
        if is_reduced_relative or (_SENTENCE[code] and (has_predicate or not clauses)):
            out.is_core[node] = 1
            if links.code[parent] == _SBARQ and out.top[node] != node:
                out.shown[node] = node if out.is_later_conjunct[node] else parent
        elif clauses and (
            _CLAUSE[code] or (code == _PP and _SENTENCE[links.code[links.last[node]]])
        ):
            _hand_down(links, node, out)


@kernel
def _hand_down(links: Links, node: int, out: Analysis) -> None:
    """Give a marking or joining node's role to the clauses that it consists of."""
    joins = _SENTENCE[links.code[node]]
    first, last = out.marker_first[node], out.marker_last[node]
    is_root = links.parent[out.top[node]] < 0 and _SENTENCE[links.code[out.top[node]]]
    seen, marking, child = 0, False, links.first[node]
    while child >= 0:
        code = links.code[child]
        is_adjunct = links.tags[child] & ADVERBIAL_TAGS != 0 or code == _SBAR
        if _CLAUSE[code] and not (is_adjunct and (joins or links.code[node] == _SBARQ)):
            out.top[child], out.tags[child] = out.top[node], out.tags[node]
            out.marker_first[child], out.marker_last[child] = first, last
            out.is_later_conjunct[child] = out.is_later_conjunct[node] | (seen > 0)
            seen, marking = seen + 1, False
            if is_root:
                first = last = -1
        elif _CONJUNCTION[code] and seen and is_root:
            first = last = child
        elif _MARKER[code] and not joins and not seen:
            first, last, marking = first if marking else child, child, True
        child = links.next[child]


@kernel
def _has_antecedent(links: Links, node: int) -> bool:
    first = links.first[links.parent[node]]
    return bool(first != node and _NOUN_PHRASE[links.code[first]])


@kernel
def _describe_cores(links: Links, out: Analysis) -> None:
    # What joins clauses belongs to the first of them; so do adverbials that they share.
    for node in range(links.nodes - 1, -1, -1):
        if out.is_core[node]:
            out.host[node] = node
        if out.top[node] != node and out.host[node] >= 0:
            out.host[links.parent[node]] = out.host[node]
    for node in range(links.nodes):
        parent = links.parent[node]
        if out.host[node] < 0:
            out.host[node] = out.host[parent]
        is_shared = _SENTENCE[links.code[parent]] and not out.is_core[parent]
        if is_shared and out.top[node] == node and links.tags[node] & ADVERBIAL_TAGS:
            out.adverbial_of[node] = out.host[parent]
        if out.is_core[node]:
            out.kind[node] = _kind(links, node, out).value
            _follow_verbs(links, node, out)


@kernel
def _kind(links: Links, core: int, out: Analysis) -> Kind:
    top, tags, marker = out.top[core], out.tags[core], links.code[out.marker_last[core]]
    parent = links.parent[top]
    around = links.code[parent]
    modifies_noun = _NOUN_PHRASE[around] and _has_antecedent(links, top)
    if tags & ADVERBIAL_TAGS and not tags & (_PRD | _SBJ):
        is_relative = modifies_noun and _WH_PHRASE[marker]
        return Kind.RELATIVE if is_relative else Kind.ADVERBIAL
    if modifies_noun and marker != _IN and links.code[top] != _PP:
        return Kind.RELATIVE
    if out.host[parent] < 0 and not _NOUN_PHRASE[around] and around != _PP:
        if links.code[top] == _SBAR or links.code[top] == _PP:
            return Kind.RELATIVE if marker == _WHNP else Kind.ADVERBIAL
        return Kind.COORDINATE if out.is_later_conjunct[core] else Kind.MAIN
    if tags & _ARGUMENT_TAGS:
        return Kind.COMPLEMENT
    if marker == _WHNP and links.code[top] == _SBAR and links.code[links.previous[top]] == _COMMA:
        return Kind.RELATIVE
    if around == _PRN or (_CLAUSE[around] and links.code[top] == _SBAR):
        return Kind.ADVERBIAL
    return Kind.COMPLEMENT


@kernel
def _follow_verbs(links: Links, core: int, out: Analysis) -> None:
    """Down the VPs to the lexical verb, noting the subject and the adverbials on the way."""
    node, first_verb = core, -1
    while node >= 0:
        child, below, verb = links.first[node], -1, -1
        while child >= 0:
            code = links.code[child]
            if code == _VP and below < 0:
                below = child
            elif (_VERB[code] and verb < 0) or code == _TO:
                first_verb = child if first_verb < 0 else first_verb
                verb = verb if code == _TO else child
            if links.tags[child] & _SBJ and out.subject[core] < 0:
                out.subject[core] = child
            elif links.tags[child] & ADVERBIAL_TAGS and not links.tags[child] & _PRD:
                out.adverbial_of[child] = core
            child = links.next[child]
        if verb >= 0:
            out.verb[core] = verb
        node = below
    is_imperative = links.code[first_verb] == _VB and out.kind[core] <= Kind.COORDINATE.value
    is_finite = _SENTENCE[links.code[core]] and (_TENSED[links.code[first_verb]] or is_imperative)
    out.finite[core] = is_finite
    if is_finite and out.subject[core] < 0:
        out.subject[core] = _untagged_subject(links, core, out.marker_last[core])


@kernel
def _untagged_subject(links: Links, core: int, marker: int) -> int:
    """A plain NP before the verb, whose tag a parser missed, or else a marker such as "who"."""
    child = links.first[core]
    while child >= 0 and links.code[child] != _VP and not _VERB[links.code[child]]:
        if _NOUN_PHRASE[links.code[child]] and not links.tags[child]:
            return child
        child = links.next[child]
    return marker if links.code[marker] == _WHNP else -1
