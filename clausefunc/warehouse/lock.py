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
def locked(
    folder: str, storage: Storage, on_loss: Callable[[], None] = lambda: None
) -> Iterator[Check]:
    """`on_loss` must stop a write that is under way, so that it never comes to its commit."""
    with _file_lock(folder) if is_local(folder) else lease(folder, storage, on_loss) as check:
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
def lease(
    folder: str,
    storage: Storage,
    on_loss: Callable[[], None] = lambda: None,
    seconds: float = LEASE_SECONDS,
) -> Iterator[Check]:
    """Each run writes its own file and then looks for others, so two never both go on.

    Others wait `seconds` after the last renewal, by the store's clock. The holder gives up after
    half of that, which leaves the other half for a commit that has already begun.
    """
    held = _Lease(folder, storage, seconds)
    released = Event()

    def keep_renewing() -> None:
        while not released.wait(seconds / 10):
            with suppress(OSError):  # the lease is lost if this goes on failing
                held.renew()

    def watch() -> None:  # apart from the renewals, since a store that is down makes them hang
        while not released.wait(seconds / 1000):
            if held.is_lost():
                on_loss()

    threads = [Thread(target=work, daemon=True) for work in (keep_renewing, watch)]
    storage.touch(held.file)
    for thread in threads:
        thread.start()
    try:
        held.exclude_others()
        yield held.check
    except Exception as error:
        if held.is_lost():
            raise held.loss() from error
        raise
    finally:
        released.set()
        for thread in threads:
            thread.join()
        with suppress(OSError):  # it then ends by itself
            storage.delete(held.file)


class _Lease:
    def __init__(self, folder: str, storage: Storage, seconds: float) -> None:
        self.folder, self.storage, self.seconds = folder, storage, seconds
        self.name = uuid.uuid4().hex
        self.file = f"{folder}/_leases/{self.name}"
        self._renewed = time.time()  # the monotonic clock stands still while a machine sleeps
        self._lost = False

    def exclude_others(self) -> None:
        leases = f"{self.folder}/_leases"
        written = {file.base_name: file.mtime_ns / 1e9 for file in self.storage.children(leases)}
        for other in written.keys() - {self.name}:
            if (left := written[other] + self.seconds - written[self.name]) > 0:
                raise BusyError(
                    f"another run is writing to {self.folder}; if it has died, its lease ends in "
                    f"{left:.0f} s"
                )
            self.storage.delete(f"{leases}/{other}")

    def renew(self) -> None:
        started = time.time()
        if self._is_still_ours():
            self.storage.touch(self.file)
            if not self.is_lost():
                self._renewed = started

    def check(self) -> None:
        if not self._is_still_ours():
            raise self.loss()

    def is_lost(self) -> bool:
        """A lost lease stays lost: another run may have come and gone."""
        if time.time() - self._renewed > self.seconds / 2:
            self._lost = True
        return self._lost

    def loss(self) -> BusyError:
        return BusyError(f"this run lost its lease on {self.folder}; run it again")

    def _is_still_ours(self) -> bool:
        """A run that takes over deletes the file."""
        if not self.is_lost() and not self.storage.exists(self.file):
            self._lost = True
        return not self._lost
