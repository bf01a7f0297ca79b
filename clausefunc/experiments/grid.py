"""What all kinds of grid share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from clausefunc.errors import UsageError
from clausefunc.learners.journal import Journal
from clausefunc.scoring.evaluation import Results
from clausefunc.syntax.batch import Batch


@dataclass(frozen=True, kw_only=True)
class Grid(ABC):
    """A [[grid]] of a conf file: cross-validated, or tested on named splits, or both."""

    title: str
    folds: int = 0
    test: tuple[str, ...] = ()
    traces: bool = False
    settings: dict[str, Any] = field(default_factory=dict)  # of the learner

    def __post_init__(self) -> None:
        if self.folds < 2 and (self.folds or not self.test):
            raise UsageError("give folds (2 or more), or test (the names of splits), or both")
        self.learner_settings()

    @property
    @abstractmethod
    def layer(self) -> str:
        """What the data must be annotated with."""

    @abstractmethod
    def learner_settings(self) -> Any: ...

    def groups(self) -> Sequence[str]:
        """Work that runs side by side within one fold."""
        return ["all"]

    @abstractmethod
    def run(self, group: str, train: Batch, test: Batch, journal: Journal) -> Results: ...
