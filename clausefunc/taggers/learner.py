"""What training and tagging need to know of a learner."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from clausefunc.arrays import Mask
from clausefunc.learners.journal import Journal
from clausefunc.models import Model, Parts
from clausefunc.syntax.batch import Batch

Tagger = Callable[[Batch], Batch]
Need = Literal["pos", "chunks"]  # what a learner may want beside its own layer


@dataclass(frozen=True)
class Training:
    corpus: Batch
    supplementary: Mask  # the sentences that yield to the others' conventions
    settings: Any
    journal: Journal
    start_from: Model | None = None
    text: Batch | None = None  # sentences without labels


@dataclass(frozen=True)
class Learner:
    layer: str  # parser, clauses or functions
    name: str
    defaults: Any  # a dataclass of settings
    fit: Callable[[str, Training], Parts]  # one of the groups
    load: Callable[[Model], Tagger]
    groups: Callable[[Any], Sequence[str]] = lambda settings: ["all"]  # these train side by side
    needs: tuple[Need, ...] = ()
    needs_torch: bool = False
    can_continue: bool = False
    learns_from_text: bool = False
    weighs_given_tags: bool = False  # a parser that also has a say in the tags on given trees
    # For a model that needs a large file from the cache: makes that, and says where it is.
    cached_file: Callable[[Model], Path] | None = None
    explain: Callable[[Model, Batch | None], Iterator[str]] | None = None
