"""Checkpoints and progress, as a learner sees them."""

from typing import Protocol


class Journal(Protocol):
    """Where long training leaves its state, and finds it again after an interruption."""

    def load(self) -> bytes | None: ...

    def save(self, state: bytes, progress: str) -> None: ...

    def part(self, name: str) -> "Journal":
        """A separate journal for one part of the work."""
