"""What the splitter knows of a run by itself. Stored splitters depend on every number here.

A run is an opening, a word and a closing: ("Hello!") is ("  Hello  !")
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from clausefunc.arrays import Bytes, Ints, Mask, offsets_of
from clausefunc.arrow import string_buffers, substrings
from clausefunc.kernels import kernel
from clausefunc.reading.text.characters import ELLIPSIS, fold
from clausefunc.reading.text.runs import Runs, is_digit, is_letter

HASHED_ROWS = 8192
NO_LETTER, LOWER, CAPITALISED, UPPER = range(4)
_DOT, _QUOTE = b'."'
_PAUSES = tuple(b",;")
_STOPS = (*b".?!", ELLIPSIS)
_OPENING, _CLOSING = tuple(b"(["), tuple(b")]")
_IN_FOOTNOTE = tuple(b"[],-")
_VOWELS = tuple(b"aeiouy")


class RunFeatures(NamedTuple):
    """For each distinct run."""

    word: Ints  # a hash, whatever the case and the digits
    has_word: Mask
    spelling: Ints  # five of the HASHED_ROWS
    case: Ints
    has_stop: Mask
    is_bare: Mask  # it ends in a letter, a comma or a semicolon
    brackets: Ints  # how many more it opens than closes
    quote: Ints  # 1 if it opens a quotation, -1 if it closes one

    @classmethod
    def of(cls, folded: Bytes, bounds: Ints) -> "RunFeatures":
        table = _describe(folded, bounds)
        word, case, brackets, quote = table[:, :4].T
        has_word, has_stop, is_bare = table[:, 4:7].T > 0
        spelling = table[:, 7:] % HASHED_ROWS
        return cls(word, has_word, spelling, case, has_stop, is_bare, brackets, quote)


def describe_runs(runs: Runs) -> tuple[RunFeatures, Ints]:
    """The features of the distinct runs, and each run's place among them."""
    encoded: pa.DictionaryArray = substrings(
        runs.folded, runs.starts, runs.ends
    ).dictionary_encode()
    features = RunFeatures.of(*string_buffers(encoded.dictionary))
    return features, encoded.indices.to_numpy().astype(np.int64)


def word_hashes(words: Sequence[str]) -> Ints:
    return RunFeatures.of(fold("".join(words)), offsets_of([len(word) for word in words])).word


@kernel
def _describe(text: Bytes, bounds: Ints) -> Ints:
    table = np.zeros((len(bounds) - 1, 12), np.int64)
    for index in range(len(table)):
        run, row = text[bounds[index] : bounds[index + 1]], table[index]
        start, end = _find_word(run)
        word, closing = run[start:end], run[end:]
        opening = run[:start] if len(word) else run
        capitals = smalls = vowels = has_stop = brackets = quote = 0
        for char in word:
            capitals += is_letter(char) and char < 97
            smalls += is_letter(char) and char >= 97
            vowels += (char | 32) in _VOWELS
        for char in closing:
            has_stop |= char in _STOPS
        for at, char in enumerate(run):
            brackets += int(char in _OPENING) - int(char in _CLOSING)
            if char == _QUOTE:
                quote = 1 if at < start else -1
        if capitals > 1 and not smalls:
            case = UPPER
        elif capitals and word[0] < 97:
            case = CAPITALISED
        else:
            case = LOWER if smalls else NO_LETTER
        last = int(run[-1]) if len(run) else 0
        row[0], row[1], row[2], row[3] = _hash_letters(0, word), case, brackets, quote
        row[4], row[5], row[6] = len(word), has_stop, is_letter(last) or last in _PAUSES
        row[7], row[8] = _hash_shape(1, opening), _hash_shape(2, closing)
        row[9], row[10] = _hash_shape(3, word), _hash_letters(4, word[-3:])
        # An abbreviation that was never seen is short, and seldom ends in a vowel.
        ends_in_vowel = len(word) > 0 and (word[-1] | 32) in _VOWELS
        traits = (min(len(word), 8), min(vowels, 1), int(ends_in_vowel), case, int(last == _DOT))
        row[11] = 5
        for trait in traits:
            row[11] = _mix(row[11], trait)
    return table


@kernel
def _find_word(run: Bytes) -> tuple[int, int]:
    """From the first letter or digit to the last, less a footnote: winter.[3] or later.2,9"""
    end = len(run)
    while end and (is_digit(run[end - 1]) or run[end - 1] in _IN_FOOTNOTE):
        end -= 1
    has_footnote = end > 3 and run[end - 1] in (_DOT, _QUOTE) and not is_digit(run[end - 2])
    end = end if has_footnote else len(run)
    while end and not (is_letter(run[end - 1]) or is_digit(run[end - 1])):
        end -= 1
    start = 0
    while start < end and not (is_letter(run[start]) or is_digit(run[start])):
        start += 1
    return start, end


@kernel
def _mix(hashed: int, value: int) -> int:
    """A step of FNV-1a, with the high bits folded in, since rows are chosen by the low ones."""
    hashed = ((hashed ^ value) + 0x9E3779B9) * 16777619 & 0xFFFFFFFF
    return hashed ^ hashed >> 15


@kernel
def _hash_letters(seed: int, word: Bytes) -> int:
    hashed = _mix(0, seed)
    for char in word:
        hashed = _mix(hashed, 48 if is_digit(char) else char | 32)
    return hashed


@kernel
def _hash_shape(seed: int, chars: Bytes) -> int:
    """Of the first four kinds of character and the last: "McCoy's" is XxXx and x."""
    hashed, kinds, previous = _mix(0, seed), 0, 0
    for at, char in enumerate(chars):
        kind = int(char)
        if is_letter(char):
            kind = 65 if char < 97 else 97
        elif is_digit(char):
            kind = 48
        elif char == _DOT and (
            previous == ELLIPSIS or (at + 1 < len(chars) and chars[at + 1] == _DOT)
        ):
            kind = ELLIPSIS
        if kind != previous and kinds < 4:
            hashed, kinds = _mix(hashed, kind), kinds + 1
        previous = kind
    return _mix(hashed, previous)
