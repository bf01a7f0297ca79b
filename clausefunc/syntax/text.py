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

    @classmethod
    def joining(cls, words: Symbols, offsets: Ints) -> "Text":
        """For input that has only tokens: a sentence's text is its tokens, spaced."""
        spaced = words.rename(lambda word: word + " ").strings()
        data, bounds = string_buffers(spaced)
        chars = offsets_of(pc.utf8_length(spaced).to_numpy())
        origin = chars[offsets[owners(offsets)]]
        return cls(data, bounds[:-1], bounds[1:] - 1, chars[:-1] - origin, chars[1:] - 1 - origin)

    @property
    def spaced(self) -> Mask:
        """For each token, whether a reader sees a space before it."""
        return self.byte_starts > np.append(0, self.byte_ends)[:-1]

    def between(self, start: Ints, end: Ints) -> pa.StringArray:
        """The text of each span; null for an empty one."""
        filled = start < end
        starts, ends = np.zeros(len(start), np.int64), np.zeros(len(start), np.int64)
        starts[filled] = self.byte_starts[start[filled]]
        ends[filled] = self.byte_ends[end[filled] - 1]
        return substrings(self.data, starts, ends, valid=filled)
