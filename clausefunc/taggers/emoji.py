"""Parsing a sentence as if its emoji were not there. No treebank shows what to do with them."""

from dataclasses import replace

import numpy as np

from clausefunc.arrays import offsets_of
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch, Forest
from clausefunc.syntax.spelling import is_emoji
from clausefunc.taggers.learner import Tagger

_POS = "NFP"  # as emoticons have in the newer treebanks


def parse_around_emoji(parser: Tagger, batch: Batch) -> Batch:
    """An emoji belongs to the smallest phrase that has words on both its sides, if any."""
    if not any(map(is_emoji, batch.words.names)):
        return parser(batch)
    is_word = ~batch.words.lookup(is_emoji, np.bool_)
    has_words = np.diff(offsets_of(is_word)[batch.offsets]) > 0
    is_read = is_word | ~has_words[batch.sentence_of]
    read_before, tokens = offsets_of(is_read), np.flatnonzero(is_read)
    parsed = parser(Batch.of_tokens(batch.words[tokens], read_before[batch.offsets]))

    def in_place(forest: Forest | None) -> Forest | None:
        if forest is None:
            return None
        return replace(forest, start=tokens[forest.start], end=tokens[forest.end - 1] + 1)

    of_emoji = Symbols(np.zeros(len(is_word), np.int64), [_POS])
    pos = parsed.pos[read_before[1:] - 1].replace(~is_word, of_emoji)
    return replace(
        batch,
        pos=batch.pos.replace(batch.pos.among([""]), pos),
        forest=in_place(parsed.forest),
        fuller_forest=in_place(parsed.fuller_forest),
        tree_source=None,
        cut=parsed.cut,
    )
