"""The sentence batch, which readers make, taggers add to and writers write.

Tokens and nodes are numbered through the whole batch. Spans are half-open ranges of tokens.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clausefunc.arrays import Bytes, Floats, Ints, Mask, offsets_of, owners
from clausefunc.symbols import Symbols
from clausefunc.syntax.text import Text


@dataclass(frozen=True)
class Spans:
    """Properly nested spans, sorted by start and then widest first."""

    start: Ints
    end: Ints
    confidence: Floats  # NaN where the model gives none

    @classmethod
    def nest(cls, start: Ints, end: Ints, confidence: Floats | None = None) -> "Spans":
        order = np.lexsort((-end, start))
        known = np.full(len(start), np.nan) if confidence is None else confidence
        return cls(start[order], end[order], known[order])

    def __len__(self) -> int:
        return len(self.start)


@dataclass(frozen=True)
class Traces:
    """What a treebank's empty elements stand for: a node of the forest, or -1."""

    subject: Ints  # for each clause node
    object: Ints  # for each verb phrase node
    in_sentence: Mask  # whether a sentence has any empty element


@dataclass(frozen=True)
class TreeSource:
    """Given trees as they were written, one line each, so that writing changes only their tags."""

    data: Bytes
    offsets: Ints  # of the sentences in `data`
    label_starts: Ints  # for each node of the forest
    label_ends: Ints
    labels: Symbols  # in full: NP-SBJ-1
    traces: Traces


@dataclass(frozen=True)
class Forest(Spans):
    """The phrases of all trees in preorder, without wrappers, POS tags or empty elements."""

    label: Symbols
    parent: Ints  # -1 at the top of a sentence
    tags: Ints  # bit sets, see labels.BIT


@dataclass(frozen=True)
class Batch:
    offsets: Ints  # of the sentences in the tokens; a failed parse is a sentence without tokens
    words: Symbols
    text: Text
    pos: Symbols
    chunks: Symbols  # B-NP, I-NP, O
    forest: Forest | None = None
    fuller_forest: Forest | None = None  # of a parser: `forest` and the brackets that it doubts
    tree_source: TreeSource | None = None
    clauses: Spans | None = None  # brackets that are given or predicted apart from the trees
    clause_starts: Mask | None = None  # parts 1 and 2 of CoNLL-2001, for each token
    clause_ends: Mask | None = None
    given_tags: Ints | None = None  # the function tags that the forest came with
    cut: Mask | None = None  # sentences that were too long to parse in one piece

    @classmethod
    def of_tokens(cls, words: Symbols, offsets: Ints, text: Text | None = None) -> "Batch":
        missing = Symbols.missing(len(words))
        return cls(offsets, words, text or Text.joining(words, offsets), missing, missing)

    @classmethod
    def of_lists(cls, sentences: Sequence[Sequence[str]]) -> "Batch":
        words = Symbols.of([word for sentence in sentences for word in sentence])
        return cls.of_tokens(words, offsets_of([len(sentence) for sentence in sentences]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def sentence_of(self) -> Ints:
        """For each token."""
        return owners(self.offsets)

    @property
    def trees(self) -> Forest:
        if self.forest is None:
            raise ValueError("this step needs trees; read or predict them first")
        return self.forest

    def offsets_in(self, start: Ints) -> Ints:
        """Where each sentence begins among spans that are sorted by their start."""
        return np.searchsorted(start, self.offsets)
