"""Plain text: sentences and tokens with exact character offsets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clausefunc.arrays import Bytes, Ints, Mask, offsets_of, ranges
from clausefunc.arrow import string_buffers, substrings
from clausefunc.kernels import kernel
from clausefunc.reading.blocks import (
    BLOCK_CHARS,
    RECORD_TEXT,
    TEXT,
    Block,
    Joined,
    Parsed,
    ReadOptions,
    cut,
    read_pieces,
)
from clausefunc.reading.limits import MAX_TOKEN_CHARS
from clausefunc.reading.text.sentence_ends import LONGEST_WRAPPED, sentence_starts
from clausefunc.reading.text.tokens import split_runs
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.text import Text

_TAIL_CHARS = 4000


class _Runs(NamedTuple):
    """The stretches of text between white space."""

    text: Symbols
    byte_starts: Ints
    char_starts: Ints
    char_ends: Ints
    block: Ints
    opens_sentence: Mask
    block_chars: Ints  # where each block starts


def scan(stream: TextIO, source: str, options: ReadOptions) -> Iterator[Block]:
    offset = 0
    parts = cut(read_pieces(stream), partial(_last_sentence, options=options))
    for piece, (text, line) in enumerate(parts):
        yield Block(source, TEXT, text, line, piece=piece, char_offset=offset)
        offset += len(text)


def record_blocks(
    source: str,
    line: int,
    record_id: str,
    text: str,
    fields: Mapping[str, str | None],
    options: ReadOptions,
) -> Iterator[Block]:
    """The blocks of one record's text. All are reported under the record's line."""
    offset = 0
    pieces = (text[start : start + BLOCK_CHARS] for start in range(0, len(text), BLOCK_CHARS))
    for piece, (part, _) in enumerate(cut(pieces, partial(_last_sentence, options=options))):
        yield Block(source, RECORD_TEXT, part, line, record_id, piece, offset, fields=fields)
        offset += len(part)


def split_block(block: Block, options: ReadOptions) -> Iterator[Block]:
    """A whole document in blocks of the usual size. All are reported under its line."""
    text, offset = block.text, 0
    pieces = (text[start : start + BLOCK_CHARS] for start in range(0, len(text), BLOCK_CHARS))
    for piece, (part, _) in enumerate(cut(pieces, partial(_last_sentence, options=options))):
        yield replace(block, text=part, piece=piece, char_offset=offset)
        offset += len(part)


def _last_sentence(text: str, options: ReadOptions) -> int:
    """A late sentence start where a cut changes no line's length in a way that matters."""
    margin = 2 * LONGEST_WRAPPED
    for tail in (text[-_TAIL_CHARS:], text):
        runs = _find_runs(Joined([Block("", TEXT, tail)]), options)
        for start in runs.char_starts[runs.opens_sentence][::-1].tolist():
            before, after = tail[max(start - margin, 0) : start], tail[start : start + margin]
            in_long_line = len((before + after).splitlines()) == 1
            opens_line = before.rstrip(" \t").endswith(("\n", "\r"))
            if 2 * margin < start < len(tail) - margin and (opens_line or in_long_line):
                return len(text) - len(tail) + start
    return 0


def parse(blocks: Sequence[Block], options: ReadOptions) -> Parsed:
    joined = Joined(blocks)
    runs = _find_runs(joined, options)
    sentence = np.cumsum(runs.opens_sentence) - 1
    too_long = np.flatnonzero(runs.char_ends - runs.char_starts > MAX_TOKEN_CHARS)
    reason = f"more than {MAX_TOKEN_CHARS:,} characters without a space"
    rejects = [joined.reject(position, reason) for position in runs.byte_starts[too_long]]
    is_good = np.ones(np.count_nonzero(runs.opens_sentence), np.bool_)
    is_good[sentence[too_long]] = False
    batch = _tokenise(joined, runs, np.flatnonzero(is_good[sentence]))
    return Parsed.of(
        blocks, batch, runs.block[runs.opens_sentence], np.flatnonzero(is_good), rejects
    )


def _find_runs(joined: Joined, options: ReadOptions) -> _Runs:
    table = np.empty((5, len(joined.data) // 2 + 1), np.int64)
    block_chars = offsets_of([len(block.text) + 2 for block in joined.blocks])
    byte_starts, byte_ends, starts, ends, newlines = table[:, : _scan_runs(joined.data, table)]
    text = Symbols.of(substrings(joined.data, byte_starts, byte_ends))
    block = joined.block_at(byte_starts)
    opens_block = np.diff(block, prepend=-1) != 0
    newlines[opens_block] = 2
    if options.sentence_per_line or not len(text):
        opens = newlines > 0
    else:
        last_bytes = joined.data[byte_ends - 1]
        opens = sentence_starts(text, last_bytes, newlines, starts, ends) | opens_block
    return _Runs(text, byte_starts, starts, ends, block, opens, block_chars)


@kernel
def _scan_runs(data: Bytes, table: Ints) -> int:
    count = char = newlines = 0
    in_run = False
    for at in range(len(data)):
        point = int(data[at])
        if point & 0xC0 == 0x80:
            continue
        if point >= 0xE0:
            point = (point & 0x1F) << 12 | (data[at + 1] & 0x3F) << 6 | data[at + 2] & 0x3F
        elif point >= 0xC0:
            point = (point & 0x1F) << 6 | data[at + 1] & 0x3F
        is_space = point <= 0x20 or (
            point >= 0x7F
            and (
                point <= 0xA0
                or 0x2000 <= point <= 0x200B
                or point in (0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xFEFF)
            )
        )
        if is_space and in_run:
            table[1, count], table[3, count] = at, char
            count, newlines = count + 1, 0
        elif not is_space and not in_run:
            table[0, count], table[2, count], table[4, count] = at, char, newlines
        if point in (0x0A, 0x0B, 0x2028) or (point == 0x0D and data[at + 1] != 0x0A):
            newlines += 1
        elif point in (0x0C, 0x2029):
            newlines += 2
        in_run, char = not is_space, char + 1
    return count


def _tokenise(joined: Joined, runs: _Runs, kept: Ints) -> Batch:
    """Each distinct run is split once, into `pieces`."""
    distinct = [run if len(run) <= MAX_TOKEN_CHARS else "" for run in runs.text.names]
    pieces = pa.array(split_runs(distinct), pa.string())
    chars_before = offsets_of(pc.utf8_length(pieces).to_numpy())
    bounds = chars_before.searchsorted(offsets_of(list(map(len, distinct))))
    codes = runs.text.codes[kept]
    first = bounds[codes]
    sizes = bounds[codes + 1] - first
    piece = ranges(first, sizes)

    def locate(run_starts: Ints, before: Ints) -> tuple[Ints, Ints]:
        origin = (run_starts - before[first]).repeat(sizes)
        return origin + before[piece], origin + before[piece + 1]

    to_document = np.array([block.char_offset for block in joined.blocks]) - runs.block_chars[:-1]
    text = Text(
        joined.data,
        *locate(runs.byte_starts[kept], string_buffers(pieces)[1]),
        *locate((runs.char_starts + to_document[runs.block])[kept], chars_before),
        piece == first.repeat(sizes),
    )
    offsets = offsets_of(sizes)[np.append(np.flatnonzero(runs.opens_sentence[kept]), len(kept))]
    return Batch.of_tokens(Symbols.of(pieces)[piece], offsets, text)
