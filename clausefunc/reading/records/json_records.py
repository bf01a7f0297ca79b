"""From JSON objects to blocks, however the file lays them out."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any, NamedTuple

from clausefunc.errors import InputError
from clausefunc.reading.blocks import (
    BLOCK_CHARS,
    Block,
    ReadOptions,
    Reject,
    find_undecodable,
    without_surrogates,
)
from clausefunc.reading.records.fields import Columns

DECODER = json.JSONDecoder(strict=False)
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_DEEPEST_COLUMN = 10
Record = dict[str, Any]


class Entry(NamedTuple):
    line: int
    size: int  # in characters
    record: Record | str  # or the reason why it is none


def entry_of(value: Any, text: str, line: int) -> Entry:
    """`value` was decoded from `text`."""
    if not isinstance(value, dict):
        return Entry(line, 1, "this record is not a JSON object")
    if _SURROGATE_ESCAPE.search(text) and not find_undecodable(text):
        value = DECODER.decode(without_surrogates(json.dumps(value, ensure_ascii=False)))
    return Entry(line, len(text), value)


def scan_entries(
    entries: Iterator[Entry], source: str, options: ReadOptions
) -> Iterator[Block | Reject]:
    head: list[Entry] = []
    size = 0
    # Records may differ in their fields, so the first one alone does not tell the columns.
    while (size < BLOCK_CHARS or len(head) < 2) and (entry := next(entries, None)):
        head.append(entry)
        size += entry.size
    if len(head) == 1:
        head = _unwrapped(head[0], options)
    records = [entry.record for entry in head if isinstance(entry.record, dict)]
    if not records:
        yield from (Reject(source, entry.line, str(entry.record)) for entry in head)
        return
    strings = {name for record in records for name, v in record.items() if isinstance(v, str)}
    columns = Columns.choose(_names(records), options, list(strings))
    for number, (line, _, record) in enumerate(chain(head, entries), 1):
        if isinstance(record, str):
            yield columns.reject(source, line, number, record)
        else:
            yield from columns.blocks(record, source, line, number, options)


def _unwrapped(only: Entry, options: ReadOptions) -> list[Entry]:
    """The records of a file such as {"status": "ok", "articles": [{...}, {...}]}."""
    if isinstance(only.record, dict):
        lists = [value for value in only.record.values() if value and isinstance(value, list)]
        of_records = [items for items in lists if all(isinstance(item, dict) for item in items)]
        try:
            Columns.choose(_names([only.record]), options)
        except InputError:
            if len(of_records) == 1:
                return [only._replace(record=record) for record in of_records[0]]
    return [only]


def _names(records: list[Record]) -> list[str]:
    return list(dict.fromkeys(name for record in records for name in _paths(record)))


def _paths(record: Mapping[str, Any], depth: int = 1) -> Iterator[str]:
    for name, value in record.items():
        yield name
        if isinstance(value, dict) and depth < _DEEPEST_COLUMN:
            yield from (f"{name}.{inner}" for inner in _paths(value, depth + 1))
