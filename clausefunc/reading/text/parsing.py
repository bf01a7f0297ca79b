"""Blocks of text to sentences and tokens, with exact offsets."""

from collections.abc import Sequence

import numpy as np

from clausefunc.arrays import Ints, offsets_of, owners
from clausefunc.reading.blocks import EXTRACTED_TEXT, Block, Joined, Parsed, ReadOptions
from clausefunc.reading.limits import MAX_TOKEN_CHARS
from clausefunc.reading.text.cleaning import clean
from clausefunc.reading.text.contractions import restore_apostrophes
from clausefunc.reading.text.runs import LINE, NO_GAP, Runs
from clausefunc.reading.text.splitter import Splitter, splitter_of
from clausefunc.reading.text.tokens import Tokens
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.text import Text, byte_offsets


def parse(blocks: Sequence[Block], options: ReadOptions) -> Parsed:
    splitter, texts = splitter_of(options.splitter), [block.text for block in blocks]
    has_markup = blocks[0].syntax != EXTRACTED_TEXT
    cleaned = clean(texts, splitter, has_markup=has_markup, keep_lines=options.sentence_per_line)
    tokens, offsets = _split(cleaned.text, splitter, options.sentence_per_line)
    starts, ends = cleaned.in_source(tokens.starts, tokens.ends)

    joined, sentence = Joined(blocks), owners(offsets)
    byte_of = byte_offsets(joined.data)
    block = joined.block_at(byte_of[starts[offsets[:-1]]])
    too_long = np.flatnonzero(tokens.ends - tokens.starts > MAX_TOKEN_CHARS)
    reason = f"more than {MAX_TOKEN_CHARS:,} characters without a space"
    rejects = [joined.reject(position, reason) for position in byte_of[starts[too_long]]]
    is_good = np.ones(len(block), np.bool_)
    is_good[sentence[too_long]] = False

    kept = is_good[sentence]
    starts, ends = starts[kept], ends[kept]
    block_starts = offsets_of([len(text) + 2 for text in texts])[:-1]
    shift = (np.array([each.char_offset for each in blocks]) - block_starts)[block[sentence[kept]]]
    spaced = tokens.spaced[kept]
    text = Text(joined.data, byte_of[starts], byte_of[ends], starts + shift, ends + shift, spaced)
    words = tokens.words[kept].in_use()
    batch = Batch.of_tokens(words, offsets_of(np.diff(offsets)[is_good]), text)
    return Parsed.of(blocks, batch, block, np.flatnonzero(is_good), rejects)


def _split(text: str, splitter: Splitter, sentence_per_line: bool) -> tuple[Tokens, Ints]:
    """The tokens, and the offsets of the sentences in them."""
    runs = Runs.of(text)
    judged = splitter.sentence_starts(runs)
    sentence_starts = runs.starts[runs.gaps >= LINE if sentence_per_line else judged]
    stands_apart = judged | (runs.gaps != NO_GAP)  # "late.We", but not "notes.txt"
    tokens = Tokens.of(text, runs.starts[stands_apart], runs.ends[np.roll(stands_apart, -1)])
    # Whatever the lines say, the model tells an abbreviation's stop from a sentence's.
    all_starts = np.union1d(sentence_starts, runs.starts[judged])
    tokens = restore_apostrophes(tokens.with_abbreviations(runs.folded, all_starts), all_starts)
    return tokens, np.append(tokens.starts.searchsorted(sentence_starts), len(tokens.starts))
