"""JSON Lines: one object a line."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, TextIO

from clausefunc.errors import InputError
from clausefunc.reading.blocks import BLOCK_CHARS, Block, ReadOptions, Reject
from clausefunc.reading.records.fields import TOO_LONG, Columns, read_lines

_DECODER = json.JSONDecoder(strict=False)
_Line = tuple[int, int, dict[str, Any] | str]  # its number, its length, and a record or a reason


def recognise(head: str) -> bool:
    return bool(re.match(r'\s*\{\s*"[^"\n]*"\s*:', head))


def scan(stream: TextIO, source: str, options: ReadOptions) -> Iterator[Block | Reject]:
    lines, head, size = _records(stream), [], 0
    # Records may differ in their fields, so the first one alone does not tell the columns.
    while size < BLOCK_CHARS and (line := next(lines, None)):
        head.append(line)
        size += line[1] if isinstance(line[2], dict) else 1
    records = [record for _, _, record in head if isinstance(record, dict)]
    if not records:
        yield from (Reject(source, number, str(reason)) for number, _, reason in head)
        return
    names = dict.fromkeys(name for record in records for name in record)
    strings = {name for record in records for name, v in record.items() if isinstance(v, str)}
    columns = Columns.choose(list(names), options, list(strings))
    for count, (number, _, record) in enumerate(chain(head, lines), 1):
        if isinstance(record, str):
            yield columns.reject(source, number, count, record)
        else:
            yield from columns.blocks(record, source, number, count, options)


def _records(stream: TextIO) -> Iterator[_Line]:
    for number, line in read_lines(stream):
        text = "" if line is None else line.lstrip("\ufeff").strip()
        if number == 1 and (text.startswith("[") or text == "{"):
            raise InputError("this is JSON, but not JSON Lines: write one object on each line")
        if line is None or text:
            yield number, len(text), TOO_LONG if line is None else _parse(text)


def _parse(text: str) -> dict[str, Any] | str:
    try:
        record = _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        return f"this line is not JSON: {getattr(error, 'msg', 'it is too large')}"
    return record if isinstance(record, dict) else "this line is not a JSON object"
