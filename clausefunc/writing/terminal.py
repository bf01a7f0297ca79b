"""Nested clauses in colour."""

import re

from clausefunc.writing.drawing import Row, marks

_COLOURS = {"main": 34, "coordinate": 36, "relative": 32, "complement": 35, "adverbial": 33}
_FAINT = 2
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def draw(row: Row, *, colour: bool) -> str:
    """[main {We SBJ} left when [adverbial-TMP {it SBJ} rained].]"""

    def paint(text: str, code: int) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour else text

    pieces = []
    for step, text, tags in marks(row):
        if step == "text":
            pieces.append(_CONTROL.sub("\ufffd", text))
        elif text:
            bracket = f"[{'-'.join([text, *tags])} " if step == "open" else "]"
            pieces.append(paint(bracket, _COLOURS.get(text, _COLOURS["main"])))
        else:
            pieces.append(paint("{" if step == "open" else f" {'-'.join(tags)}}}", _FAINT))
    return "".join(pieces)
