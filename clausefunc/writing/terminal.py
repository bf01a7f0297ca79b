"""Nested clauses in colour, and under each sentence a line for each of its predicates."""

import os
import re
from collections.abc import Iterable
from typing import BinaryIO

import pyarrow as pa

from clausefunc.writing.drawing import Row, each_row, marks, summarise

_COLOURS = {"main": 34, "coordinate": 36, "relative": 32, "complement": 35, "adverbial": 33}
_BOLD, _FAINT = 1, 2
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def write(batches: Iterable[pa.RecordBatch], _: pa.Schema, stream: BinaryIO) -> None:
    colour = stream.isatty() and not os.environ.get("NO_COLOR")
    for batch in batches:
        stream.writelines(f"{draw(row, colour=colour)}\n".encode() for row in each_row([batch]))
        stream.flush()


def draw(row: Row, *, colour: bool) -> str:
    """[main {We SBJ} left when [adverbial-TMP {it SBJ} rained].]
    leave  subject: We
    rain   subject: it  (time)
    """

    def paint(text: str, code: int | None = None) -> str:
        text = _CONTROL.sub("\ufffd", text)
        return f"\x1b[{code}m{text}\x1b[0m" if colour and code else text

    sentence = []
    for step, text, tags in marks(row):
        if step == "text":
            sentence.append(paint(text))
        elif text:
            bracket = f"[{'-'.join([text, *tags])} " if step == "open" else "]"
            sentence.append(paint(bracket, _COLOURS.get(text, _COLOURS["main"])))
        else:
            sentence.append(paint("{" if step == "open" else f" {'-'.join(tags)}}}", _FAINT))
    lines, summaries = ["".join(sentence)], list(map(summarise, row["predicates"]))
    width = max((len(summary.verb) for summary in summaries), default=0)
    for verb, roles, notes in summaries:
        cells = [paint(verb, _BOLD) + " " * (width - len(verb))]
        cells += [paint(f"{role}: ", _FAINT) + paint(text) for role, text in roles.items()]
        cells += [paint(f"({', '.join(notes)})", _FAINT)] if notes else []
        lines.append(f"    {'  '.join(cells)}".rstrip())
    return "\n".join(lines)
