"""From a file's bytes to its format's reader, through any compression and zip around it."""

import codecs
import io
import os
import zipfile
from collections.abc import Iterator
from typing import BinaryIO

from clausefunc.errors import InputError
from clausefunc.reading import formats, streams, unreadable
from clausefunc.reading.blocks import Block, ReadOptions, Reject, text_encoding, with_newlines
from clausefunc.reading.limits import MAX_PACKING_DEPTH, check_expansion, expands_too_far
from clausefunc.reading.members import scan_member
from clausefunc.reading.paths import is_hidden

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")  # the second is an empty one's
_ENCRYPTED_FLAG = 1


def scan_bytes(
    stream: BinaryIO, name: str, source: str, options: ReadOptions, depth: int = 0
) -> Iterator[Block | Reject]:
    """`name` ends in the file's suffix. `depth` counts the layers that were taken off it."""
    if depth > MAX_PACKING_DEPTH:
        raise InputError(f"this file is packed more than {MAX_PACKING_DEPTH} times over")
    head, stream = streams.look_ahead(stream)
    stem, suffix = os.path.splitext(name.lower())
    if compression := streams.compression_of(head):
        inner = streams.decompressed(stream, compression)
        inner_name = stem if suffix in compression.suffixes else name
        yield from scan_bytes(inner, inner_name, source, options, depth + 1)
    elif head.startswith(_ZIP_SIGNATURES) or (suffix == ".zip" and not head):
        yield from _scan_zip(streams.with_random_access(stream), source, options, depth)
    else:
        format = _find_format(stream, head, suffix, options)
        if format.reads_bytes:
            yield from format.scan(stream, source, options)
        else:
            text = io.TextIOWrapper(stream, text_encoding(options), "surrogateescape", newline="")
            yield from format.scan(text, source, options)


def _find_format(
    stream: BinaryIO, head: bytes, suffix: str, options: ReadOptions
) -> formats.Format:
    """A binary format's signature outranks --format, which is there to tell kinds of text apart."""
    if by_signature := formats.by_signature(head, suffix):
        return by_signature
    unreadable.check_signature(stream, head)
    if options.format:
        return formats.FORMATS[options.format]
    encoding = text_encoding(options)
    text = with_newlines(head.decode(encoding, "replace"))
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and encoding == "utf-8-sig":
        if suffix not in formats.FORMATS["html"].suffixes:  # its parser goes by the mark
            raise InputError("this file is UTF-16, not UTF-8; add --encoding utf-16")
        return formats.FORMATS["html"]
    format = formats.by_name_and_content(suffix, text)
    unreadable.check_text(text, may_be_markup=format.reads_bytes and not format.is_binary)
    return format


def _scan_zip(
    stream: BinaryIO, source: str, options: ReadOptions, depth: int
) -> Iterator[Block | Reject]:
    """A zip is a folder of documents, or the package of one, such as a .docx."""
    try:
        archive = zipfile.ZipFile(stream)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError("this zip, Word or Excel file is damaged or incomplete") from None
    size = stream.seek(0, io.SEEK_END)
    # Some Windows programs write backslashes. Of two members with one name, the later counts.
    members = {info.filename.replace("\\", "/"): info for info in archive.infolist()}
    if package := formats.by_main_part(list(members)):
        markup = (info for name, info in members.items() if "/media/" not in name)
        check_expansion(sum(info.file_size for info in markup), size)
        stream.seek(0)
        yield from package.scan(stream, source, options)
        return
    unreadable.check_package(archive)
    files = {name: info for name, info in sorted(members.items()) if _is_input(name)}
    # A member that expands too far by itself costs only itself.
    sizes = ((info.file_size, info.compress_size) for info in files.values())
    check_expansion(sum(full for full, packed in sizes if not expands_too_far(full, packed)), size)
    for name, info in files.items():
        items = _scan_zipped_file(archive, info, source, options, depth + 1)
        yield from scan_member(items, source, name)


def _is_input(name: str) -> bool:
    parts = (part for part in name.split("/") if part not in (".", ".."))
    return not name.endswith("/") and not any(map(is_hidden, parts))


def _scan_zipped_file(
    archive: zipfile.ZipFile, info: zipfile.ZipInfo, source: str, options: ReadOptions, depth: int
) -> Iterator[Block | Reject]:
    if info.flag_bits & _ENCRYPTED_FLAG:
        raise InputError("this file is encrypted; zip it again without a password")
    # With other methods, Python cannot stop a member from expanding past its declared size.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("this file is not zipped by the usual method, Deflate; unpack it first")
    check_expansion(info.file_size, info.compress_size)
    try:
        member = archive.open(info)
    except (NotImplementedError, ValueError, OverflowError) as error:
        raise InputError(f"this file cannot be unpacked: {error}") from None
    with member:
        yield from scan_bytes(streams.forward_only(member), info.filename, source, options, depth)
