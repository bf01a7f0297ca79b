"""Text as it is typed in a hurry, for networks to learn from beside the edited text."""

import numpy as np

from clausefunc.syntax.batch import Batch
from clausefunc.syntax.selection import without_tokens
from clausefunc.syntax.spelling import plain


def careless_spelling(word: str) -> str:
    """ "Ann" -> "ann", "n't" -> "nt" """
    form = plain(word).lower()
    return form.replace("'", "") or form


def without_some_stops(batch: Batch, share: float) -> Batch:
    """That share of the sentences, evenly spread, lose their final full stop."""
    is_chosen = np.diff((np.arange(len(batch) + 1) * share).astype(np.int64)) > 0
    last_tokens = batch.offsets[1:][is_chosen & (np.diff(batch.offsets) > 1)] - 1
    dropped = np.zeros(len(batch.words), np.bool_)
    dropped[last_tokens] = batch.words[last_tokens].among(["."])
    return without_tokens(batch, dropped)
