"""What a reader does not notice: ligatures, invisible characters, loose accents, colour codes."""

import re
import unicodedata
from collections.abc import Iterator

from clausefunc.reading.text.edits import Edit

_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_INVISIBLE = "\u00ad\u200c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069"
AS_SEEN = str.maketrans(_LIGATURES | dict.fromkeys(_INVISIBLE, ""))
_UNNOTICED = rf"[{''.join(_LIGATURES)}{_INVISIBLE}\u200d]"
_AFTER_SOFT_HYPHEN = r"(?:(?<=\u00ad)[ \t]*+\n[ \t\f>]*+(?=\w))?"
_ACCENTS = "[\u0300-\u036f][\u0300-\u036f]{0,3}"  # a pattern that opens with a set is found faster
_COLOUR_CODE = r"\x1b\[[\d;?]{0,30}[A-Za-z]"


def typography_edits(text: str, line_break: str) -> Iterator[Edit]:
    if "\x1b" in text:
        yield from (Edit(*code.span()) for code in re.finditer(_COLOUR_CODE, text))
    if text.isascii():
        return
    for accents in re.finditer(_ACCENTS, text):
        start, end = accents.start() - 1, accents.end()
        if start >= 0 and text[start].isalpha():
            yield Edit(start, end, unicodedata.normalize("NFC", text[start:end]))
    for found in re.finditer(_UNNOTICED + (_AFTER_SOFT_HYPHEN if line_break == "\n" else ""), text):
        char, (start, end) = found[0][0], found.span()
        joins_emoji = char == "\u200d" and not text[start - 1 : start].isalpha()
        if not joins_emoji:
            yield Edit(start, end, _LIGATURES.get(char, ""))
