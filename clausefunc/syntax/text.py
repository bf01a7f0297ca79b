"""The text behind a batch's tokens."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clausefunc.arrays import Bytes, Ints, Mask, offsets_of, owners
from clausefunc.arrow import string_buffers, substrings
from clausefunc.symbols import Symbols


@dataclass(frozen=True)
class Text:
    """The text behind the tokens. Bytes index `data`; characters index the user's document."""

    data: Bytes
    byte_starts: Ints
    byte_ends: Ints
    char_starts: Ints
    char_ends: Ints
    spaced: Mask  # whether a reader sees a space before the token; markup alone is none

    @classmethod
    def joining(cls, words: Symbols, offsets: Ints) -> "Text":
        """For input that has only tokens: a sentence's text is its tokens, spaced."""
        with_spaces = words.rename(lambda word: word + " ").strings()
        data, bounds = string_buffers(with_spaces)
        chars = offsets_of(pc.utf8_length(with_spaces).to_numpy())
        origin = chars[offsets[owners(offsets)]]
        starts, ends = chars[:-1] - origin, chars[1:] - 1 - origin
        return cls(data, bounds[:-1], bounds[1:] - 1, starts, ends, bounds[:-1] > 0)

    @classmethod
    def of_sentences(
        cls, sentences: pa.StringArray, offsets: Ints, char_starts: Ints, char_ends: Ints
    ) -> "Text":
        """For stored rows: each sentence's text, and its tokens' places in their document.

        Whatever stands between two tokens counts as a space.
        """
        data, bounds = string_buffers(sentences)
        byte_of, sentence = byte_offsets(data), owners(offsets)
        first_token = offsets[sentence]
        shift = byte_of.searchsorted(bounds)[sentence] - char_starts[first_token]
        spaced = char_starts > np.roll(char_ends, 1)
        spaced[first_token] = first_token > 0
        byte_starts, byte_ends = byte_of[char_starts + shift], byte_of[char_ends + shift]
        return cls(data, byte_starts, byte_ends, char_starts, char_ends, spaced)

    def between(self, start: Ints, end: Ints) -> pa.StringArray:
        """The text of each span; null for an empty one."""
        filled = start < end
        starts, ends = np.zeros(len(start), np.int64), np.zeros(len(start), np.int64)
        starts[filled] = self.byte_starts[start[filled]]
        ends[filled] = self.byte_ends[end[filled] - 1]
        return substrings(self.data, starts, ends, valid=filled)


def byte_offsets(utf8: Bytes) -> Ints:
    """Where each character starts, and where the last one ends: "aéb" -> [0, 1, 3, 4]"""
    return np.flatnonzero(np.append(utf8 & 0xC0 != 0x80, True))
