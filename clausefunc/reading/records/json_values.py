"""JSON in any layout: an array of records, which is streamed, or one object after another."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from clausefunc.errors import InputError
from clausefunc.reading.blocks import BLOCK_CHARS, Block, ReadOptions, Reject
from clausefunc.reading.limits import MAX_RECORD_CHARS
from clausefunc.reading.records.fields import TOO_LONG
from clausefunc.reading.records.json_records import DECODER, Entry, entry_of, scan_entries

_VISIBLE = re.compile(r"[^\s\ufeff]")


def recognise(head: str) -> bool:
    """An array of objects, or an object that goes on past its first line."""
    return bool(re.match(r'\s*(\[\s*\{\s*"|\{\s*\n\s*"|\{\s*".*[,\[{] *\n\s*("|\{\s*\n))', head))


def scan(stream: TextIO, source: str, options: ReadOptions) -> Iterator[Block | Reject]:
    return scan_entries(_entries(_Reader(stream)), source, options)


def _entries(reader: "_Reader") -> Iterator[Entry]:
    while reader.peek():
        if not reader.take("["):
            yield reader.entry()
            continue
        while not reader.take("]"):
            if not reader.peek():
                raise InputError("this file ends before its array does", reader.line)
            yield reader.entry()
            if not reader.take(",") and reader.peek() not in ("]", ""):
                raise InputError("this is not JSON: a comma is missing here", reader.line)


class _Reader:
    """Holds only as much of the file as the next record needs."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._text, self._position = stream, "", 0
        self.line = 1

    def peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while not (visible := _VISIBLE.search(self._text, self._position)):
            self._advance(len(self._text))
            if not self._read_more():
                return ""
        self._advance(visible.start())
        return visible[0]

    def take(self, mark: str) -> bool:
        is_next = self.peek() == mark
        self._position += is_next
        return is_next

    def entry(self) -> Entry:
        """After a fault there is no telling where the next record starts, so it ends the file."""
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._position)
            except json.JSONDecodeError as error:
                # A record that is merely cut off by the end of `_text` fails near that end.
                may_be_cut = error.pos > len(self._text) - 20 or "Unterminated" in error.msg
                if may_be_cut and self._read_more():
                    continue
                line = self.line + self._text.count("\n", self._position, error.pos)
                raise InputError(f"this is not JSON: {error.msg}", line) from None
            except (ValueError, RecursionError):
                raise InputError("this record is nested too deeply", self.line) from None
            entry = entry_of(value, self._text[self._position : end], self.line)
            self._advance(end)
            return entry

    def _advance(self, position: int) -> None:
        self.line += self._text.count("\n", self._position, position)
        self._position = position

    def _read_more(self) -> bool:
        """Doubling keeps the work on a long record linear."""
        unread = len(self._text) - self._position
        if unread > MAX_RECORD_CHARS:
            raise InputError(f"{TOO_LONG}; save records as an array or as JSON Lines", self.line)
        if more := self._stream.read(max(BLOCK_CHARS, unread)):
            self._text, self._position = self._text[self._position :] + more, 0
        return bool(more)
