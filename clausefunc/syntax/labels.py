"""Penn Treebank labels: phrases, parts of speech, and the 20 function tags in four categories."""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from clausefunc.arrays import Ints, Mask
from clausefunc.arrow import factorise
from clausefunc.symbols import Symbols

# A node has at most one tag of each category (Lintean and Rus, Table 1).
CATEGORIES = {
    "grammatical": ("DTV", "LGS", "PRD", "PUT", "SBJ", "VOC"),
    "form_function": ("NOM", "ADV", "BNF", "DIR", "EXT", "LOC", "MNR", "PRP", "TMP"),
    "topicalisation": ("TPC",),
    "miscellaneous": ("CLR", "CLF", "HLN", "TTL"),
}
NO_TAG = "NON-F"
MEANINGS = {
    "DTV": "recipient with 'to'",
    "LGS": "logical subject of a passive",
    "PRD": "predicate that is not a verb phrase",
    "PUT": "place with 'put'",
    "SBJ": "subject",
    "VOC": "person addressed",
    "NOM": "clause used as a noun",
    "ADV": "other adverbial",
    "BNF": "beneficiary",
    "DIR": "direction",
    "EXT": "extent",
    "LOC": "place",
    "MNR": "manner",
    "PRP": "purpose or reason",
    "TMP": "time",
    "TPC": "fronted topic",
    "CLR": "closely tied to the verb",
    "CLF": "cleft",
    "HLN": "headline",
    "TTL": "title",
}

# The tags of a node are a bit set. Bits are in the order of writing: S-NOM-SBJ, PP-LOC-CLR.
_WRITING_ORDER = ("form_function", "grammatical", "miscellaneous", "topicalisation")
TAGS = tuple(tag for category in _WRITING_ORDER for tag in CATEGORIES[category])
BIT = {tag: 1 << position for position, tag in enumerate(TAGS)}

CLAUSE_LABELS = ("S", "SBAR", "SBARQ", "SINV", "SQ")
PHRASES = (
    *CLAUSE_LABELS,
    *"ADJP ADVP CONJP FRAG INTJ LST NAC NML NP NX PP PRN PRT QP RRC UCP VP".split(),
    *"WHADJP WHADVP WHNP WHPP".split(),
)
VERBS = ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD")
PUNCTUATION = (",", ".", ":", "``", "''", '"', "-LRB-", "-RRB-", "(", ")", "HYPH", "NFP")
EMPTY_ELEMENT = "-NONE-"
_OTHER_POS = (
    "CC CD DT EX FW IN JJ JJR JJS LS NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH "
    "WDT WP WP$ WRB $ # EDITED"
).split()

# Kernels know labels by these numbers; 0 is any label that no rule mentions.
INVENTORY = ("", *PHRASES, *VERBS, *PUNCTUATION, EMPTY_ELEMENT, *_OTHER_POS)
CODE = {label: code for code, label in enumerate(INVENTORY)}


def label_set(*labels: str) -> Mask:
    """A table that tells a kernel whether a label's code is one of these."""
    table = np.zeros(len(INVENTORY), np.bool_)
    table[[CODE[label] for label in labels]] = True
    return table


def bits_of(tags: Iterable[str]) -> int:
    return sum({BIT.get(tag, 0) for tag in tags})


@lru_cache(maxsize=4096)
def tags_in(bits: int) -> tuple[str, ...]:
    return tuple(tag for tag in TAGS if bits & BIT[tag])


def tag_names(bits: Ints) -> Symbols:
    """Each bit set as it is written after a label: "NOM-SBJ"."""
    distinct, codes = factorise(bits)
    return Symbols(codes, ["-".join(tags_in(value)) for value in distinct])


def tag_of(bits: Ints, category: str) -> Symbols:
    """The tag of one category in each bit set, or the empty name."""
    codes = np.zeros(len(bits), np.int64)
    for code, tag in enumerate(CATEGORIES[category], 1):
        codes[(bits & BIT[tag]) != 0] = code
    return Symbols(codes, ["", *CATEGORIES[category]])


@lru_cache(maxsize=4096)
def split_label(label: str) -> tuple[str, int, str]:
    """ "S-IMP-TPC-1" -> ("S", the bit of TPC, "-IMP-1")"""
    if label.startswith("-"):
        return label, 0, ""
    base, *parts = re.split(r"(?=[-=])", label)
    tags = [part for part in parts if part[0] == "-" and part[1:] in BIT]
    others = "".join(part for part in parts if part not in tags)
    return base, bits_of(tag[1:] for tag in tags), others


def retag(label: str, bits: int) -> str:
    """The label with these function tags in place of its own, and all else as it was."""
    base, own, others = split_label(label)
    return label if bits == own else "-".join((base, *tags_in(bits))) + others
