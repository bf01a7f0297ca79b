"""Progress of long work, as log lines that suit a terminal and a scheduler's log alike."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from logging import getLogger
from threading import Event, Thread

from pyspark.sql import SparkSession

_log = getLogger(__name__)
_EVERY_SECONDS = 10


@contextmanager
def showing(spark: SparkSession, step: str, detail: Callable[[], str] = str) -> Iterator[None]:
    """Names a step, and then reports whenever its tasks or its `detail` have moved on."""
    done, tracker = Event(), spark.sparkContext.statusTracker()

    def tasks() -> str:
        stages = list(filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds())))
        finished = sum(stage.numCompletedTasks for stage in stages)
        return f"{finished} of {sum(stage.numTasks for stage in stages)} tasks" if finished else ""

    def watch() -> None:
        last = ""
        while not done.wait(_EVERY_SECONDS):
            if (state := detail() or tasks()) not in (last, ""):
                _log.info("%s: %s", step, last := state)

    _log.info("%s", step)
    Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
