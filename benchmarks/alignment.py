"""Treebank files beside their raw text, with the gold tokens located in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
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
    have, want = ("".join(char for char, _ in side) for side in (raw, wanted))
    place = np.full(len(want), -1)
    for block in Indel.editops(have, want).as_matching_blocks():
        place[block.b : block.b + block.size] = np.arange(block.a, block.a + block.size)
    # That can scatter a sentence over text that the treebank left out or put in another order.
    bounds = np.searchsorted([token for _, token in wanted], gold.offsets)
    for first, stop in pairwise(bounds):
        exact = [match.start() for match in re.finditer(re.escape(want[first:stop]), have)]
        if exact and first < stop:
            nearest = min(exact, key=lambda at: abs(at - np.median(place[first:stop])))
            place[first:stop] = np.arange(nearest, nearest + stop - first)
    starts, ends = np.full((2, len(gold.words)), -1)
    for (_, token), at in zip(wanted, place, strict=True):
        if at >= 0:
            starts[token], ends[token] = (
                raw[at][1] if starts[token] < 0 else starts[token],
                raw[at][1] + 1,
            )
    return Aligned(name, text, gold, starts, ends)
