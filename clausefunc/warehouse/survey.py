"""Parsing without tagging gives a document's counts, its rejects and its sentences' numbers."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from clausefunc.reading.blocks import Parsed

_FAULT = pa.struct([("line", pa.int64()), ("reason", pa.string())])
PIECES = pa.schema(
    [
        ("doc_id", pa.string()),
        *((name, pa.int64()) for name in ("piece", "places", "sentences", "tokens")),
        ("faults", pa.list_(_FAULT)),
    ]
)


def summarise(parsed: Parsed) -> pa.RecordBatch:
    """A row of `PIECES` for each block."""
    faults = defaultdict(list)
    for reject in parsed.rejects:
        faults[reject.doc_id].append({"line": reject.line, "reason": reject.reason})
    size, lengths = len(parsed.blocks), np.diff(parsed.batch.offsets)
    doc_ids = [block.doc_id for block in parsed.blocks]
    columns = [
        doc_ids,
        [block.piece for block in parsed.blocks],
        parsed.places,
        np.bincount(parsed.block, minlength=size),
        np.bincount(parsed.block, lengths, minlength=size).astype(np.int64),
        [faults.pop(doc_id, []) for doc_id in doc_ids],
    ]
    return pa.record_batch(columns, schema=PIECES)


@dataclass(slots=True)
class Survey:
    """Of one document."""

    places: int = 0  # its sentences, and the gaps that rejected ones leave
    sentences: int = 0
    tokens: int = 0
    first_sentences: list[int] = field(default_factory=list)  # of its pieces
    faults: list[tuple[int, str]] = field(default_factory=list)  # line and reason

    @property
    def is_unreadable(self) -> bool:
        return bool(self.faults) and not self.tokens

    @property
    def rejected_share(self) -> float:
        return 1.0 if self.is_unreadable else min(len(self.faults) / max(self.places, 1), 1.0)


def by_document(pieces: Iterable[tuple[Any, ...]]) -> dict[str, Survey]:
    """From rows of `PIECES`, in any order."""
    surveys: dict[str, Survey] = defaultdict(Survey)
    for doc_id, _, places, sentences, tokens, faults in sorted(pieces, key=lambda row: row[1]):
        survey = surveys[doc_id]
        survey.first_sentences.append(survey.places + 1)
        survey.places += places
        survey.sentences += sentences
        survey.tokens += tokens
        survey.faults += [(fault["line"], fault["reason"]) for fault in faults]
    return surveys
