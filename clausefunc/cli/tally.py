"""Rejects and progress of the commands that read on this machine."""

import sys
import time
from collections.abc import Iterable, Iterator
from logging import getLogger
from typing import TYPE_CHECKING

from typer import Exit

if TYPE_CHECKING:
    from clausefunc.corpus.blocks import Parsed, Reject

_log = getLogger(__name__)
_REPORT_SECONDS = 10


class Tally:
    """Reports rejects and progress as batches pass."""

    def __init__(self) -> None:
        self.rejects = 0

    def watch(self, items: Iterable["Parsed | Reject"]) -> Iterator["Parsed"]:
        from clausefunc.corpus.blocks import Reject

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

    def exit(self) -> None:
        sys.stdout.flush()
        raise Exit(1 if self.rejects else 0)
