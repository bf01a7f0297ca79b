"""What this process may use: cores, an account, and a folder for what is slow to make."""

import atexit
import math
import os
import pwd
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path


def usable_cores() -> int:
    """A container sees all cores of its host, but may have a quota for only a few."""
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([visible or 1, *cpu_quotas()])


def cpu_quotas(root: Path = Path("/")) -> Iterator[int]:
    """In cores, rounded up: those of this process's control groups, and of their ancestors."""
    with suppress(OSError):  # only Linux has control groups
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if not controllers:  # version 2
                mount, files = "sys/fs/cgroup", ["cpu.max"]
            elif "cpu" in controllers.split(","):
                mount, files = "sys/fs/cgroup/cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
            else:
                continue
            innermost = Path(group.lstrip("/"))
            for folder in (root / mount / path for path in (innermost, *innermost.parents)):
                with suppress(OSError):
                    quota, period = " ".join((folder / file).read_text() for file in files).split()
                    if quota not in ("max", "-1"):
                        yield math.ceil(int(quota) / int(period))


def account() -> pwd.struct_passwd | None:
    """A container may run under a user id that has no name and no home."""
    with suppress(KeyError):
        return pwd.getpwuid(os.getuid())
    return None


def home_cache() -> Path | None:
    """Where the cache belongs. It may be read-only, as in an image that was built with one."""
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(base, "clausefunc") if os.path.isabs(base) else None


@cache
def cache_folder() -> Path:
    """An existing, writable folder of this user's own, also with a read-only home or none.

    Code is loaded from it, so a folder that someone else has put in /tmp will not do.
    """
    if usual := home_cache():
        with suppress(OSError):
            usual.mkdir(mode=0o700, parents=True, exist_ok=True)
            if os.access(usual, os.W_OK):
                return usual
    spare = Path(tempfile.gettempdir(), f"clausefunc-{os.getuid()}")
    with suppress(OSError):
        spare.mkdir(mode=0o700, exist_ok=True)
        found = spare.lstat()
        if (found.st_uid, found.st_mode) == (os.getuid(), stat.S_IFDIR | 0o700):
            return spare
    for_this_run = tempfile.mkdtemp(prefix="clausefunc-")
    atexit.register(shutil.rmtree, for_this_run, ignore_errors=True)
    return Path(for_this_run)
