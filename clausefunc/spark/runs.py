"""A command's row in the `runs` table."""

import json
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException

from clausefunc.errors import ClausefuncError
from clausefunc.spark.warehouse import Warehouse


class Run:
    def __init__(self, warehouse: Warehouse, command: str, settings: Mapping[str, Any]) -> None:
        started = datetime.now(UTC)
        self.id = f"{started:%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:6]}"
        self.row: dict[str, Any] = {
            "run_id": self.id,
            "command": command,
            "started": started,
            "settings": json.dumps(settings, default=str),
            "version": version("clausefunc"),
        }
        self._warehouse, self._clock, self._is_recorded = warehouse, time.monotonic(), False

    def announce(self) -> None:
        """Call before the first rows that name this run, so that it is on record even if killed."""
        if not self._is_recorded:
            self._record(status="running")

    def finish(self, failure: str | None) -> None:
        self._record(
            status="failed" if failure else "succeeded",
            message=failure,
            finished=datetime.now(UTC),
            seconds=round(time.monotonic() - self._clock, 1),
        )

    def _record(self, **columns: Any) -> None:
        row = self._warehouse.frame("runs", [self.row | columns]).coalesce(1)
        if self._is_recorded:
            self._warehouse.upsert("runs", row, "run_id")
        else:
            self._warehouse.append("runs", row)
        self._is_recorded = True


@contextmanager
def recorded(warehouse: Warehouse, command: str, settings: Mapping[str, Any]) -> Iterator[Run]:
    """Holds the warehouse's lock, and records how the work ends."""
    with warehouse.writing():
        run = Run(warehouse, command, settings)
        try:
            yield run
        except Exception as error:
            # The first failure is the one to report, even if it keeps us from recording it.
            with suppress(ClausefuncError, OSError, Py4JError, PySparkException):
                run.finish(str(error)[:2000])
            raise
        run.finish(None)
