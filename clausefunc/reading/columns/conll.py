"""One token a line: CoNLL-2000, 2001 and 2003, CoNLL-U, or words with POS tags alone.

We    PRP  B-NP  (S*
left  VBD  B-VP  *
.     .    O     *S)
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clausefunc.arrays import Ints, Mask, offsets_of, owners
from clausefunc.arrow import substrings
from clausefunc.reading.blocks import (
    Block,
    Joined,
    Parsed,
    ReadOptions,
    Syntax,
    cut,
    read_stretches,
    with_newlines,
)
from clausefunc.reading.columns.layout import MARKER, PATTERNS, PENN_POS, find_layout
from clausefunc.reading.trees.penn import without_placeholders
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch, Spans
from clausefunc.syntax.chunks import to_iob2

_UP_TO_BLANK_LINE = re.compile(r".*(?:\n[ \t]*\r?\n|\r[ \t]*\r(?=[^\n]))", re.DOTALL)


def scan(stream: TextIO, source: str, options: ReadOptions) -> Iterator[Block]:
    stretches = read_stretches(stream)
    head = next(stretches, "")
    syntax = Syntax("columns", tuple(find_layout(with_newlines(head))))
    record_id, is_numbered, sections, piece = None, False, 0, 0
    for part, line in cut(chain([head], stretches), _last_blank_line):
        text, start = with_newlines(part), 0
        for marker in [*MARKER.finditer(text), None]:
            section = text[start : marker.start() if marker else None]
            if record_id is not None or not marker or section.strip():
                yield Block(
                    source, syntax, section, line, record_id, piece, id_is_position=is_numbered
                )
                piece += 1
            line += section.count("\n") + 1
            if marker:
                sections, piece, start = sections + 1, 0, marker.end()
                given_id = (marker["id"] or "").strip()
                record_id, is_numbered = given_id or str(sections), not given_id


def _last_blank_line(text: str) -> int:
    match = _UP_TO_BLANK_LINE.match(text)
    return match.end() if match else 0


def parse(blocks: Sequence[Block], options: ReadOptions) -> Parsed:
    roles = blocks[0].syntax.variant
    joined = Joined(blocks)
    positions, opens, fields = _rows(joined, roles)
    sentence = np.cumsum(opens) - 1
    widths = np.diff(fields.offsets.to_numpy())
    columns = {role: _column(fields, roles.index(role)) for role in roles if role != "other"}

    # The first fault of each sentence, as its row and the reason.
    faults: dict[int, tuple[int, str]] = {}
    for row in np.flatnonzero(widths != len(roles)).tolist():
        reason = f"this row has {widths[row]} columns, and the others have {len(roles)}"
        faults.setdefault(sentence[row], (row, reason))
    for row, reason in _bad_values(columns, np.append(np.flatnonzero(opens), len(opens))):
        faults.setdefault(sentence[row], (row, reason))
    is_good = np.ones(np.count_nonzero(opens), np.bool_)
    is_good[list(faults)] = False

    is_token = is_good[sentence]
    if "index" in columns:  # CoNLL-U's ranges and empty nodes
        is_token &= columns["index"].lookup(str.isdigit, np.bool_)
    offsets = offsets_of(np.bincount(sentence[is_token], minlength=len(is_good))[is_good])
    batch = _batch({role: column[is_token] for role, column in columns.items()}, offsets)
    rejects = [joined.reject(positions[row], reason) for row, reason in sorted(faults.values())]
    block = joined.block_at(positions[opens])
    return Parsed.of(blocks, batch, block, np.flatnonzero(is_good), rejects)


def _rows(joined: Joined, roles: Sequence[str]) -> tuple[Ints, Mask, pa.ListArray]:
    """Each token row's position, whether it opens a sentence, and its fields."""
    ends = np.flatnonzero(joined.data == ord("\n"))
    starts = np.append(0, ends[:-1] + 1)
    lines = pc.utf8_trim(substrings(joined.data, starts, ends), " \t\ufeff")
    fields = pc.ascii_split_whitespace(lines)
    if (joined.data == ord("\t")).any():  # between tabs, a word may hold a space
        by_tabs = pc.split_pattern(lines, "\t")
        spaces_fail = pc.not_equal(pc.list_value_length(fields), len(roles))
        tabs_work = pc.equal(pc.list_value_length(by_tabs), len(roles))
        fields = pc.if_else(pc.and_(spaces_fail, tabs_work), by_tabs, fields)
    is_blank = pc.binary_length(lines).to_numpy() == 0
    is_comment = pc.starts_with(lines, "#").to_numpy(zero_copy_only=False)
    if roles[0] == "word":  # "#" and "#tag" are words too
        widths = np.diff(fields.offsets.to_numpy())
        is_word = _column(fields, 1).among(PENN_POS) if "pos" in roles else widths == len(roles)
        is_comment &= ~is_word
    rows = np.flatnonzero(~is_blank & ~is_comment)
    opens = np.diff(np.cumsum(is_blank)[rows], prepend=-1) != 0
    return starts[rows], opens, fields.take(rows)


def _column(fields: pa.ListArray, index: int) -> Symbols:
    """Where a row is too short, its last field."""
    offsets = fields.offsets.to_numpy()
    return Symbols.of(fields.values.take(np.minimum(offsets[:-1] + index, offsets[1:] - 1)))


def _bad_values(columns: dict[str, Symbols], offsets: Ints) -> Iterator[tuple[int, str]]:
    for role in filter(columns.__contains__, PATTERNS):
        column, pattern = columns[role], re.compile(PATTERNS[role])
        for row in np.flatnonzero(~column.lookup(pattern.fullmatch, np.bool_)).tolist():
            yield row, f"{column.names[column.codes[row]]!r} does not fit the column of {role}"
    if "clauses" in columns:
        opened, closed = _bracket_counts(columns["clauses"])
        total = offsets_of(opened - closed)
        depth = total[1:] - total[offsets[owners(offsets)]]
        for row in np.flatnonzero(depth < 0).tolist():
            yield row, "this bracket closes a clause that is not open"
        for row in offsets[:-1][depth[offsets[1:] - 1] > 0]:
            yield row, "a clause of this sentence is never closed"


def _bracket_counts(brackets: Symbols) -> tuple[Ints, Ints]:
    return brackets.lookup(lambda v: v.count("(")), brackets.lookup(lambda v: v.count(")"))


def _batch(columns: dict[str, Symbols], offsets: Ints) -> Batch:
    batch = Batch.of_tokens(columns["word"], offsets)
    pos = columns.get("pos", batch.pos).rename(lambda tag: "," if tag == "COMMA" else tag)
    chunks = columns.get("chunks", batch.chunks).rename(lambda tag: tag.strip("_"))
    return replace(
        batch,
        pos=without_placeholders(pos, offsets),
        chunks=to_iob2(chunks, offsets),
        clauses=_pair(*_bracket_counts(columns["clauses"])) if "clauses" in columns else None,
        clause_starts=columns["starts"].among(["S"]) if "starts" in columns else None,
        clause_ends=columns["ends"].among(["E"]) if "ends" in columns else None,
    )


def _pair(opened: Ints, closed: Ints) -> Spans:
    """At each depth, balanced brackets alternate, so the nth to open there is the nth to close."""
    start, last = owners(offsets_of(opened)), owners(offsets_of(closed))
    opens_at = np.arange(len(start)) - offsets_of(closed)[start]
    closes_at = offsets_of(opened)[last + 1] - np.arange(len(last))
    return Spans.nest(
        start[np.argsort(opens_at, kind="stable")], last[np.argsort(closes_at, kind="stable")] + 1
    )
