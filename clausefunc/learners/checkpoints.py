"""The state of long training in a folder, where executors write it and the driver watches it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from logging import getLogger

from clausefunc.storage import Storage

_PROGRESS = ".progress"
_log = getLogger(__name__)


@dataclass(frozen=True)
class FileJournal:
    file: str
    storage: Storage

    def load(self) -> bytes | None:
        return self.storage.read(self.file)

    def save(self, state: bytes, progress: str) -> None:
        _log.info("%s", progress)
        # On a cluster, an executor may have no right to a folder that is local to the driver.
        with suppress(PermissionError):
            self.storage.write(self.file, state)
            self.storage.write(self.file + _PROGRESS, progress.encode())

    def part(self, name: str) -> "FileJournal":
        return FileJournal(f"{self.file}-{name}", self.storage)


@dataclass(frozen=True)
class Checkpoints:
    folder: str
    storage: Storage

    def journal(self, key: str) -> FileJournal:
        """The key must change with anything that would change what is learned."""
        return FileJournal(f"{self.folder}/{key}", self.storage)

    def progress(self) -> str:
        notes = [
            file for file in self.storage.children(self.folder) if file.path.endswith(_PROGRESS)
        ]
        if not notes:
            return ""
        latest = max(notes, key=lambda file: file.mtime_ns)
        return (self.storage.read(f"{self.folder}/{latest.base_name}") or b"").decode()

    def clear(self) -> None:
        """Deletes the folder, unless it holds something that is not a checkpoint."""
        if all(re.match("[0-9a-f]{16}-", f.base_name) for f in self.storage.children(self.folder)):
            self.storage.delete(self.folder)
