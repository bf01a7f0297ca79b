"""Cutting text into tokens, the way MASC and CRAFT do.

"(didn't)," -> ( did n't ) ,        "well-known" -> well - known        "e-mail", "U.S." stay
"""

import re
from functools import partial
from string import ascii_letters
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clausefunc.arrays import Bytes, Ints, Mask, offsets_of, ranges, utf8
from clausefunc.arrow import substrings
from clausefunc.reading.limits import MAX_TOKEN_CHARS
from clausefunc.symbols import Symbols
from clausefunc.syntax.spelling import EMOJI
from clausefunc.syntax.text import byte_offsets


def _any_of(words: str) -> str:
    return "|".join(sorted(words.split(), key=len, reverse=True))


_BOUND_PREFIXES = _any_of(
    "a e o u x anti arch bi bio co counter cross de eco ex extra hyper infra inter intra macro "
    "mega micro mid mini multi neo non over pan para peri post pre pro pseudo quasi re semi sub "
    "super tri ultra un uni vice mm uh"
)
_APOSTROPHE = "['’`´]"
_CLITIC = rf"(?i:n{_APOSTROPHE}t|{_APOSTROPHE}(?:s|m|d|ll|re|ve))(?!\w)"
_RUN_TOGETHER = r"(?i:can(?=not\b)|gon(?=na\b)|wan(?=na\b)|got(?=ta\b))"
_LETTER = r"[\w\u0300-\u036f]"
_PICTURE = rf"{EMOJI}[\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*"
_FOOTNOTE = r"(?<=[a-z]{3}\.) \d\d? (?:[,–-]\d\d?)* $"
_TOKEN = re.compile(
    rf""" \n? (
      (?!{_RUN_TOGETHER}) [^\W_]++ (?=[,;:)?!"”]*+$)             # the commonest, first for speed
    | [,()\[\]"“”] | \.$
    | (?i:https?://|ftp://|www\.) \S* [\w/=\#]                   # web address
    | [\w.+-]{{1,64}}+ @ [\w-]+ (?:\.[\w-]+)+                     # mail address
    | (?<!\w) [@\#] [^\W\d]\w*                                   # handle, hashtag
    | ^ [:;] -? [()DPp] $                                        # emoticon
    | (?:[A-Za-z]\.){{2,7}} (?![\w.])                            # U.S. and e.g.
    | {_RUN_TOGETHER}
    | {_CLITIC} | ^ {_APOSTROPHE} (?: \d\ds? | em | til | cause ) \b
    | \d{{3}}-\d{{3}}-\d{{4}} | \d{{4}}-\d\d-\d\d                # telephone number, date
    | °[CF]\b
    | \d+ (?:/\d+)+ (?!\w)                                       # fraction, date
    | (?: (?=[A-Za-z]++-) (?i:{_BOUND_PREFIXES}) - (?=[^\W\d]) | (?<![\w.)"”]) \. (?=\d) )?
      {_LETTER} (?: [^\WnN]++ | (?!{_CLITIC}) (?:
          {_LETTER}
        | (?<=\d) [,:] (?=\d)                                    # 1,000 and 9:30
        | \. (?![A-Z][a-z] | {_FOOTNOTE}) (?=\w)                 # 3.5 and file.txt
        | (?:{_APOSTROPHE}|&) (?=[^\W\d])                        # O'Neill and AT&T
      ) )*
    | [\U0001f1e6-\U0001f1ff]{{2}} | {_PICTURE} (?:\u200d {_PICTURE})*
    | \.{{2,}} | [?!]+ | `` | '' | --+ | \*\*+ | ==+ | __+ | ~~+ | \#\#+ | >>+ | \+\++
    | . [\ufe0f\u0300-\u036f]*
    )""",
    re.VERBOSE | re.MULTILINE,
)
_ABBREVIATION = re.compile(r"(?:[^\W\d_]+\.)*[^\W\d_]{1,7}")
_LETTER_OR_STOP = np.isin(np.arange(256), utf8(ascii_letters + ".?!"))
_NEVER_AFTER_ABBREVIATION = frozenset("\" ” ' ’ '' » .".split())


class Tokens(NamedTuple):
    words: Symbols
    starts: Ints  # characters
    ends: Ints

    @classmethod
    def of(cls, text: str, run_starts: Ints, run_ends: Ints) -> "Tokens":
        """Each distinct run is cut once. An endless one stays whole."""
        data = utf8(text)
        byte_of = byte_offsets(data)
        runs = Symbols.of(substrings(data, byte_of[run_starts], byte_of[run_ends]))
        sizes = np.fromiter(map(len, runs.names), np.int64, len(runs.names))
        distinct = list(runs.names)
        for endless in np.flatnonzero(sizes > MAX_TOKEN_CHARS):
            distinct[endless] = "x" * sizes[endless]
        parts = pa.array(_TOKEN.findall("\n".join(distinct)), pa.string())
        chars_before = offsets_of(pc.utf8_length(parts).to_numpy())
        bounds = chars_before.searchsorted(offsets_of(sizes))
        first = bounds[runs.codes]
        counts = bounds[runs.codes + 1] - first
        part = ranges(first, counts)
        origin = (run_starts - chars_before[first]).repeat(counts)
        starts, ends = origin + chars_before[part], origin + chars_before[part + 1]
        return cls(Symbols.of(parts)[part], starts, ends)

    @property
    def spaced(self) -> Mask:
        return self.starts > np.append(0, self.ends)[:-1]

    def with_abbreviations(self, folded: Bytes, sentence_starts: Ints) -> "Tokens":
        """A short word keeps its stop where the sentence goes on: "Insp. Moss", "etc., and"."""
        initials = folded[self.starts]
        is_stop = (initials == ord(".")) & (self.ends - self.starts == 1) & ~self.spaced
        substantial = np.flatnonzero(_LETTER_OR_STOP[initials])
        places = np.flatnonzero(is_stop[substantial[1:-1]]) + 1
        stops, following = substantial[places], substantial[places + 1]
        sentence_of = partial(sentence_starts.searchsorted, side="right")
        stops = stops[sentence_of(self.starts[stops - 1]) == sentence_of(self.starts[following])]
        neighbours = zip(
            self.words[stops - 1].to_list(), self.words[stops + 1].to_list(), strict=True
        )
        stops = stops[[_is_abbreviation(*pair) for pair in neighbours]]

        codes, ends = self.words.codes.copy(), self.ends.copy()
        abbreviations = self.words[stops - 1].in_use().rename(lambda word: word + ".")
        codes[stops - 1] = len(self.words.names) + abbreviations.codes
        ends[stops - 1] += 1
        words = Symbols(np.delete(codes, stops), [*self.words.names, *abbreviations.names])
        return Tokens(words, np.delete(self.starts, stops), np.delete(ends, stops))


def _is_abbreviation(word: str, after_stop: str) -> bool:
    return after_stop not in _NEVER_AFTER_ABBREVIATION and bool(_ABBREVIATION.fullmatch(word))
