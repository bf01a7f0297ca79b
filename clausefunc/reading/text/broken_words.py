"""Words that were broken at the end of a line."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from clausefunc.reading.blocks import ReadOptions
from clausefunc.reading.text.edits import Cleaned, Edit
from clausefunc.reading.text.splitter import Splitter, splitter_of
from clausefunc.reading.text.typography import AS_SEEN

_LETTER = r"[^\W\d_]"
_NEXT_LINE = r"[ \t]*+\n[ \t\f>]*+"
# A hyphen before a line end, or before the space that took its place; or a space of no width.
_BREAK = re.compile(
    rf"""[-‐\u200b\ufeff] (?<={_LETTER}.) (?: (?<=[-‐]) (?P<gap>{_NEXT_LINE}|\ ) | (?<![-‐]) )
         (?=(?P<tail>{_LETTER}++))""",
    re.VERBOSE,
)
_AFTER_SUSPENDED_HYPHEN = ("and", "or", "to", "nor")  # "pre- and post-war"
_ENDINGS = frozenset(
    "able age ally ance ant ate ess est ful ing ion ism ist less ment ness".split()
)


class _Break(NamedTuple):
    start: int
    end: int
    head: str
    gap: str  # after the hyphen; empty for a space of no width
    tail: str


def break_edits(text: str, splitter: Splitter, line_break: str) -> Iterator[Edit]:
    """By the splitter's words, exam-/ined loses its hyphen and well-/known keeps it."""
    breaks = [found for found in _breaks(text) if line_break == "\n" or "\n" not in found.gap]
    if not breaks:
        return
    spellings = [
        word.translate(AS_SEEN)
        for _, _, head, _, tail in breaks
        for word in (head + tail, head + tail.removesuffix("s"), head, tail)
    ]
    known = splitter.knows(spellings).reshape(-1, 4).tolist()
    for (start, end, head, gap, tail), knows in zip(breaks, known, strict=True):
        is_word, is_plural, head_is_word, tail_is_word = knows
        is_word |= is_plural
        may_be_name = head.istitle() and min(len(head), len(tail)) > 4  # Ferriby-based
        tail_is_word &= len(tail) > 2 and tail.lower() not in _ENDINGS
        are_words = tail_is_word and (head_is_word or may_be_name)
        is_new_word = tail[0].isupper() and not (head + tail).isupper()
        is_suspended = tail.lower() in _AFTER_SUSPENDED_HYPHEN
        if gap == " ":
            is_one_word = is_word and not (are_words or is_suspended)
        else:
            is_one_word = is_word or not (are_words or is_suspended)
        if is_one_word and not is_new_word:
            yield Edit(start, end)
        elif "\n" in gap and not is_suspended:
            yield Edit(start + 1, end)


def _breaks(text: str) -> Iterator[_Break]:
    for found in _BREAK.finditer(text):
        start, end = found.span()
        head = "".join(takewhile(str.isalpha, reversed(text[max(start - 40, 0) : start])))[::-1]
        if head:
            yield _Break(start, end, head, found["gap"] or "", found["tail"])


def mend(text: str, options: ReadOptions) -> str:
    """The text with its broken words joined."""
    return Cleaned.of(text, break_edits(text, splitter_of(options.splitter), "\n")).text
