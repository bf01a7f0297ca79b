"""What typesetting leaves in words: hyphens at line ends, ligatures and invisible characters."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from clausefunc.reading.blocks import ReadOptions
from clausefunc.reading.text.edits import Cleaned, Edit
from clausefunc.reading.text.splitter import Splitter, splitter_of

_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_INVISIBLE = "\u00ad\u200c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069"
TYPOGRAPHY = str.maketrans(_LIGATURES | dict.fromkeys(_INVISIBLE, ""))
_LETTER = r"[^\W\d_]"
_NEXT_LINE = r"[ \t]*+\n[ \t\f>]*+"
_COMBINING = re.compile("[\u0300-\u036f][\u0300-\u036f]{0,3}")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;?]{0,30}[A-Za-z]")
_TYPOGRAPHY = re.compile(
    rf"[{''.join(_LIGATURES)}{_INVISIBLE}\u200d](?:(?<=\u00ad){_NEXT_LINE}(?={_LETTER}))?"
)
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


def typography_edits(text: str, line_break: str) -> Iterator[Edit]:
    yield from (Edit(*code.span()) for code in _COLOUR_CODE.finditer(text))
    if text.isascii():
        return
    for accents in _COMBINING.finditer(text):
        start, end = accents.start() - 1, accents.end()
        if start >= 0 and text[start].isalpha():
            yield Edit(start, end, unicodedata.normalize("NFC", text[start:end]))
    for found in _TYPOGRAPHY.finditer(text):
        char, (start, end) = found[0][0], found.span()
        joins_emoji = char == "\u200d" and not text[start - 1 : start].isalpha()
        if not joins_emoji:
            yield Edit(start, end if line_break == "\n" else start + 1, _LIGATURES.get(char, ""))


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
    spellings = [word for _, _, head, _, tail in breaks for word in (head + tail, head, tail)]
    known = splitter.knows([word.translate(TYPOGRAPHY) for word in spellings]).reshape(-1, 3)
    for (start, end, head, gap, tail), (is_word, *halves) in zip(breaks, known, strict=True):
        are_words = all(halves) and len(tail) > 2 and tail.lower() not in _ENDINGS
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
