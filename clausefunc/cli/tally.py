"""Rejects and progress of the commands that read on this machine."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from logging import getLogger
from typing import TYPE_CHECKING

from typer import Exit

from clausefunc.errors import ClausefuncError

if TYPE_CHECKING:
    from clausefunc.reading.blocks import Parsed, ReadOptions, Reject
    from clausefunc.storage import Storage
    from clausefunc.syntax.batch import Batch

_log = getLogger(__name__)
_REPORT_SECONDS = 10


class Tally:
    """Reports rejects and progress as batches pass."""

    def __init__(self) -> None:
        self.rejects = 0

    def watch(self, items: Iterable["Parsed | Reject"]) -> Iterator["Parsed"]:
        from clausefunc.reading.blocks import Reject

        tokens, reported = 0, time.monotonic()
        for item in items:
            if isinstance(item, Reject):
                self.rejects += 1
                _log.warning("%s", item)
                continue
            yield item
            tokens += len(item.batch.words)
            if time.monotonic() - reported > _REPORT_SECONDS and tokens > 100_000:
                _log.info("%s tokens so far", f"{tokens:,}")
                reported = time.monotonic()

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
