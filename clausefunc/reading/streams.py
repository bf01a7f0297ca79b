"""Streams of bytes: looking ahead in one, decompressing one, and holding one in memory."""

import io
import re
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, BinaryIO, NamedTuple, cast

import pyarrow as pa

from clausefunc.errors import InputError
from clausefunc.reading.limits import FREE_EXPANSION_BYTES, MAX_WHOLE_FILE_BYTES, check_expansion

_HEAD_BYTES = 1 << 14
_STEP_BYTES = 1 << 20


class Compression(NamedTuple):
    signature: bytes
    suffixes: tuple[str, ...]
    open: Callable[[Any], Any]


def _opener(module: str) -> Callable[[Any], Any]:
    """Imports on first use, since Python can be built without bz2 and lzma."""
    return lambda stream: import_module(module).open(stream)


def _open_zstd(stream: BinaryIO) -> Any:
    return pa.CompressedInputStream(pa.PythonFile(stream, "r"), "zstd")


_COMPRESSIONS = (
    Compression(rb"\x1f\x8b", (".gz", ".gzip"), _opener("gzip")),
    Compression(rb"BZh[1-9](1AY&SY|\x17rE8P)", (".bz2",), _opener("bz2")),
    Compression(rb"\xfd7zXZ\0", (".xz",), _opener("lzma")),
    Compression(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", (".zst", ".zstd"), _open_zstd),
)


def look_ahead(stream: BinaryIO) -> tuple[bytes, BinaryIO]:
    """The first bytes of a stream, and the stream with them put back."""
    head = stream.read(_HEAD_BYTES)
    if stream.seekable():
        stream.seek(stream.tell() - len(head))
        return head, stream
    return head, _buffered(_Rejoined(head, stream))


def compression_of(head: bytes) -> Compression | None:
    return next((known for known in _COMPRESSIONS if re.match(known.signature, head)), None)


def decompressed(stream: BinaryIO, compression: Compression) -> BinaryIO:
    return _buffered(_Decompressed(stream, compression))


def read_whole(stream: BinaryIO) -> bytes:
    whole = io.BytesIO()
    while part := stream.read(_STEP_BYTES):
        whole.write(part)
        if whole.tell() > MAX_WHOLE_FILE_BYTES:
            limit = f"{MAX_WHOLE_FILE_BYTES >> 20} MB"
            raise InputError(f"this file must be read whole, and is past the limit of {limit}")
    return whole.getvalue()


def with_random_access(stream: BinaryIO) -> BinaryIO:
    return stream if stream.seekable() else io.BytesIO(read_whole(stream))


def forward_only(stream: Any) -> BinaryIO:
    """For a stream that can seek only by reading itself again from the start."""
    return _buffered(_Rejoined(b"", stream))


def _buffered(stream: io.RawIOBase) -> BinaryIO:
    return cast(BinaryIO, io.BufferedReader(stream, 1 << 16))


class _Rejoined(io.RawIOBase):
    """Some bytes and then a stream. It counts what it has given out."""

    def __init__(self, head: bytes, rest: BinaryIO) -> None:
        self._head, self._rest = io.BytesIO(head), rest
        self.bytes_read = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        part = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(part)] = part
        self.bytes_read += len(part)
        return len(part)


class _Decompressed(io.RawIOBase):
    """Runs far ahead of its reader, so that a bomb is refused before any of it is tagged."""

    def __init__(self, stored: BinaryIO, compression: Compression) -> None:
        self._stored = _Rejoined(b"", stored)
        self._parts = _expanded_parts(self._stored, compression)
        self._ready, self._expanded_bytes = io.BytesIO(), 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._ready.readinto(buffer):
            return count
        self._ready = io.BytesIO()
        for part in self._parts:
            self._expanded_bytes += self._ready.write(part)
            if self._ready.tell() > FREE_EXPANSION_BYTES:
                break
        check_expansion(self._expanded_bytes, self._stored.bytes_read)
        self._ready.seek(0)
        return self._ready.readinto(buffer)


def _expanded_parts(stored: io.RawIOBase, compression: Compression) -> Iterator[bytes]:
    try:
        with compression.open(stored) as expanding:
            while part := expanding.read(_STEP_BYTES):
                yield part
    except Exception as error:  # each library has its own
        raise OSError(str(error)) from error
