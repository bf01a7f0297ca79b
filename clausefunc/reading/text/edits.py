"""Changes to a text that remember where each character came from."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clausefunc.arrays import Ints


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str = ""


@dataclass(frozen=True)
class Cleaned:
    text: str
    _edits: Ints  # four rows: where each starts and ends in `text`, and in the source

    @classmethod
    def of(cls, source: str, edits: Iterable[Edit]) -> "Cleaned":
        """Of edits that overlap, the first holds, and then the longest."""
        parts, places, done, length = [], [(0, 0, 0, 0)], 0, 0
        for start, end, replacement in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
            if start >= done:
                parts += [source[done:start], replacement]
                length += start - done + len(replacement)
                places.append((length - len(replacement), length, start, end))
                done = end
        return cls("".join([*parts, source[done:]]), np.array(places).T)

    def in_source(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Spans take in the markup within them, and none around them."""
        return self._of_characters(starts)[0], self._of_characters(ends - 1)[1]

    def _of_characters(self, places: Ints) -> tuple[Ints, Ints]:
        starts, ends, source_starts, source_ends = self._edits
        edit = starts.searchsorted(places, side="right") - 1
        beyond, edit_end = places - ends[edit], source_ends[edit]
        was_replaced = beyond < 0
        return (
            np.where(was_replaced, source_starts[edit], edit_end + beyond),
            np.where(was_replaced, edit_end, edit_end + beyond + 1),
        )
