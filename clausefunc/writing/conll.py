"""Clause brackets in the columns of CoNLL-2001."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clausefunc.arrow import lists
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.clause_spans import clause_spans


def write(batch: Batch) -> pa.StringArray:
    """Each sentence as CoNLL-2001 part 3, with that task's definition of a clause."""
    spans, tokens = clause_spans(batch, shared_task=True), len(batch.words)
    opens = pc.binary_repeat("(S", np.bincount(spans.start, minlength=tokens))
    closes = pc.binary_repeat("S)", np.bincount(spans.end - 1, minlength=tokens))
    words = batch.words.rename(lambda word: re.sub(r"[ \t-\r]", "\u00a0", word))
    brackets = pc.binary_join_element_wise(opens, "*", closes, "\n", "")
    fields = words.strings(), batch.pos.strings(), batch.chunks.strings(), brackets
    return pc.binary_join(lists(batch.offsets, pc.binary_join_element_wise(*fields, " ")), "")
