"""Where sentences end, judged by how a run of text ends, the gap, and how the next run opens."""

import re
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache
from string import ascii_letters

import numpy as np

from clausefunc.arrays import Bytes, Ints, Mask, utf8
from clausefunc.reading.text.tokens import TITLES, split_runs
from clausefunc.symbols import Symbols

# A line between these lengths may have been wrapped; any other was ended on purpose.
_SHORTEST_WRAPPED, LONGEST_WRAPPED = 45, 130


class End(IntEnum):
    FULL_STOP = 0
    SOFT_STOP = 1  # ? ! ... or any stop inside quotes or brackets, or before a footnote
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
    End.WORD: ("", "sb", "csb", "ldcsbx"),
    End.UNFINISHED: ("", "", "sb", "dcsbx"),
}
_TABLE = np.array([[[key in gap for key in "ldcsbx"] for gap in _STARTS[end]] for end in End])

# Within a line, no sentence ends at these bytes, so most runs need no closer look.
_GOES_ON = np.isin(np.arange(256), utf8(ascii_letters + ","))

_NEVER_LAST = frozenset(
    "a A an An the The and or but of to in on at by for from with as that than is are was were be "
    "his their its our your my e.g. i.e.".split()
    + [f"{title}." for title in TITLES.split("|")]
)
_STARTERS = frozenset(
    "A After All Also Although An And As At Because Both But By Each For From He Her Here His How "
    "However If In It Its Many Most My No Now On One Our Please She Since So Some Such That The "
    "Their Then There These They This Those Thus To We What When Where While Who Why With Yet "
    "You Your".split()
)
_BEFORE_NUMBERS = frozenset(
    bracket + word for word in "No. no. Nos. p. Ch. ch. Art. Sec.".split() for bracket in ("", "(")
)
_SAYING = frozenset(
    verb + mark
    for verb in "said says say asked asks ask answered answers answer replied replies reply cried "
    "cries called calls shouted shouts yelled yells whispered whispers exclaimed exclaims".split()
    for mark in ("", ",", ".")
)
_ASKING = tuple(stop + quote for stop in "?!" for quote in "\"'”’")
_OPENERS = "\"'“‘«([{*_"
_CLOSERS = "\"'”’»)]}*_"
_BULLET = re.compile(r"-|[*•·▪◦‣#]+|[-=_*]{3,}.*|\(?(?:\d\d?(?:\.\d+)*|[a-z]|[ivx]+|[IVX]+)[.)]")
_FOOTNOTE = re.compile(r"[a-z)]{2}[.?!][\"”’)]?(?:\d\d?|(?:\[\d+\])+)$")
_WORD = re.compile(r"[^\W_]+")


def sentence_starts(
    runs: Symbols, last_bytes: Bytes, newlines: Ints, starts: Ints, ends: Ints
) -> Mask:
    """For each run, given its last byte, the line ends before it and its character offsets."""
    opens_line = newlines > 0
    lines = np.flatnonzero(opens_line)
    length = ends[lines[1:] - 1] - starts[lines[:-1]]
    was_wrapped = (length >= _SHORTEST_WRAPPED) & (length <= LONGEST_WRAPPED)
    gap = np.zeros(len(runs), np.int64)
    gap[lines[1:]] = np.where(was_wrapped, Gap.WRAP, Gap.LINE)
    gap[newlines > 1] = Gap.PARAGRAPH
    in_doubt = ~_GOES_ON[last_bytes[:-1]] | opens_line[1:]
    end = _judge(_end_of, runs, np.append(in_doubt, True), End.UNFINISHED)
    opening = _judge(_opening_of, runs, np.append(True, in_doubt), Opening.LOWER)
    # "2." at the start of a line numbers an item, unless a sentence clearly runs on into it.
    follows_end = np.append(True, (end[:-1] != End.UNFINISHED) | (gap[1:] >= Gap.LINE))
    is_bullet = opening == Opening.BULLET
    end[is_bullet & opens_line & follows_end] = End.UNFINISHED
    opening[is_bullet & (end == End.FULL_STOP)] = Opening.DIGIT
    # A closing quotation mark that stands apart still belongs to the stop before it.
    after_stop = np.append(False, end[:-1] <= End.SOFT_STOP)
    end[after_stop & (opening == Opening.CLOSER) & (end == End.WORD)] = End.SOFT_STOP
    before_digit = np.flatnonzero(is_bullet[1:] | (opening[1:] == Opening.DIGIT))
    end[before_digit[runs[before_digit].in_use().among(_BEFORE_NUMBERS)]] = End.UNFINISHED
    end[_reported(runs, end, gap)] = End.UNFINISHED
    return np.append(True, _TABLE[end[:-1], gap[1:], opening[1:]])


def _judge(rule: Callable[[str], int], runs: Symbols, where: Mask, otherwise: int) -> Ints:
    kinds = np.full(len(runs), otherwise)
    kinds[where] = runs[where].in_use().rename(_shortened).lookup(rule)
    return kinds


def _shortened(run: str) -> str:
    return run if len(run) < 80 else run[:40] + run[-40:]


def _reported(runs: Symbols, end: Ints, gap: Ints) -> Ints:
    """The last runs of quotations whose speaker follows: "Why?" Ann asked."""
    quoted = np.flatnonzero((end[:-2] == End.SOFT_STOP) & (gap[1:-1] <= Gap.WRAP))
    pairs = zip(runs[quoted].to_list(), runs[quoted + 2].to_list(), strict=True)
    return quoted[[last.endswith(_ASKING) and verb in _SAYING for last, verb in pairs]]


@lru_cache(maxsize=1 << 15)
def _end_of(run: str) -> End:
    if run[-1] in ",;&/(-" or run.lstrip(_OPENERS) in _NEVER_LAST:
        return End.UNFINISHED
    bare = run.rstrip(_CLOSERS)
    has_footnote = run[-1] in "0123456789]" and _FOOTNOTE.search(run)
    if has_footnote or bare.endswith(("?", "!", "..", "…")):
        return End.SOFT_STOP
    if bare.endswith("."):
        if split_runs([bare])[-1] != ".":
            return End.ABBREVIATION
        return End.FULL_STOP if bare == run else End.SOFT_STOP
    return End.COLON if run[-1] == ":" else End.WORD


@lru_cache(maxsize=1 << 15)
def _opening_of(run: str) -> Opening:
    if _BULLET.fullmatch(run):
        return Opening.BULLET
    found = _WORD.search(run)
    if not found:
        return Opening.CLOSER if run[0] in ".,;:)]}?!”’»" else Opening.DIGIT
    word = found[0]
    if word[0].islower():
        return Opening.LOWER
    if word in _STARTERS and not run.endswith(word[0] + "."):
        return Opening.STARTER
    return Opening.DIGIT if word[0].isdigit() else Opening.CAPITAL
