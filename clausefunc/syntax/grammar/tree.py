"""What the rules read and write: tables of tokens, of the items of trees, and of predicates.

An *item* is a phrase or a token, and is known by its row. Row 0 is blank and stands for "none", so
`if item:` asks whether there is one, and following a missing link is safe. Then come the sentences,
each the parent of its tree. Parents come before their children, and siblings lie side by side.
"""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import Annotated, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from clausefunc.arrays import Ints
from clausefunc.symbols import Symbols
from clausefunc.syntax.grammar.compiling import rule

Bits = Annotated[int, "64 bits"]  # a set from `categories` or `words`; other numbers have 32


class Kind(IntEnum):
    MAIN = 1
    COORDINATE = 2
    RELATIVE = 3
    COMPLEMENT = 4
    ADVERBIAL = 5
    FRAGMENT = 6


class Relation(IntEnum):
    CONDITION = 1
    CONCESSION = 2
    CONTRAST = 3
    CAUSE = 4
    PURPOSE = 5
    RESULT = 6
    TIME = 7
    PLACE = 8
    MANNER = 9
    ABSENCE = 10  # "without paying", "instead of paying"


class Tense(IntEnum):
    PAST = 1
    PRESENT = 2
    FUTURE = 3


class Aspect(IntEnum):
    SIMPLE = 1
    PROGRESSIVE = 2
    PERFECT = 3
    PERFECT_PROGRESSIVE = 4


class Mood(IntEnum):
    DECLARATIVE = 1
    QUESTION = 2
    IMPERATIVE = 3


class Role(IntEnum):
    SUBJECT = 1
    OBJECT = 2
    RECIPIENT = 3
    COMPLEMENT = 4
    AGENT = 5
    ADVERBIAL = 6


class Token:
    label: Bits
    word: Bits
    marker_word: int  # see markers.NUMBER_OF_WORD
    aside: int  # the innermost aside that it lies in


class Item:
    label: Bits
    tags: Bits
    word: Bits  # the classes of its head word
    first_word: Bits
    start: int  # tokens
    end: int
    is_token: bool
    parent: int
    first_child: int
    last_child: int
    previous: int  # sibling
    next: int
    sentence: int
    has_verb: bool  # of a sentence

    # What the traces of a given tree say.
    has_traces: bool  # of a sentence
    traced_subject: int  # of a clause
    traced_object: int  # of a verb phrase

    is_auxiliary: bool
    conjunct: int  # which of its parent's conjuncts it belongs to, from 1; 0 if all share it
    conjunction: Bits  # the words that join its children

    # A *core* is the node that holds a clause's subject and verb phrase. Above it may lie nodes
    # that only mark it (SBAR, PP) or join it to others (an S of Ss), up to its *top*.
    is_core: bool
    top: int
    clause: int  # for any item: the core of the clause that it belongs to
    is_marker_phrase: bool  # as "provided that ..." is, though it looks like a verb phrase
    antecedent: int  # of the top of a relative clause: the noun phrase that it ends, or follows
    reporter: int  # of a quotation that its attribution interrupts: the core of the attribution

    # Of a core.
    kind: int
    superordinate: int  # the core that it depends on
    clause_tags: Bits  # its own and those of the nodes up to its top
    is_later_conjunct: bool
    marker: int  # the last item of the marker
    marker_start: int  # tokens
    marker_end: int
    relation: int
    quotation: int  # of an attribution: what it interrupts
    is_finite: bool
    subject: int
    verb: int

    modifies: int  # of an adverbial: the core
    predicate: int  # the predicate that it is the verb or a dependent of
    aside: int  # the innermost aside that it is, or lies in


class Predicate:
    """Row 0 is blank here too. An argument is an item; a relative clause stands for its noun."""

    verb: int
    clause: int
    governor: int  # a predicate
    attachment: int  # the governor's dependent that it lies in
    particle: int
    modal: int
    first_verb: int  # or "to"
    is_finite: bool
    tense: int
    aspect: int
    mood: int
    is_passive: bool
    is_negated: bool
    is_alternative: bool  # it is joined to another by "or"
    subject: int
    object: int
    recipient: int
    complement: int
    agent: int
    stranded: int  # a preposition without its object
    gap: int  # the token after which a relative clause's noun belongs
    is_asserted: bool
    speaker: int

    # Numbers of passages, see `wording`.
    verb_text: int
    marker_text: int
    particle_text: int
    speaker_text: int
    statement: int


Table = NDArray[Any]  # any of these three, as NumPy sees it
Tokens = Sequence[Token]
Tree = Sequence[Item]
Predicates = Sequence[Predicate]


def _layout(row: type) -> np.dtype[Any]:
    types = {Bits: np.int64, int: np.int32, bool: np.bool_}
    fields = [(name, types[kind]) for name, kind in row.__annotations__.items()]
    fields.sort(key=lambda field: -np.dtype(field[1]).itemsize)  # which needs no padding
    return np.dtype((np.record, np.dtype(fields, align=True)))


_LAYOUTS: dict[type, np.dtype[Any]] = {row: _layout(row) for row in (Token, Item, Predicate)}


def new_table(row: type, size: int) -> Table:
    """Zeroed records with the fields of a class above."""
    return np.zeros(size, _LAYOUTS[row])


def field(table: Table, name: str, rows: Ints) -> Ints:
    return table[name][rows].astype(np.int64)


def names_of(kind: type[IntEnum], values: Ints) -> pa.StringArray:
    """Null for 0."""
    return Symbols(values, _names(kind)).strings(valid=values > 0)


@cache
def _names(kind: type[IntEnum]) -> list[str]:
    return ["", *(member.name.lower().replace("_", " ") for member in kind)]


@rule
def new_list() -> list[int]:
    """An empty list that Numba knows to hold 64-bit numbers."""
    return [0][:0]


@rule
def children(tree: Tree, node: int) -> range:
    first = tree[node].first_child
    return range(first, tree[node].last_child + 1 if first else 0)


@rule
def child_with(tree: Tree, node: int, labels: Bits) -> int:
    """The first child with one of these labels."""
    for child in children(tree, node):
        if tree[child].label & labels:
            return child
    return 0


@rule
def child_tagged(tree: Tree, node: int, tags: Bits) -> int:
    for child in children(tree, node):
        if tree[child].tags & tags:
            return child
    return 0


@rule
def is_one_word(tree: Tree, item: int) -> bool:
    return tree[item].end - tree[item].start == 1
