"""Runs, the stretches of text between which a sentence may end."""

from typing import NamedTuple

import numpy as np

from clausefunc.arrays import Bytes, Ints
from clausefunc.kernels import kernel
from clausefunc.reading.text.characters import ELLIPSIS, EMOJI, NEW_PARAGRAPH, fold

# The kinds of gap before a run. There is none after a stop inside a word: "late.We"
NO_GAP, SPACE, LINE, PARAGRAPH = range(4)
_BLANK, _NEWLINE, _DOT, _SLASH, _AT, _SMALL_A = b" \n./@a"
_STOPS = (*b".?!", ELLIPSIS, EMOJI)
_CLOSERS = tuple(b'")]')


class Runs(NamedTuple):
    folded: Bytes  # the text; see `fold`
    starts: Ints
    ends: Ints
    gaps: Ints
    indents: Ints  # of a run that opens a line

    @classmethod
    def of(cls, text: str) -> "Runs":
        """`text` ends in a blank line."""
        folded = fold(text)
        table = np.empty((4, len(folded) // 2 + 1), np.int64)
        starts, ends, gaps, indents = table[:, : _find_runs(folded, table)]
        for run in np.flatnonzero(gaps == NO_GAP).tolist():
            if text[starts[run] - 1] == "“":  # folded, it looked as if it closed a quotation
                starts[run] = ends[run - 1] = starts[run] - 1
        return cls(folded, starts, ends, gaps, indents)


@kernel
def is_letter(char: int) -> bool:
    return 97 <= char | 32 <= 122


@kernel
def is_digit(char: int) -> bool:
    return 48 <= char <= 57


@kernel
def _is_space(char: int) -> bool:
    return char in (_BLANK, _NEWLINE, NEW_PARAGRAPH)


@kernel
def _find_runs(text: Bytes, table: Ints) -> int:
    starts, ends, gaps, indents = table[0], table[1], table[2], table[3]
    count = at = line_start = 0
    breaks = 2
    while at < len(text):
        if _is_space(text[at]):
            if text[at] != _BLANK:
                breaks, line_start = breaks + (1 if text[at] == _NEWLINE else 2), at + 1
            at += 1
            continue
        start, is_address = at, False
        while not _is_space(text[at]):
            is_address |= text[at] == _AT or (text[at] == _SLASH and text[at + 1] == _SLASH)
            at += 1
        starts[count], gaps[count] = start, min(SPACE + breaks, PARAGRAPH)
        indents[count], breaks = start - line_start, 0
        for inside in range(start + 3, start if is_address else at):
            if not is_letter(text[inside - 1]) and _follows_stop(text, starts[count], inside):
                ends[count] = starts[count + 1] = inside
                count += 1
                gaps[count] = NO_GAP
        ends[count] = at
        count += 1
    return count


@kernel
def _follows_stop(text: Bytes, start: int, at: int) -> bool:
    """Whether a word starts here that may open a sentence: late.We, "Go!"I; not U.S.A or Ph.D."""
    if not is_letter(text[at]) or text[at + 1] == _DOT:
        return False
    stop = at - 1
    while stop > start and text[stop] in _CLOSERS:
        stop -= 1
    if stop < start + 2 or text[stop] not in _STOPS:
        return False
    if text[stop] != _DOT or text[stop - 1] == _DOT:
        return True
    if text[at] >= _SMALL_A:  # late.we, but neither Report.pdf nor os.path.join
        end = at
        while is_letter(text[end]):
            end += 1
        is_dotted_name = text[end] == _DOT and is_letter(text[end + 1])
        return not is_dotted_name and _is_lower_case(text[start:stop])
    is_initial = text[stop - 2] == _DOT
    return not is_initial


@kernel
def _is_lower_case(word: Bytes) -> bool:
    for char in word:  # noqa: SIM110 (Numba has no `all` over a generator)
        if not (is_letter(char) and char >= _SMALL_A):
            return False
    return True
