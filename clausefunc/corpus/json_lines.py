"""JSON Lines: one object a line."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from clausefunc.corpus.blocks import Block, ReadOptions, Reject
from clausefunc.corpus.records import TOO_LONG, Columns, read_lines
from clausefunc.errors import InputError

_TRIES = 3  # records in which to find the columns


def recognise(head: str) -> bool:
    return bool(re.match(r'\s*\{\s*"[^"\n]*"\s*:', head))


def scan(stream: TextIO, source: str, options: ReadOptions) -> Iterator[Block | Reject]:
    columns, number = None, 0
    for line, text in read_lines(stream):
        if text is not None and not (text := text.lstrip("\ufeff").strip()):
            continue
        number += 1
        if number == 1 and text and (text[0] == "[" or text == "{"):
            raise InputError(
                "this is JSON, but not JSON Lines: write one object on each line", line
            )
        try:
            record = _parse(text)
        except InputError as error:
            yield Reject(source, line, str(error))
            continue
        strings = [name for name, value in record.items() if isinstance(value, str)]
        try:
            # Records may differ in their fields, so one without the text says nothing of the next.
            columns = columns or Columns.choose(list(record), options, strings)
        except InputError as error:
            if number > _TRIES:
                raise InputError(str(error), line) from None
            yield Reject(source, line, str(error))
            continue
        yield from columns.blocks(record, source, line, number, options)


def _parse(text: str | None) -> dict[str, object]:
    if text is None:
        raise InputError(TOO_LONG)
    try:
        record = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this line is not JSON: {getattr(error, 'msg', 'too big')}") from None
    if not isinstance(record, dict):
        raise InputError("this line is not a JSON object")
    return record
