"""The smallest parts of a bracketed tree in UTF-8: white space, labels, and leaves like `() ))`."""

from clausefunc.arrays import Bytes
from clausefunc.kernels import kernel

OPEN, CLOSE, SPACE, TAB, NEWLINE, DASH = b"() \t\n-"


@kernel
def blank_at(data: Bytes, at: int) -> int:
    """The length in bytes of the white space at a position, counting no-break spaces and BOMs."""
    if data[at] <= SPACE:
        return 1
    if data[at] == 0xC2 and data[at + 1] == 0xA0:
        return 2
    return 3 if data[at] == 0xEF and data[at + 1] == 0xBB and data[at + 2] == 0xBF else 0


@kernel
def skip_blanks(data: Bytes, at: int, end: int) -> int:
    while at < end and blank_at(data, at):
        at += blank_at(data, at)
    return at


@kernel
def end_of_label(data: Bytes, at: int, end: int) -> int:
    while at < end and data[at] != OPEN and data[at] != CLOSE and not blank_at(data, at):
        at += 1
    return at


@kernel
def literal_leaf(data: Bytes, at: int, end: int) -> int:
    """The length of a leaf whose word is a bare parenthesis, as in `(-LRB- ()` and `() ))`."""
    length = 9 if at + 1 < end and data[at + 1] == DASH else 5
    if at + length > end or data[at + length - 3] != SPACE or data[at + length - 1] != CLOSE:
        return 0
    word = data[at + length - 2]
    closes_tag = data[at + 5] == DASH if length == 9 else data[at + 1] == word
    return length if closes_tag and word in (OPEN, CLOSE) else 0
