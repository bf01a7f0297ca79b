"""The one definition of a row's columns.

The Arrow and Delta schemas, the SQL views, the names that kept columns must avoid and the objects
of the Python API all follow from these classes. docs/tables.md gives the meanings, and a test
checks it against them. To add a column, add it here, in its builder and in the manual.
"""

from dataclasses import dataclass
from typing import Annotated

Offset = Annotated[int, "64 bits"]  # of a character in its document; other numbers have 32


@dataclass(frozen=True)
class Span:
    token_start: int
    token_end: int


@dataclass(frozen=True)
class Adverbial:
    function: str
    text: str


@dataclass(frozen=True)
class Clause:
    clause: int
    token_start: int
    token_end: int
    char_start: Offset
    char_end: Offset
    text: str
    own_text: str
    marker: str | None
    depth: int
    parent: int | None
    label: str | None
    kind: str | None
    finite: bool | None
    function_tags: list[str]
    subject: str | None
    verb: str | None
    lemma: str | None
    adverbials: list[Adverbial]
    confidence: float | None


@dataclass(frozen=True)
class Argument:
    role: str
    function: str | None
    text: str
    token_start: int
    token_end: int
    understood: bool


@dataclass(frozen=True)
class Predicate:
    predicate: int
    clause: int | None
    governor: int | None
    token: int
    verb: str
    lemma: str
    particle: str | None
    finite: bool
    tense: str | None
    aspect: str | None
    voice: str
    modal: str | None
    negated: bool
    mood: str | None
    subject: str | None
    object: str | None
    recipient: str | None
    complement: str | None
    agent: str | None
    arguments: list[Argument]
    marker: str | None
    relation: str | None
    asserted: bool
    speaker: str | None
    statement: str | None
    confidence: float | None


@dataclass(frozen=True)
class Constituent:
    token_start: int
    token_end: int
    label: str
    tags: str
    given_tags: str | None
    parent: int | None
    head: int
    clause: int | None


@dataclass(frozen=True)
class Complexity:
    """What Lu's L2 Syntactic Complexity Analyzer counts in a sentence."""

    words: int
    verb_phrases: int
    clauses: int
    t_units: int
    dependent_clauses: int
    complex_t_units: int
    coordinate_phrases: int
    complex_nominals: int


class Origin:
    doc_id: str
    source: str
    record_id: str | None


class Sentence:
    sentence: int
    text: str
    char_start: Offset
    char_end: Offset
    tokens: list[str]
    token_starts: list[Offset]
    token_ends: list[Offset]
    pos: list[str]
    tree: str
    clauses: list[Clause]
    predicates: list[Predicate]
    clause_spans: list[Span]
    constituents: list[Constituent]
    complexity: Complexity
    cut: bool
    model_id: str


def names_of(row_class: type) -> list[str]:
    return list(row_class.__annotations__)
