"""How a network is shaped and trained. The defaults were chosen on development data."""

from dataclasses import dataclass
from typing import Literal

from clausefunc.errors import UsageError

MAX_MEMBERS = 16
_BASE = "FacebookAI/roberta-base"


@dataclass(frozen=True)
class NetworkSettings:
    vectors: str = "google-bert/bert-base-uncased"  # a hub name or a folder; "" for none
    embedding_size: int = 128
    hidden_size: int = 128
    layers: int = 2
    epochs: int = 64
    batch_size: int = 1000  # tokens or, for function tags, nodes
    learning_rate: float = 0.004
    weight_decay: float = 0.05
    dropout: float = 0.2
    word_dropout: float = 0.15
    supplement_share: float = 0.5  # of the supplementary trees, drawn anew for each epoch
    supplement_lacks: tuple[str, ...] = ("CLR",)  # tags that the supplement does not annotate
    device: Literal["cpu", "cuda"] = "cpu"
    threads: int = 1
    seed: int = 1

    def __post_init__(self) -> None:
        counts = self.layers, self.epochs, self.batch_size, self.threads
        if min(counts) < 1 or min(self.embedding_size, self.hidden_size) < 8:
            raise UsageError("sizes must be at least 8, and all other counts at least 1")
        if not all(0 <= share < 1 for share in (self.dropout, self.word_dropout)):
            raise UsageError("dropout must be at least 0 and below 1")


@dataclass(frozen=True)
class BracketingSettings(NetworkSettings):
    careless_share: float = 0.1  # of the sentences, seen without capitals, apostrophes or stop

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.careless_share <= 1:
            raise UsageError("careless_share must be from 0 to 1")


@dataclass(frozen=True)
class AdapterSettings(BracketingSettings):
    vectors: str = ""  # the base has its own
    embedding_size: int = 384
    hidden_size: int = 384
    layers: int = 1
    epochs: int = 4
    batch_size: int = 500
    learning_rate: float = 0.001
    dropout: float = 0.1
    word_dropout: float = 0.0
    supplement_share: float = 0.15
    base: str = _BASE  # a hub name or a folder
    base_layers: int = 9  # those above are left off: they tell more about words than about syntax
    unadapted_layers: int = 2  # no gradient has to pass through the lowest
    rank: int = 24

    def __post_init__(self) -> None:
        super().__post_init__()
        if min(self.base_layers, self.rank) < 1 or self.unadapted_layers < 0:
            raise UsageError("base_layers and rank must be at least 1, and unadapted_layers 0")
        if self.vectors or self.word_dropout:
            raise UsageError("vectors and word_dropout mean nothing here; did you mean base?")


@dataclass(frozen=True)
class SpanSettings(BracketingSettings):
    """These count only where there is text without labels to learn from."""

    teacher: str = _BASE  # an accurate model, or a base for training one on the same trees
    teacher_epochs: int = 4
    text_ratio: float = 3.0  # an epoch's tokens of text for each token of the treebanks

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.teacher_epochs < 1 or self.text_ratio <= 0:
            raise UsageError("teacher_epochs and text_ratio must be above 0")


@dataclass(frozen=True)
class EnsembleSettings(SpanSettings):
    members: int = 4  # networks that differ in their seed, train side by side, and are averaged

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= self.members <= MAX_MEMBERS:
            raise UsageError(f"members must be from 1 to {MAX_MEMBERS}")
