"""The one way from files to batches, for every command and job."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import pyarrow as pa

from clausefunc.errors import InputError, UsageError
from clausefunc.reading import formats
from clausefunc.reading.blocks import Block, Parsed, ReadOptions, Reject, document_id, with_newlines
from clausefunc.reading.paths import STANDARD_INPUT, File
from clausefunc.reading.records import parquet
from clausefunc.reading.records.fields import partition_fields
from clausefunc.storage import Storage, is_local

BATCH_CHARS = 500_000
_HEAD_BYTES = 1 << 14
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")  # one in 12 of random bytes; a stray one is no harm
_MARKUP = re.compile(r"\s*(<\?xml|<!doctype html|<html|\{\\rtf)", re.IGNORECASE)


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
    line, whole = 1, document_id(file.source, None)
    options = replace(options, partition=file.partition)
    kept = partition_fields(options)
    try:
        with ExitStack() as stack:
            for item in _without_repeated_ids(_scan(file, options, storage, stack)):
                line = item.line
                if kept and isinstance(item, Block) and not item.is_record:
                    item = replace(item, fields=kept)
                yield item
    except InputError as error:
        yield Reject(file.source, error.line, str(error), whole, fatal=True)
    except (OSError, EOFError, zlib.error, pa.ArrowException, UnicodeError) as error:
        hint = "; check --encoding" if isinstance(error, UnicodeError) else ""
        reason = f"cannot read this file: {getattr(error, 'strerror', None) or error}{hint}"
        yield Reject(file.source, line, reason, whole, fatal=True, transient=True)


def _scan(
    file: File, options: ReadOptions, storage: Storage, stack: ExitStack
) -> Iterator[Block | Reject]:
    raw = stack.enter_context(_open(file.location, storage))
    head = raw.read(_HEAD_BYTES)
    if options.format == "parquet" or (head.startswith(parquet.MAGIC) and b"\0" in head):
        return parquet.scan(raw, file.source, options)
    if head.startswith(b"\x1f\x8b"):
        raw = gzip.GzipFile(fileobj=_Rejoined(head, raw))
        head = raw.read(_HEAD_BYTES)
    encoding = "utf-8-sig" if codecs.lookup(options.encoding).name == "utf-8" else options.encoding
    name = options.format or _find_format(file.location, head, encoding)
    stream = io.TextIOWrapper(_Rejoined(head, raw), encoding, "surrogateescape", newline="")
    return formats.FORMATS[name].scan(stream, file.source, options)


def _open(location: str, storage: Storage) -> Any:
    if location == STANDARD_INPUT:
        return open(sys.stdin.fileno(), "rb", closefd=False)
    if is_local(location) and os.path.isdir(location):
        raise InputError("this is a Delta table; give it to tag-corpus as a PATH of its own")
    return open(location, "rb") if is_local(location) else storage.open(location)


def _find_format(location: str, head: bytes, encoding: str) -> str:
    text = with_newlines(head.decode(encoding, "replace"))
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and encoding == "utf-8-sig":
        raise InputError("this file is UTF-16, not UTF-8; add --encoding utf-16")
    if text.startswith("%PDF-") or 50 * len(_CONTROL.findall(text)) > len(text):
        raise InputError("this is a binary file, or text that needs another --encoding")
    if _MARKUP.match(text):
        raise InputError("this file is markup; extract its text, or add --format text")
    suffix = os.path.splitext(location.lower().removesuffix(".gz"))[1]
    return formats.choose_format(suffix, text)


def _without_repeated_ids(items: Iterator[Block | Reject]) -> Iterator[Block | Reject]:
    """The first record with an id counts."""
    first_lines: dict[str, int] = {}
    is_repeat = False
    for item in items:
        if isinstance(item, Block) and item.piece == 0 and item.record_id is not None:
            is_repeat = item.record_id in first_lines
            first = first_lines.setdefault(item.record_id, item.line)
            if is_repeat:
                reason = f"the id {item.record_id!r} was already used on line {first}"
                yield Reject(item.source, item.line, reason, item.doc_id)
        if isinstance(item, Reject) or not is_repeat:
            yield item


class _Rejoined(io.BufferedIOBase):
    """A stream with its first bytes put back, since a pipe cannot be rewound."""

    name = ""

    def __init__(self, head: bytes, rest: Any) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        return self._head.read(size) or bytes(self._rest.read(size))

    read1 = read
