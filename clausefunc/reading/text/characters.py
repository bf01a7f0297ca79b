"""Text as ASCII, one byte for each character, which is all that the splitter looks at.

“Café…” 🎂  ->  "Cafe␂" ␁
"""

import unicodedata
from functools import lru_cache

import numpy as np

from clausefunc.arrays import Bytes
from clausefunc.syntax.spelling import is_emoji

EMOJI, ELLIPSIS, SYMBOL, NEW_PARAGRAPH = 1, 2, 3, 4  # stand-ins that ASCII lacks
_STAND_INS = {
    **dict.fromkeys("\n\r\v\u2028", ord("\n")),
    **dict.fromkeys("\u200b\ufeff", ord(" ")),
    **dict.fromkeys("‘’ʼ´`", ord("'")),
    **dict.fromkeys("“”„«»", ord('"')),
    **dict.fromkeys("‐‑–—―−", ord("-")),
    **dict.fromkeys("\u200d\ufe0f", EMOJI),
    "。": ord("."),
    "…": ELLIPSIS,
    "\u2029": NEW_PARAGRAPH,
}


@lru_cache(maxsize=1 << 14)
def _stand_in(char: str) -> int:
    if char in _STAND_INS:
        return _STAND_INS[char]
    if char.isspace() or unicodedata.category(char) == "Cc":
        return ord(" ")
    if is_emoji(char):
        return EMOJI
    base = unicodedata.normalize("NFKD", char)[0]
    if "!" <= base <= "~":
        return ord(base)
    if char.isalnum() or unicodedata.combining(char):
        return ord("X" if char.isupper() else "x")
    return SYMBOL


_OF_ASCII = bytes(_stand_in(chr(point)) for point in range(128)).ljust(256)


def fold(text: str) -> Bytes:
    one_per_break = text.replace("\r\n", " \n")
    folded = np.frombuffer(
        bytearray(one_per_break, "ascii", "replace").translate(_OF_ASCII), np.uint8
    )
    if not text.isascii():
        points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        beyond_ascii = np.flatnonzero(points > 127)
        distinct, codes = np.unique(points[beyond_ascii], return_inverse=True)
        stand_ins = np.array([_stand_in(chr(point)) for point in distinct.tolist()])
        folded[beyond_ascii] = stand_ins[codes]
    return folded
