"""A corpus of tokens as the running text that a splitter meets."""

import re
from itertools import pairwise

import numpy as np

from clausefunc.arrays import Mask, offsets_of
from clausefunc.reading.text.runs import Runs
from clausefunc.reading.text.splitter import Splitter
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.spelling import plain

_NEEDLESS_SPACE = re.compile(
    r"""\ (?= [.,;:?!)\]%]+"?(?:\ |$) | (?:n't|'(?:s|m|d|ll|re|ve)?)(?:\ |$) | -\ \w )
      | (?<=[(\[$]) \  | (?<=\w\ -) \ (?=\w)""",
    re.VERBOSE | re.IGNORECASE,
)
_SPACED_QUOTATION = re.compile(r'" ([^"]*) "')


def as_written(corpus: Batch) -> list[str]:
    """Its sentences, spaced as writers space them: ( ca n't ) -> (can't)"""
    words = _spellings(corpus).to_list()
    sentences = (" ".join(words[start:end]).strip() for start, end in pairwise(corpus.offsets))
    return [
        _NEEDLESS_SPACE.sub("", _SPACED_QUOTATION.sub(r'"\1"', sentence))
        for sentence in sentences
        if sentence
    ]


def found_starts(splitter: Splitter, corpus: Batch) -> Mask:
    """The tokens at which the splitter starts sentences, when all are in one paragraph."""
    runs = Runs.of(" ".join(as_written(corpus)) + "\n\n")
    # Places are counted without spaces, which makes them the same in runs and in tokens.
    found = offsets_of(runs.ends - runs.starts)[:-1][splitter.sentence_starts(runs)]
    return np.isin(offsets_of(_spellings(corpus).lookup(len))[:-1], found)


def _spellings(corpus: Batch) -> Symbols:
    return corpus.words.rename(lambda word: "".join(plain(word).split()))
