"""Cutting a text into *units*: what should be one tree each, and the lines between trees.

Counting brackets would let a tree that lacks a ")" swallow the next. So the layout counts too:

    (S (NP (PRP We))
       (VP (VBD left))        one ")" is missing,
    (S (NP (PRP It))          but this line is back at the margin, and starts a tree
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from clausefunc.arrays import Bytes, Ints
from clausefunc.kernels import kernel
from clausefunc.reading.trees.characters import (
    CLOSE,
    NEWLINE,
    OPEN,
    TAB,
    blank_at,
    end_of_label,
    literal_leaf,
    skip_blanks,
)


def _as_numbers(*labels: str) -> tuple[int, ...]:
    return tuple(int.from_bytes(label.encode(), "big") for label in labels)


WRAPPERS = ("ROOT", "TOP", "S1", "VROOT")
_WRAPPERS = _as_numbers(*WRAPPERS)
_SENTENCES = _as_numbers("S", "SINV", "SQ", "SBARQ", "FRAG")
(_VP,) = _as_numbers("VP")


class _Style(IntEnum):
    """How a tree's later lines are written."""

    UNKNOWN = 0
    INDENTED = 1
    FLUSH_LEFT = 2  # so a bracket at the margin tells nothing


class _Opening(NamedTuple):
    """An opening bracket."""

    label: int
    is_named_wrapper: bool  # (ROOT
    is_wrapper: bool  # that, or a bracket without a label
    opens_line: bool
    is_at_margin: bool  # it opens its line, no further right than the last tree did


@kernel
def find_units(data: Bytes, only_wrapped: bool) -> Ints:
    """Their byte ranges. With `only_wrapped`, only ROOT or the like starts a tree."""
    units = np.empty((len(data) // 2 + 1, 2), np.int64)
    count = at = line_start = 0
    opens_line = True
    # Of the last unit:
    is_tree = is_wrapped = has_leaf = False
    depth, margin, style = 0, 0, _Style.UNKNOWN
    while at < len(data):
        byte = data[at]
        if blank_at(data, at):
            at += blank_at(data, at)
            if byte == NEWLINE:
                line_start, opens_line = at, True
            continue
        stop, starts_unit, is_part_of_tree = at + 1, False, True
        if byte == OPEN:
            leaf_length = literal_leaf(data, at, len(data))
            opening = _read_opening(data, at, leaf_length, opens_line, at - line_start <= margin)
            if depth <= 0:
                starts_unit = not is_tree or _starts_after_closed_tree(opening, is_wrapped)
                is_part_of_tree = opening.is_named_wrapper or not only_wrapped
            else:
                style = _style_after(opening, style, is_wrapped, has_leaf)
                starts_unit = _starts_within_open_tree(opening, style, has_leaf)
            if starts_unit:
                depth, style, is_wrapped, has_leaf = 0, _Style.UNKNOWN, opening.is_wrapper, False
                margin = at - line_start if opens_line else margin
            if leaf_length:
                stop = at + leaf_length
            else:
                depth += 1
        elif byte == CLOSE and is_tree:
            depth, has_leaf = depth - 1, True
        elif depth > 0 or (is_tree and not opens_line):
            stop = max(stop, end_of_label(data, at, len(data)))
        else:
            is_part_of_tree = False
        if not is_part_of_tree:
            stop, starts_unit, depth = _end_of_other_text(data, stop, only_wrapped), True, 0
        if starts_unit:
            units[count, 0], is_tree = at, is_part_of_tree
            count += 1
        units[count - 1, 1] = at = stop
        opens_line = False
    return units[:count].copy()


@kernel
def _read_opening(
    data: Bytes, at: int, leaf_length: int, opens_line: bool, is_leftmost: bool
) -> _Opening:
    start, label = skip_blanks(data, at + 1, len(data)), 0
    for position in range(start, min(end_of_label(data, start, len(data)), start + 7)):
        label = label * 256 + data[position]  # as `_as_numbers` has it; 0 for none
    is_named = label in _WRAPPERS
    is_wrapper = is_named or (label == 0 and not leaf_length)
    return _Opening(label, is_named, is_wrapper, opens_line, opens_line and is_leftmost)


@kernel
def _starts_after_closed_tree(opening: _Opening, was_wrapped: bool) -> bool:
    """Any other bracket is what a ")" too many left over of the tree before."""
    shares_line = opening.label in _SENTENCES and not (was_wrapped or opening.opens_line)
    return opening.is_wrapper or opening.is_at_margin or shares_line


@kernel
def _style_after(opening: _Opening, style: _Style, is_wrapped: bool, has_leaf: bool) -> _Style:
    if not opening.is_at_margin:
        return _Style.INDENTED if opening.opens_line and style == _Style.UNKNOWN else style
    # A wrapped tree would be followed by another wrapper. No tree starts with its VP.
    must_go_on = style != _Style.INDENTED and (not has_leaf or opening.label == _VP)
    return _Style.FLUSH_LEFT if is_wrapped or must_go_on else style


@kernel
def _starts_within_open_tree(opening: _Opening, style: _Style, has_leaf: bool) -> bool:
    """So the open tree lacks a ")". Before its first leaf, it may just have two wrappers."""
    is_new_wrapper = opening.is_named_wrapper or (opening.is_wrapper and opening.is_at_margin)
    return (has_leaf and is_new_wrapper) or (opening.is_at_margin and style != _Style.FLUSH_LEFT)


@kernel
def _end_of_other_text(data: Bytes, at: int, only_wrapped: bool) -> int:
    """The end of the line, or the start of a tree after an id or a score and a tab."""
    while at < len(data) and data[at] != NEWLINE:
        if data[at] == OPEN and data[at - 1] == TAB and not only_wrapped:
            break
        at += 1
    return at
