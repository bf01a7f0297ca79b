"""The clause paper's features: a window of words, POS tags and chunk tags around each token."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from clausefunc.arrays import Ints, Mask, offsets_of, owners
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.chunks import compress
from clausefunc.syntax.spelling import plain

EDGE = "<edge>"
_BRACKET_POS = {"-LRB-": "(", "-RRB-": ")"}  # CoNLL-2001 has both spellings


@dataclass(frozen=True)
class Units:
    """What is classified: tokens, or chunks compressed to their heads."""

    lengths: Ints  # of the sentences, in units
    widths: Ints  # of the units, in tokens
    columns: Mapping[str, Symbols]  # w, p and c

    @classmethod
    def of(cls, batch: Batch, *, compressed: bool) -> "Units":
        words = batch.words.rename(plain)
        pos = batch.pos.rename(lambda tag: _BRACKET_POS.get(tag, tag))
        if not compressed:
            widths = np.ones(len(words), np.int64)
            return cls(np.diff(batch.offsets), widths, {"w": words, "p": pos, "c": batch.chunks})
        bounds, offsets, head, label = compress(batch)
        label = label.rename(lambda tag: _BRACKET_POS.get(tag, tag))
        return cls(
            np.diff(offsets), np.diff(bounds), {"w": words[head], "p": pos[head], "c": label}
        )

    def edge_tokens(self, task: str) -> Ints:
        """A start belongs to a unit's first token, and an end to its last."""
        bounds = offsets_of(self.widths)
        return bounds[:-1] if task == "starts" else bounds[1:] - 1

    def marks(self, task: str, of_units: Mask) -> Mask:
        of_tokens = np.zeros(self.widths.sum(), np.bool_)
        of_tokens[self.edge_tokens(task)] = of_units
        return of_tokens

    def window(self, kinds: str, context: int) -> dict[str, Symbols]:
        """Features named like "w-1", "w+0" and "p+1", padded at the edges of sentences."""
        sentence = np.pad(owners(offsets_of(self.lengths)), context, constant_values=-1)
        size, features = len(self.widths), {}
        for kind in kinds:
            column = self.columns[kind]
            codes, names = np.pad(column.codes, context), [*column.names, EDGE]
            for at in range(2 * context + 1):
                within = sentence[at : at + size] == sentence[context : context + size]
                shifted = np.where(within, codes[at : at + size], len(column.names))
                features[f"{kind}{at - context:+}"] = Symbols(shifted, names)
        return features
