"""Kernels that find bracketed trees in UTF-8 and take them apart.

Finding comes first and looks at the layout, so that a damaged tree cannot swallow the next one.
"""

from enum import IntEnum

import numpy as np

from clausefunc.arrays import Bytes, Ints
from clausefunc.kernels import kernel
from clausefunc.reading.limits import MAX_DEPTH

OPEN, CLOSE, SPACE, TAB, NEWLINE, DASH = b"() \t\n-"


def _packed(*labels: str) -> tuple[int, ...]:
    return tuple(int.from_bytes(label.encode(), "big") for label in labels)


WRAPPERS = ("ROOT", "TOP", "S1", "VROOT")
_WRAPPERS = _packed(*WRAPPERS)
_SENTENCES = _packed("S", "SINV", "SQ", "SBARQ", "FRAG")
(_VP,) = _packed("VP")


class Damage(IntEnum):
    NONE = 0
    UNCLOSED = 1
    EXTRA_CLOSE = 2
    LOOSE_WORD = 3
    EMPTY_NODE = 4
    TOO_DEEP = 5
    NO_TREE = 6
    FAILED_PARSE = 7


class Column(IntEnum):
    """What `parse` records of each bracket. Positions are in the one-line copy of the trees."""

    LABEL_START = 0
    LABEL_END = 1
    WORD_START = 2
    WORD_END = 3  # 0 for a phrase
    PARENT = 4
    AFTER = 5  # the first bracket that is not inside this one


@kernel
def _blank(data: Bytes, at: int) -> int:
    """The length in bytes of the white space at a position, counting no-break spaces and BOMs."""
    if data[at] <= SPACE:
        return 1
    if data[at] == 0xC2 and data[at + 1] == 0xA0:
        return 2
    return 3 if data[at] == 0xEF and data[at + 1] == 0xBB and data[at + 2] == 0xBF else 0


@kernel
def _skip_blanks(data: Bytes, at: int, end: int) -> int:
    while at < end and _blank(data, at):
        at += _blank(data, at)
    return at


@kernel
def _label_end(data: Bytes, at: int, end: int) -> int:
    while at < end and data[at] != OPEN and data[at] != CLOSE and not _blank(data, at):
        at += 1
    return at


@kernel
def _label_at(data: Bytes, at: int, end: int) -> int:
    """The first bytes of the label after a bracket as a number; 0 if there is no label."""
    start, packed = _skip_blanks(data, at + 1, end), 0
    for position in range(start, min(_label_end(data, start, end), start + 7)):
        packed = packed * 256 + data[position]
    return packed


@kernel
def _literal_leaf(data: Bytes, at: int, end: int) -> int:
    """The length of a leaf whose word is a bare parenthesis, as in `(-LRB- ()` and `() ))`."""
    length = 9 if at + 1 < end and data[at + 1] == DASH else 5
    if at + length > end or data[at + length - 3] != SPACE or data[at + length - 1] != CLOSE:
        return 0
    word = data[at + length - 2]
    closes_tag = data[at + 5] == DASH if length == 9 else data[at + 1] == word
    return length if closes_tag and word in (OPEN, CLOSE) else 0


@kernel
def find_units(data: Bytes, only_wrapped: bool) -> Ints:
    """The byte ranges of all that should be one tree each, and of the lines between trees.

    With `only_wrapped`, a line that does not open with ROOT or the like starts no tree.
    """
    units = np.empty((len(data) // 2 + 1, 2), np.int64)
    count = at = depth = line_start = indent = 0
    in_tree = wrapped = has_leaf = indented = flush_left = False
    opens_line = True
    while at < len(data):
        byte = data[at]
        if _blank(data, at):
            at += _blank(data, at)
            if byte == NEWLINE:
                line_start, opens_line = at, True
            continue
        stop, starts_unit, is_tree = at + 1, False, byte == OPEN
        if is_tree:
            label, literal = _label_at(data, at, len(data)), _literal_leaf(data, at, len(data))
            named = label in _WRAPPERS
            wrapper = named or (label == 0 and not literal)
            at_margin = opens_line and at - line_start <= indent
            if depth <= 0:
                # Anything else is what an extra ")" left behind of the tree before.
                shares_line = label in _SENTENCES and not (wrapped or opens_line)
                starts_unit = not in_tree or wrapper or at_margin or shares_line
                is_tree = named or not only_wrapped
            elif has_leaf and (named or (wrapper and at_margin)):
                starts_unit = True
            elif at_margin:
                flush_left |= wrapped or not (indented or (has_leaf and label != _VP))
                starts_unit = not flush_left
            elif opens_line:
                indented = True
            if starts_unit:
                depth, wrapped, has_leaf, indented, flush_left = 0, wrapper, False, False, False
                indent = at - line_start if opens_line else indent
            if literal:
                stop = at + literal
            else:
                depth += 1
        elif byte == CLOSE and in_tree:
            depth, has_leaf, is_tree = depth - 1, True, True
        elif depth > 0 or (in_tree and not opens_line):
            stop, is_tree = max(stop, _label_end(data, at, len(data))), True
        if not is_tree:
            # Up to the line's end, or to a tree after an id or a score and a tab.
            while stop < len(data) and data[stop] != NEWLINE:
                if data[stop] == OPEN and data[stop - 1] == TAB and not only_wrapped:
                    break
                stop += 1
            starts_unit, depth = True, 0
        if starts_unit:
            units[count, 0], in_tree = at, is_tree
            count += 1
        units[count - 1, 1] = at = stop
        opens_line = False
    return units[:count].copy()


@kernel
def parse(data: Bytes, units: Ints, line: Bytes, brackets: Ints, results: Ints) -> None:
    """Record each unit's brackets, and copy it to `line` with single spaces.

    A row of `results` gets the damage, its position, and the running totals of bytes and brackets.
    A damaged unit adds nothing to either.
    """
    written = count = 0
    for unit in range(len(units)):
        damage, at, new_written, new_count = _parse_unit(
            data, units[unit, 0], units[unit, 1], line, written, brackets, count
        )
        if damage == Damage.NONE:
            written, count = new_written, new_count
        results[unit, 0], results[unit, 1] = damage.value, at
        results[unit, 2], results[unit, 3] = written, count


@kernel
def _parse_unit(
    data: Bytes, start: int, end: int, line: Bytes, written: int, brackets: Ints, count: int
) -> tuple[Damage, int, int, int]:
    if data[start] != OPEN:
        return Damage.NO_TREE, start, 0, 0
    first, node, depth, words, at = count, -1, 0, 0, start
    flaw, flaw_at = Damage.NONE, start
    while at < end:
        stop = at + 1
        if _blank(data, at):
            at = _skip_blanks(data, at, end)
            line[written] = SPACE
            written += 1
            continue
        if node < 0 and count > first:
            return Damage.EXTRA_CLOSE, at, 0, 0
        found = Damage.NONE
        if data[at] == OPEN:
            if node >= 0 and brackets[node, Column.WORD_END]:
                found = Damage.LOOSE_WORD
            if depth == MAX_DEPTH:
                return Damage.TOO_DEEP, start, 0, 0
            brackets[count, Column.PARENT], brackets[count, Column.WORD_END] = node, 0
            node, count, depth = count, count + 1, depth + 1
            literal = _literal_leaf(data, at, end)
            if literal:
                stop, words = at + literal - 1, words + 1
                label_end = written + literal - 3
                brackets[node, Column.WORD_START] = label_end + 1
                brackets[node, Column.WORD_END] = label_end + 2
            else:
                label = _skip_blanks(data, at + 1, end)
                if _label_end(data, label, end) > label:
                    at, stop = label - 1, _label_end(data, label, end)
                label_end = written + stop - at
            brackets[node, Column.LABEL_START] = written + 1
            brackets[node, Column.LABEL_END] = label_end
            line[written] = OPEN
            at, written = at + 1, written + 1
        elif data[at] == CLOSE:
            if count == node + 1 and not brackets[node, Column.WORD_END]:
                found = Damage.EMPTY_NODE
            brackets[node, Column.AFTER] = count
            node, depth = brackets[node, Column.PARENT], depth - 1
        else:
            while stop < end and data[stop] > SPACE and data[stop] != OPEN and data[stop] != CLOSE:
                stop += 1
            if count > node + 1 or brackets[node, Column.WORD_END]:
                found = Damage.LOOSE_WORD
            brackets[node, Column.WORD_START] = written
            brackets[node, Column.WORD_END] = written + stop - at
            words += 1
        if flaw == Damage.NONE and found != Damage.NONE:
            flaw, flaw_at = found, min(at, end - 1)
        for position in range(at, stop):
            line[written + position - at] = data[position]
        written, at = written + stop - at, stop
    if node >= 0:
        return Damage.UNCLOSED, start, 0, 0
    return (flaw, flaw_at, written, count) if words else (Damage.FAILED_PARSE, start, 0, 0)
