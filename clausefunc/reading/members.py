"""What is wrong with a file becomes a reject, also for a file in a zip or a sheet of a workbook."""

import csv
import zlib
from collections.abc import Iterator
from dataclasses import replace
from zipfile import BadZipFile

import pyarrow as pa

from clausefunc.errors import InputError
from clausefunc.reading.blocks import Block, Reject, document_id, escaped, in_member

_DAMAGE = (OSError, EOFError, UnicodeError, zlib.error, csv.Error, BadZipFile, pa.ArrowException)
Items = Iterator[Block | Reject]


def scan_safely(items: Items, source: str) -> Items:
    """The items up to the first error, and then a fatal reject for the whole file."""
    line, whole = 1, document_id(source, None)
    try:
        for item in items:
            line = item.line
            yield item
    except InputError as error:
        yield Reject(source, error.line, str(error), whole, fatal=True)
    except _DAMAGE as error:
        hint = "; check --encoding" if isinstance(error, UnicodeError) else ""
        reason = f"cannot read this file: {getattr(error, 'strerror', None) or error}{hint}"
        yield Reject(source, line, reason, whole, fatal=True, transient=True)


def scan_member(items: Items, source: str, name: str) -> Items:
    """Items that were scanned as if they made up the file, as those of its member `name`."""
    member = escaped(name)
    file_id, member_id = document_id(source, None), document_id(source, None, member)
    for item in scan_safely(items, source):
        if isinstance(item, Block):
            yield replace(item, member=f"{member}#{item.member}" if item.member else member)
        else:
            doc_id = item.doc_id and member_id + item.doc_id.removeprefix(file_id)
            yield replace(item, reason=in_member(member, item.reason), doc_id=doc_id)
