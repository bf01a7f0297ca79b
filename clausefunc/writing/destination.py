"""The file that --out names."""

import gzip
import os
import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from clausefunc.errors import UsageError
from clausefunc.storage import is_local, normalise

STANDARD_OUTPUT = "-"


def suffix_of(out: str) -> str:
    return os.path.splitext(out.lower().removesuffix(".gz"))[1]


def check_not_input(out: str, locations: Collection[str]) -> None:
    is_there = out != STANDARD_OUTPUT and os.path.isfile(normalise(out))
    if is_there and normalise(out) in map(normalise, locations):
        raise UsageError(
            f"--out {out} is among the input, and would be lost; write outside the input's folder"
        )


@contextmanager
def open_destination(out: str, *, is_text: bool) -> Iterator[BinaryIO]:
    """A file takes the place of an earlier one only once it is complete."""
    if out == STANDARD_OUTPUT:
        yield sys.stdout.buffer
        return
    with _replacing(out) as file:
        if is_text and out.lower().endswith(".gz"):  # Parquet compresses itself
            with gzip.GzipFile("", "wb", 6, file) as compressed:
                yield cast(BinaryIO, compressed)
        else:
            yield file


@contextmanager
def _replacing(out: str) -> Iterator[BinaryIO]:
    if os.path.exists(out) and not os.path.isfile(out):  # a pipe or a device
        with open(out, "wb") as stream:
            yield stream
        return
    if not is_local(normalise(out)):
        raise UsageError(f"--out takes a file on this machine, not {out}")
    path = Path(normalise(out))
    if not path.parent.is_dir():
        raise UsageError(f"--out {out} needs the folder {path.parent}, which does not exist")
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            yield stream
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
