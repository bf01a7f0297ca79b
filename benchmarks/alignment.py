"""Treebank files beside their raw text, with the gold tokens located in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Indel

from benchmarks.harness import batch_of
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.spelling import plain


@dataclass(frozen=True)
class Aligned:
    name: str
    text: str
    gold: Batch
    starts: np.ndarray  # of the gold tokens; -1 for markup that is not in the text
    ends: np.ndarray

    def span(self, start: int, end: int) -> tuple[int, int] | None:
        found = np.flatnonzero(self.starts[start:end] >= 0) + start
        return (int(self.starts[found[0]]), int(self.ends[found[-1]])) if len(found) else None


def documents(corpus: Path, split: str) -> Iterator[Aligned]:
    for trees in sorted((corpus / split).iterdir()):
        raw = corpus / "text" / split / f"{trees.stem}.txt"
        if raw.exists():
            yield _align(trees.name, raw.read_text("utf-8-sig"), batch_of(trees))


def _align(name: str, text: str, gold: Batch) -> Aligned:
    """By the longest common subsequence of the characters other than white space."""
    raw = [(form, at) for at, char in enumerate(text) if not char.isspace() for form in plain(char)]
    wanted = [
        (char, token)
        for token, (word, pos) in enumerate(
            zip(gold.words.to_list(), gold.pos.to_list(), strict=True)
        )
        if pos != "CODE" or len(plain(word)) <= 2
        for char in plain(word).replace("$$", "/")
    ]
    starts, ends = np.full((2, len(gold.words)), -1)
    # From the end, so that a title which a header repeats is matched where the body follows it.
    raw, wanted = raw[::-1], wanted[::-1]
    strings = ("".join(char for char, _ in side) for side in (raw, wanted))
    for block in Indel.editops(*strings).as_matching_blocks():
        for step in range(block.size):
            at, token = raw[block.a + step][1], wanted[block.b + step][1]
            starts[token], ends[token] = at, max(ends[token], at + 1)
    return Aligned(name, text, gold, starts, ends)
