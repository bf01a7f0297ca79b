"""JSON Lines: one object a line, so that a damaged line costs only itself."""

import re
from collections.abc import Iterator
from typing import TextIO

from clausefunc.errors import InputError
from clausefunc.reading.blocks import Block, ReadOptions, Reject
from clausefunc.reading.records.fields import TOO_LONG, read_lines
from clausefunc.reading.records.json_records import DECODER, Entry, entry_of, scan_entries


def recognise(head: str) -> bool:
    return bool(re.match(r'\s*\{\s*"[^"\n]*"\s*:', head))


def scan(stream: TextIO, source: str, options: ReadOptions) -> Iterator[Block | Reject]:
    return scan_entries(_entries(stream), source, options)


def _entries(stream: TextIO) -> Iterator[Entry]:
    for number, line in read_lines(stream):
        if line is None:
            yield Entry(number, 1, TOO_LONG)
        elif text := line.lstrip("\ufeff").strip():
            if number == 1 and text in ("[", "{"):
                raise InputError("this is JSON, but not JSON Lines; add --format json")
            yield _entry(text, number)


def _entry(text: str, line: int) -> Entry:
    try:
        return entry_of(DECODER.decode(text), text, line)
    except (ValueError, RecursionError) as error:
        return Entry(line, 1, f"this line is not JSON: {getattr(error, 'msg', 'it is too large')}")
