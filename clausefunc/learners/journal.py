"""Checkpoints and progress, as a learner sees them."""

from typing import Protocol


class Journal(Protocol):
    """Where long training leaves its state, and finds it again after an interruption."""

    def load(self) -> bytes | None: ...

    def save(self, state: bytes, progress: str) -> None: ...


class NoJournal:
    def load(self) -> bytes | None:
        return None

    def save(self, state: bytes, progress: str) -> None:
        pass
