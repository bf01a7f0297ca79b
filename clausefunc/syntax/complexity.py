"""The counts of the L2 Syntactic Complexity Analyzer (Lu 2010).

Each rule stands under the Tregex pattern that defines it. benchmarks/complexity.py checks the
counts against Tregex itself.
"""

import re

import numpy as np

from clausefunc.arrays import Ints, Mask
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.complexity_trees import Trees
from clausefunc.syntax.links import Links

_WORD_TAG = re.compile(r"(?!HYPH$|NFP$)[A-Z]+\$?")  # all but punctuation and currency signs


def count_structures(batch: Batch, links: Links) -> dict[str, Ints]:
    """For each sentence, by the names of `results.columns.Complexity`."""
    trees = Trees(batch, links)
    clause, t_unit = _clauses(trees), _t_units(trees)
    # SBAR < clause
    dependent = trees.labelled("SBAR") & trees.has_child(clause)
    # FRAG > ROOT !<< clause, and likewise for T-units
    fragment = trees.labelled("FRAG") & trees.is_top
    is_word = batch.pos.lookup(lambda tag: bool(_WORD_TAG.fullmatch(tag)), np.bool_)
    return {
        "words": np.bincount(batch.sentence_of[is_word], minlength=len(batch)),
        "verb_phrases": trees.count(_verb_phrases(trees)),
        "clauses": trees.count(clause | fragment & ~trees.dominates(clause)),
        "t_units": trees.count(t_unit | fragment & ~trees.dominates(t_unit)),
        "dependent_clauses": trees.count(dependent),
        # t_unit << dependent
        "complex_t_units": trees.count(t_unit & trees.dominates(dependent)),
        # ADJP|ADVP|NP|VP < CC
        "coordinate_phrases": trees.count(
            trees.labelled("ADJP ADVP NP VP") & trees.has_child(trees.labelled("CC"))
        ),
        "complex_nominals": trees.count(_modified_nouns(trees) | _nominal_clauses(trees)),
    }


def _verb_phrases(trees: Trees) -> Mask:
    """VP > S|SINV|SQ, and MD|VBZ|VBP|VBD > (SQ !< VP)"""
    phrase = trees.labelled("VP")
    bare_question = trees.labelled("SQ") & ~trees.has_child(phrase)
    in_clause = phrase & trees.has_parent(trees.labelled("S SINV SQ"))
    return in_clause | trees.labelled("MD VBZ VBP VBD") & trees.has_parent(bare_question)


def _clauses(trees: Trees) -> Mask:
    """S|SINV|SQ [> ROOT <, (VP <# VB) | <# finite | < (VP [<# finite | < CC < (VP <# finite)])]

    Here, finite is MD|VBZ|VBP|VBD.
    """
    phrase = trees.labelled("VP")
    has_finite_head = trees.has_head(trees.labelled("MD VBZ VBP VBD"))
    finite_phrase = phrase & has_finite_head
    joins_finite = phrase & trees.has_child(trees.labelled("CC")) & trees.has_child(finite_phrase)
    command = trees.is_top & trees.has_first_child(phrase & trees.has_head(trees.labelled("VB")))
    is_finite = command | has_finite_head | trees.has_child(finite_phrase | joins_finite)
    return trees.labelled("S SINV SQ") & is_finite


def _t_units(trees: Trees) -> Mask:
    """S|SBARQ|SINV|SQ > ROOT | [$-- S|SBARQ|SINV|SQ !>> SBAR|VP]"""
    sentence = trees.labelled("S SBARQ SINV SQ")
    is_joined = trees.has_earlier_sister(sentence) & ~trees.is_under(trees.labelled("SBAR VP"))
    return sentence & (trees.is_top | is_joined)


def _modified_nouns(trees: Trees) -> Mask:
    """NP !> NP [<< JJ|POS|PP|S|VBG | << (NP $++ NP !$+ CC)]"""
    noun = trees.labelled("NP")
    # Tregex matches a word such as "S" as readily as a label.
    modifier = trees.labelled("JJ POS PP S VBG") | trees.spelt("JJ POS PP S VBG")
    apposition = noun & trees.has_later_sister(noun) & ~trees.has_next_sister(trees.labelled("CC"))
    return noun & ~trees.has_parent(noun) & trees.dominates(modifier | apposition)


def _nominal_clauses(trees: Trees) -> Mask:
    """SBAR [<# WHNP | <# (IN < That|that|For|for) | <, S] & [$+ VP | > VP]

    and S < (VP <# VBG|TO) $+ VP
    """
    phrase, sentence = trees.labelled("VP"), trees.labelled("S")
    opener = trees.labelled("WHNP") | trees.labelled("IN") & trees.spelt("That that For for")
    finite = trees.labelled("SBAR") & (trees.has_head(opener) | trees.has_first_child(sentence))
    nonfinite = sentence & trees.has_child(phrase & trees.has_head(trees.labelled("VBG TO")))
    is_subject = trees.has_next_sister(phrase)
    return finite & (is_subject | trees.has_parent(phrase)) | nonfinite & is_subject
