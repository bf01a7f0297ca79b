"""The one way from files to batches, for every command and job."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from clausefunc.errors import InputError, UsageError
from clausefunc.reading import formats
from clausefunc.reading.blocks import Block, Parsed, ReadOptions, Reject, in_member
from clausefunc.reading.members import scan_safely
from clausefunc.reading.paths import STANDARD_INPUT, File
from clausefunc.reading.records.fields import partition_fields
from clausefunc.reading.unpacking import scan_bytes
from clausefunc.storage import Storage, is_local

BATCH_CHARS = 500_000
_REQUEST_BYTES = 1 << 20  # each read from an object store is a request


def check_options(options: ReadOptions) -> None:
    if options.format not in (None, *formats.FORMATS):
        raise UsageError(f"--format must be one of {', '.join(formats.FORMATS)}")
    try:
        "".encode(options.encoding)
    except LookupError:
        raise UsageError(f"{options.encoding} is not an encoding that Python knows") from None


def read(
    files: Iterable[File], options: ReadOptions, storage: Storage
) -> Iterator[Parsed | Reject]:
    """Stream files as batches, with sentences numbered through each document."""
    following = 1
    for group in gather(item for file in files for item in scan_file(file, options, storage)):
        if isinstance(group, Reject):
            yield group
            continue
        parsed, numbered = formats.parse(group, options), []
        for block, places in zip(group, parsed.places.tolist(), strict=True):
            numbered.append(replace(block, first_sentence=following) if block.piece else block)
            following = numbered[-1].first_sentence + places
        yield from parsed.rejects
        yield replace(parsed, blocks=numbered)


def gather(items: Iterable[Block | Reject]) -> Iterator[list[Block] | Reject]:
    """Neighbouring blocks of one syntax, enough for a batch, so that small files cost little."""
    group: list[Block] = []
    size = 0
    for item in items:
        if isinstance(item, Reject):
            yield item
            continue
        if group and (size >= BATCH_CHARS or item.syntax != group[0].syntax):
            yield group
            group, size = [], 0
        group.append(item)
        size += len(item.text) + 20
    if group:
        yield group


def scan_file(file: File, options: ReadOptions, storage: Storage) -> Iterator[Block | Reject]:
    """Never raises for what is wrong with the file: that becomes a reject."""
    options = replace(options, partition=file.partition)
    return scan_safely(_without_repeated_ids(_scan(file, options, storage)), file.source)


def _scan(file: File, options: ReadOptions, storage: Storage) -> Iterator[Block | Reject]:
    kept = partition_fields(options)
    with _open(file.location, storage) as stream:
        for item in scan_bytes(stream, file.location, file.source, options):
            if kept and isinstance(item, Block) and not item.is_record:
                item = replace(item, fields=kept)
            yield item


def _open(location: str, storage: Storage) -> Any:
    if location == STANDARD_INPUT:
        return open(sys.stdin.fileno(), "rb", closefd=False)
    if is_local(location) and os.path.isdir(location):
        raise InputError("this is a Delta table; give it to tag-corpus as a PATH of its own")
    if is_local(location):
        return open(location, "rb")
    return io.BufferedReader(storage.open(location), _REQUEST_BYTES)


def _without_repeated_ids(items: Iterator[Block | Reject]) -> Iterator[Block | Reject]:
    """The first record with an id counts. Each member of a zip or workbook has ids of its own."""
    first_lines: dict[str, int] = {}
    member, is_repeat = None, False
    for item in items:
        if isinstance(item, Block) and item.member != member:
            first_lines, member, is_repeat = {}, item.member, False
        if isinstance(item, Block) and item.piece == 0 and item.record_id is not None:
            is_repeat = item.record_id in first_lines
            first = first_lines.setdefault(item.record_id, item.line)
            if is_repeat:
                reason = f"the id {item.record_id!r} was already used on line {first}"
                yield Reject(item.source, item.line, in_member(member, reason), item.doc_id)
        if isinstance(item, Reject) or not is_repeat:
            yield item
