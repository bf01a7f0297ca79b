"""One writer at a time, with no lock that a crash could leave behind."""

import fcntl
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

from clausefunc.errors import BusyError
from clausefunc.storage import Storage, is_local

LEASE_SECONDS = 300.0
Check = Callable[[], None]  # raises if the lock is no longer ours


@contextmanager
def locked(folder: str, storage: Storage) -> Iterator[Check]:
    with _file_lock(folder) if is_local(folder) else lease(folder, storage) as check:
        yield check


@contextmanager
def _file_lock(folder: str) -> Iterator[Check]:
    """The operating system drops this lock when its process dies."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    with open(Path(folder, ".lock"), "w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BusyError(f"another run is writing to {folder}; try again later") from None
        yield lambda: None


@contextmanager
def lease(folder: str, storage: Storage, seconds: float = LEASE_SECONDS) -> Iterator[Check]:
    """Each run writes its own file and then looks for others, so two never both go on.

    Ages are measured by the store's clock.
    """
    leases, name = f"{folder}/_leases", uuid.uuid4().hex
    mine, released, renewed = f"{leases}/{name}", Event(), time.monotonic()

    def renew() -> None:
        nonlocal renewed
        while not released.wait(seconds / 10) and time.monotonic() - renewed < seconds / 2:
            with suppress(OSError):  # `check` notices if this goes on failing
                storage.write(mine, b"")
                renewed = time.monotonic()

    def check() -> None:
        if time.monotonic() - renewed > seconds / 2:
            raise BusyError(f"this run lost its lease on {folder}; run it again")

    storage.write(mine, b"")
    renewer = Thread(target=renew, daemon=True)
    renewer.start()
    try:
        written = {file.base_name: file.mtime_ns / 1e9 for file in storage.children(leases)}
        for other in written.keys() - {name}:
            if (left := written[other] + seconds - written[name]) > 0:
                raise BusyError(
                    f"another run is writing to {folder}; if it has died, its lease ends in "
                    f"{left:.0f} s"
                )
            storage.delete(f"{leases}/{other}")
        yield check
    finally:
        released.set()
        renewer.join()
        storage.delete(mine)
