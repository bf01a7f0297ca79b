"""Kernels that take a bracketed tree apart, once `units` has found it."""

from enum import IntEnum

from clausefunc.arrays import Bytes, Ints
from clausefunc.kernels import kernel
from clausefunc.reading.limits import MAX_DEPTH
from clausefunc.reading.trees.characters import (
    CLOSE,
    OPEN,
    SPACE,
    blank_at,
    end_of_label,
    literal_leaf,
    skip_blanks,
)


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
    """Gives the damage, its position, and the new totals of bytes written and of brackets."""
    if data[start] != OPEN:
        return Damage.NO_TREE, start, 0, 0
    first, node, depth, words, at = count, -1, 0, 0, start
    damage, damage_at = Damage.NONE, start
    while at < end:
        stop = at + 1
        if blank_at(data, at):
            at = skip_blanks(data, at, end)
            line[written] = SPACE
            written += 1
            continue
        if node < 0 and count > first:
            return Damage.EXTRA_CLOSE, at, 0, 0
        new_damage = Damage.NONE
        if data[at] == OPEN:
            if node >= 0 and brackets[node, Column.WORD_END]:
                new_damage = Damage.LOOSE_WORD
            if depth == MAX_DEPTH:
                return Damage.TOO_DEEP, start, 0, 0
            brackets[count, Column.PARENT], brackets[count, Column.WORD_END] = node, 0
            node, count, depth = count, count + 1, depth + 1
            leaf_length = literal_leaf(data, at, end)
            if leaf_length:
                stop, words = at + leaf_length - 1, words + 1
                label_end = written + leaf_length - 3
                brackets[node, Column.WORD_START] = label_end + 1
                brackets[node, Column.WORD_END] = label_end + 2
            else:
                label = skip_blanks(data, at + 1, end)
                if end_of_label(data, label, end) > label:
                    at, stop = label - 1, end_of_label(data, label, end)
                label_end = written + stop - at
            brackets[node, Column.LABEL_START] = written + 1
            brackets[node, Column.LABEL_END] = label_end
            line[written] = OPEN
            at, written = at + 1, written + 1
        elif data[at] == CLOSE:
            if count == node + 1 and not brackets[node, Column.WORD_END]:
                new_damage = Damage.EMPTY_NODE
            brackets[node, Column.AFTER] = count
            node, depth = brackets[node, Column.PARENT], depth - 1
        else:
            while stop < end and data[stop] > SPACE and data[stop] != OPEN and data[stop] != CLOSE:
                stop += 1
            if count > node + 1 or brackets[node, Column.WORD_END]:
                new_damage = Damage.LOOSE_WORD
            brackets[node, Column.WORD_START] = written
            brackets[node, Column.WORD_END] = written + stop - at
            words += 1
        if damage == Damage.NONE and new_damage != Damage.NONE:
            damage, damage_at = new_damage, min(at, end - 1)
        for position in range(at, stop):
            line[written + position - at] = data[position]
        written, at = written + stop - at, stop
    if node >= 0:
        return Damage.UNCLOSED, start, 0, 0
    return (damage, damage_at, written, count) if words else (Damage.FAILED_PARSE, start, 0, 0)
