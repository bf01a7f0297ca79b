"""Cutting a long text into blocks, in places where the cut changes no result."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TextIO

import numpy as np

from clausefunc.reading.blocks import (
    BLOCK_CHARS,
    TEXT,
    Block,
    ReadOptions,
    Syntax,
    cut,
    read_stretches,
)
from clausefunc.reading.text import tags
from clausefunc.reading.text.parsing import parse
from clausefunc.syntax.batch import Batch

# More than twice as far as the splitter or a Markdown mark can see.
_MARGIN_CHARS, _MARGIN_TOKENS = 1200, 200
_TAIL_CHARS = 4000  # nearly always enough
_LONGEST_LOOK = 1_000_000  # characters, which bounds the memory when no sentence ends
_TRIES = 8
_BEFORE_CUT = re.compile(r"(?s).*[\n\r]|.*\s")  # markup that opens a sentence stays with it


def scan(stream: TextIO, source: str, options: ReadOptions) -> Iterator[Block]:
    offset = 0
    parts = cut(read_stretches(stream), partial(_last_harmless_cut, TEXT, options))
    for piece, (text, line) in enumerate(parts):
        yield Block(source, TEXT, text, line, piece=piece, char_offset=offset)
        offset += len(text)


def split_block(block: Block, options: ReadOptions) -> Iterator[Block]:
    """A whole document in blocks of the usual size. All are reported under its line."""
    text, offset = block.text, 0
    stretches = (text[start : start + BLOCK_CHARS] for start in range(0, len(text), BLOCK_CHARS))
    parts = cut(stretches, partial(_last_harmless_cut, block.syntax, options))
    for piece, (part, _) in enumerate(parts):
        yield replace(block, text=part, piece=piece, char_offset=offset)
        offset += len(part)


def _last_harmless_cut(syntax: Syntax, options: ReadOptions, text: str) -> int:
    """A late sentence start whose two sides, read apart, give what they give together; or 0."""

    def read(*parts: str) -> Batch:
        blocks = [
            Block("", syntax, part, char_offset=offset)
            for part, offset in zip(parts, (0, len(parts[0])), strict=False)
        ]
        return parse(blocks, options).batch

    text = text[: tags.settled_length(text)]
    for start, end in _places_to_look(text):
        part = text[start:end]
        together = read(part)
        for place in _cuts_to_try(part, together):
            if _are_equal(together, read(part[:place], part[place:])):
                return start + place
    return 0


def _places_to_look(text: str) -> Iterator[tuple[int, int]]:
    if tags.has_long_markup(text):  # a look must not begin within it
        yield 0, len(text)
        return
    yield max(len(text) - _TAIL_CHARS, 0), len(text)
    for end in range(len(text), _TAIL_CHARS, _TAIL_CHARS - _LONGEST_LOOK):
        yield max(end - _LONGEST_LOOK, 0), end


def _cuts_to_try(text: str, batch: Batch) -> Iterator[int]:
    firsts, starts = batch.offsets[:-1], batch.text.char_starts
    has_tokens_around = (firsts > _MARGIN_TOKENS) & (firsts < len(starts) - _MARGIN_TOKENS)
    firsts = firsts[has_tokens_around]
    firsts = firsts[(starts[firsts] > _MARGIN_CHARS) & (starts[firsts] < len(text) - _MARGIN_CHARS)]
    for first in firsts[::-1][:_TRIES]:
        between = _BEFORE_CUT.match(text, batch.text.char_ends[first - 1], starts[first])
        yield between.end() if between else int(starts[first])


def _are_equal(one: Batch, other: Batch) -> bool:
    return (
        np.array_equal(one.offsets, other.offsets)
        and np.array_equal(one.text.char_starts, other.text.char_starts)
        and one.words.to_list() == other.words.to_list()
    )
