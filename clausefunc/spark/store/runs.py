"""A command's row in the `runs` table.

A run in progress is noted in a file. If it is killed, the next run finds the note and records that.
"""

import json
import tempfile
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import functions as F

from clausefunc.errors import ClausefuncError
from clausefunc.spark.store.updating import bring_up_to_date
from clausefunc.spark.store.warehouse import Warehouse

_FULL_DISK = ("No space left on device", "Disk quota exceeded", "DSQuotaExceededException")


class Run:
    def __init__(self, command: str, settings: Mapping[str, Any]) -> None:
        started = datetime.now(UTC)
        self.id = f"{started:%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:6]}"
        self.row: dict[str, Any] = {
            "run_id": self.id,
            "command": command,
            "started": started,
            "settings": json.dumps(settings, default=str),
            "version": version("clausefunc"),
        }


@contextmanager
def recorded(
    warehouse: Warehouse, command: str, settings: Mapping[str, Any], *, updating: bool = True
) -> Iterator[Run]:
    """Holds the warehouse's lock, brings it up to date, and records how the work ends."""
    note, run, clock = (
        f"{warehouse.location}/_running.json",
        Run(command, settings),
        time.monotonic(),
    )

    def finish(status: str, message: str | None = None) -> None:
        times = {"finished": datetime.now(UTC), "seconds": round(time.monotonic() - clock, 1)}
        _append(warehouse, {**run.row, **times, "status": status, "message": message})
        warehouse.storage.delete(note)

    with _naming_a_full_disk(warehouse), warehouse.writing():
        if left_behind := warehouse.storage.read(note):
            _record_killed(warehouse, json.loads(left_behind))
        warehouse.storage.write(note, json.dumps(run.row, default=str).encode())
        try:
            if updating:
                bring_up_to_date(warehouse)
            yield run
        except Exception as error:
            # The first failure is the one to report, even if it keeps us from recording it.
            with suppress(ClausefuncError, OSError, Py4JError, PySparkException):
                finish("failed", str(error)[:2000])
            raise
        finish("succeeded")


@contextmanager
def _naming_a_full_disk(warehouse: Warehouse) -> Iterator[None]:
    """Spark reports it as a failed task, with the cause far down in a stack."""
    try:
        yield
    except (OSError, Py4JError, PySparkException) as error:
        if not any(cause in str(error) for cause in _FULL_DISK):
            raise
        scratch = warehouse.spark.conf.get("spark.local.dir", None) or tempfile.gettempdir()
        raise ClausefuncError(
            f"no space left on the disk of the warehouse ({warehouse.location}) or of Spark's "
            f"scratch files ({scratch}); make room, and run the same command again"
        ) from error


def _record_killed(warehouse: Warehouse, row: dict[str, Any]) -> None:
    if warehouse.read("runs").where(F.col("run_id") == row["run_id"]).isEmpty():
        started = datetime.fromisoformat(row["started"])
        _append(warehouse, {**row, "started": started, "status": "killed"})


def _append(warehouse: Warehouse, row: Mapping[str, Any]) -> None:
    warehouse.append("runs", warehouse.frame("runs", [row]).coalesce(1))
