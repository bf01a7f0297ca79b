"""Where sentences end, judged by how a run of text ends, the gap, and how the next run opens."""

import re
from enum import IntEnum
from functools import lru_cache

import numpy as np

from clausefunc.arrays import Ints, Mask, Symbols
from clausefunc.corpus.tokens import TITLES, split_run

# A line between these lengths may have been wrapped; any other was ended on purpose.
_SHORTEST_WRAPPED, LONGEST_WRAPPED = 45, 130


class End(IntEnum):
    FULL_STOP = 0
    SOFT_STOP = 1  # ? ! ... or any stop inside quotes or brackets
    ABBREVIATION = 2
    COLON = 3
    WORD = 4
    UNFINISHED = 5  # a comma, a title, "the", "of"


class Gap(IntEnum):
    SPACE = 0
    WRAP = 1
    LINE = 2
    PARAGRAPH = 3


class Opening(IntEnum):
    LOWER = 0
    DIGIT = 1
    CAPITAL = 2
    STARTER = 3  # a capital on a word that is no name: "The", "We"
    BULLET = 4
    CLOSER = 5


# The openings that start a sentence, by their first letters ("x" for a closer).
_STARTS = {
    End.FULL_STOP: ("ldcsb", "ldcsb", "ldcsb", "ldcsbx"),
    End.SOFT_STOP: ("cs", "dcsb", "ldcsb", "ldcsbx"),
    End.ABBREVIATION: ("s", "sb", "csb", "ldcsbx"),
    End.COLON: ("", "sb", "dcsb", "ldcsbx"),
    End.WORD: ("", "sb", "dcsb", "ldcsbx"),
    End.UNFINISHED: ("", "", "sb", "dcsbx"),
}
_TABLE = np.array([[[key in gap for key in "ldcsbx"] for gap in _STARTS[end]] for end in End])

_UNFINISHED = re.compile(
    rf"(?:.*[,&/(-]|\W*(?:(?:{TITLES}|e\.g|i\.e)\.|[Aa]n?|[Tt]he|and|or|but|of|to|in|on|at|by|for|"
    r"from|with|as|that|than|is|are|was|were|be|his|their|its|our|your|my))"
)
_STARTERS = frozenset(
    "A After All Also Although An And As At Because Both But By Each For From He Her Here His How "
    "However If In It Its Many Most My No Now On One Our Please She Since So Some Such That The "
    "Their Then There These They This Those Thus To We What When Where While Who Why With Yet "
    "You Your".split()
)
_CLOSERS = "\"'”’»)]}*_"
_ITEM_NUMBER = re.compile(r"\(?(?:\d{1,2}(?:\.\d+)*|[a-z]|[ivx]+|[IVX]+)[.)]")
_BULLET = re.compile(r"[-*•·▪◦‣#>]+|[-=_*]{3,}.*")


def sentence_starts(runs: Symbols, newlines: Ints, starts: Ints, ends: Ints) -> Mask:
    """For each run, given the line ends before it and its character offsets."""
    end, opening = np.array([_classify(run[:60], run[-60:]) for run in runs.names])[runs.codes].T
    opens_line = newlines > 0
    lines = np.flatnonzero(opens_line)
    length = ends[lines[1:] - 1] - starts[lines[:-1]]
    was_wrapped = (length >= _SHORTEST_WRAPPED) & (length <= LONGEST_WRAPPED)
    gap = np.zeros(len(runs), np.int64)
    gap[lines[1:]] = np.where(was_wrapped, Gap.WRAP, Gap.LINE)
    gap[newlines > 1] = Gap.PARAGRAPH
    # "2." at the start of a line numbers an item, unless a sentence clearly runs on into it.
    follows_end = np.append(True, (end[:-1] != End.UNFINISHED) | (gap[1:] >= Gap.LINE))
    numbers_item = opens_line & (opening == Opening.BULLET) & follows_end
    end[numbers_item] = End.UNFINISHED
    is_number = ~numbers_item & (opening == Opening.BULLET) & (end == End.FULL_STOP)
    opening[is_number] = Opening.DIGIT
    # A closing quotation mark that stands apart still belongs to the stop before it.
    after_stop = np.append(False, end[:-1] <= End.SOFT_STOP)
    end[after_stop & (opening == Opening.CLOSER) & (end == End.WORD)] = End.SOFT_STOP
    before_digit = np.append(opening[1:] == Opening.DIGIT, False)
    end[before_digit & runs.among(["No.", "(No.", "no.", "Nos."])] = End.UNFINISHED
    return np.append(True, _TABLE[end[:-1], gap[1:], opening[1:]])


@lru_cache(maxsize=1 << 15)
def _classify(head: str, tail: str) -> tuple[int, int]:
    return _end_of(tail).value, _opening_of(head).value


def _end_of(run: str) -> End:
    if _UNFINISHED.fullmatch(run):
        return End.UNFINISHED
    bare = run.rstrip(_CLOSERS)
    if bare.endswith(("?", "!", "..", "…")):
        return End.SOFT_STOP
    if bare.endswith("."):
        if split_run(bare)[-1] != ".":
            return End.ABBREVIATION
        return End.FULL_STOP if bare == run else End.SOFT_STOP
    return End.COLON if run.endswith((":", ";")) else End.WORD


def _opening_of(run: str) -> Opening:
    if run[0].isalpha() and run[-1].isalpha() and run[0].islower():
        return Opening.LOWER
    if _BULLET.fullmatch(run) or _ITEM_NUMBER.fullmatch(run):
        return Opening.BULLET
    word = re.search(r"[^\W_]+", run)
    if run[0] in ".,;:)]}?!”’»" and not word:
        return Opening.CLOSER
    if word and word[0][0].islower():
        return Opening.LOWER
    if word and word[0] in _STARTERS and not run.endswith(word[0][0] + "."):
        return Opening.STARTER
    return Opening.DIGIT if not word or word[0][0].isdigit() else Opening.CAPITAL
