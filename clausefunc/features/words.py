"""The rows of a network's embedding table that add up to a word's vector."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain
from zlib import crc32

import numpy as np

from clausefunc.arrays import Ints
from clausefunc.symbols import Symbols
from clausefunc.syntax.spelling import plain

HASHED_ROWS = 8192
# The columns of `Lexicon.rows`. The shape stands between the word and its affixes.
SUBWORD_COLUMNS, WORD_COLUMN, AFFIX_COLUMNS = slice(0, 2), 2, slice(4, 7)
_MAX_WORDS = 30_000
_LONGEST_SUBWORD = 20
_SHAPES = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "X" * 26 + "x" * 26 + "d" * 10
)
_REPEATS = re.compile(r"(.)\1{2,}")
_ACCENTS = re.compile("[\u0300-\u036f]")


class Lexicon:
    """Table rows in this order: one of zeros, `subwords`, `words`, then hashed spellings.

    `subwords` is a pretrained encoder's WordPiece vocabulary, which covers words that the training
    data lacks. `words` are those that the training data has often enough to learn.
    """

    def __init__(self, subwords: Sequence[str], words: Sequence[str]) -> None:
        self.subwords, self.words = subwords, words
        self._subword_row = dict(zip(subwords, range(1, 1 + len(subwords)), strict=True))
        self._hashed = 1 + len(subwords) + len(words)
        self._word_row = dict(zip(words, range(1 + len(subwords), self._hashed), strict=True))
        self._rows_of = lru_cache(maxsize=1 << 15)(self._describe)

    @classmethod
    def from_json(cls, stored: Mapping[str, Sequence[str]]) -> "Lexicon":
        return cls(stored["pieces"], stored["words"])

    def to_json(self) -> dict[str, Sequence[str]]:
        return {"pieces": self.subwords, "words": self.words}

    def __len__(self) -> int:
        return self._hashed + HASHED_ROWS

    def rows(self, words: Sequence[str]) -> Ints:
        """For each word: first subword, last subword, word, shape and three affixes."""
        rows = chain.from_iterable(map(self._rows_of, words))
        return np.fromiter(rows, np.int64).reshape(-1, 7)

    def _describe(self, token: str) -> tuple[int, ...]:
        form = _unaccented(token)
        word = form.lower()
        first, last = self._outer_subwords(word)
        return (
            first,
            last,
            self._word_row.get(word, 0),
            self._hashed + _shape_row(form.translate(_SHAPES), last > 0),
            self._hashed + _hashed_row("prefix " + word[:3]),
            self._hashed + _hashed_row("suffix " + word[-2:]),
            self._hashed + _hashed_row("ending " + word[-4:]),
        )

    def _outer_subwords(self, word: str) -> tuple[int, int]:
        """The longest known start and end of a word. A compound ends in a word of its own."""
        row = self._subword_row.get
        if whole := row(word):
            return whole, 0
        first, last = 0, row(word.rpartition("-")[2], 0)
        for size in range(min(len(word) - 1, _LONGEST_SUBWORD), 0, -1):
            first, last = first or row(word[:size], 0), last or row("##" + word[-size:], 0)
            if first and last:
                break
        return first, last


def _hashed_row(spelling: str) -> int:
    return crc32(spelling.encode()) % HASHED_ROWS


@lru_cache(maxsize=1024)
def _shape_row(letters: str, is_split: bool) -> int:
    shape = _REPEATS.sub(r"\1\1", letters)
    return _hashed_row(f"shape {shape[:4]} {shape[4:][-2:]} {is_split}")


def frequent_words(words: Symbols, at_least: int) -> list[str]:
    distinct = words.rename(lambda token: _unaccented(token).lower()).distinct()
    counts = np.bincount(distinct.codes)
    commonest = np.sort(np.argsort(-counts, kind="stable")[:_MAX_WORDS])
    return [distinct.names[code] for code in commonest[counts[commonest] >= at_least].tolist()]


def _unaccented(token: str) -> str:
    form = plain(token)
    return form if form.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", form))
