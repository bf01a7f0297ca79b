"""Rejects and progress of the commands that read on this machine."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from logging import getLogger
from typing import TYPE_CHECKING

from typer import Exit

from clausefunc.errors import ClausefuncError

if TYPE_CHECKING:
    from clausefunc.reading.blocks import ColumnChoice, Parsed, ReadOptions, Reject
    from clausefunc.reading.paths import File
    from clausefunc.storage import Storage
    from clausefunc.syntax.batch import Batch

_log = getLogger(__name__)
_REPORT_SECONDS = 10


class Tally:
    """Reports rejects and progress as batches pass."""

    def __init__(self) -> None:
        self.rejects = 0
        self._file = ""
        self._guesses: set[ColumnChoice] = set()

    def count(self, files: Sequence["File"]) -> Iterator["File"]:
        """Lets progress say how far through the files the reading is."""
        for number, file in enumerate(files, 1):
            self._file = f", in file {number:,} of {len(files):,}" if len(files) > 1 else ""
            yield file

    def watch(self, items: Iterable["Parsed | Reject"]) -> Iterator["Parsed"]:
        from clausefunc.reading.blocks import Reject

        tokens, reported = 0, time.monotonic()
        for item in items:
            if isinstance(item, Reject):
                self.rejects += 1
                _log.warning("%s", item)
                continue
            self._say_guessed_columns(item)
            if tokens and time.monotonic() - reported > _REPORT_SECONDS:
                _log.info("%s tokens so far%s", f"{tokens:,}", self._file)
                reported = time.monotonic()
            yield item
            tokens += len(item.batch.words)

    def _say_guessed_columns(self, parsed: "Parsed") -> None:
        for block in parsed.blocks:
            choice = block.columns
            if choice and choice.text_is_guessed and choice not in self._guesses:
                self._guesses.add(choice)
                name = block.source.removeprefix("file://")
                _log.info("%s: %s; choose another with --text-column", name, choice)

    def read_whole(
        self, paths: Sequence[str], options: "ReadOptions", storage: "Storage"
    ) -> "Batch":
        from clausefunc.reading.files import read
        from clausefunc.reading.paths import find_files
        from clausefunc.syntax.selection import concat

        parts = self.watch(read(find_files(paths, storage), options, storage))
        batches = [parsed.batch for parsed in parts if len(parsed.batch)]
        if not batches:
            raise ClausefuncError(f"{', '.join(paths)} holds no sentence that can be read")
        return concat(batches)

    def exit(self) -> None:
        sys.stdout.flush()
        raise Exit(1 if self.rejects else 0)
