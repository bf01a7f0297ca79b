"""Tagging strings that are already in memory, for the Python API and the SQL functions."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from clausefunc.arrays import Ints
from clausefunc.arrow import lists
from clausefunc.reading import formats
from clausefunc.reading.blocks import Block, ReadOptions, Reject, Syntax, without_surrogates
from clausefunc.reading.files import gather
from clausefunc.reading.limits import MAX_RECORD_CHARS
from clausefunc.reading.records.fields import TOO_LONG
from clausefunc.results.rows import ALL_COLUMNS, sentence_rows
from clausefunc.taggers.pipeline import Pipeline


class Tagged(NamedTuple):
    sentences: pa.ListArray  # a list for each string
    rejects: list[Reject]  # the block of each is its string's place in `sentences`


class Analysed(NamedTuple):
    """Tagged strings whose rows are not made yet."""

    make_rows: Callable[[Collection[str]], pa.StructArray]  # with the named columns
    offsets: Ints  # of the strings in the rows
    rejects: list[Reject]


def tag_strings(
    pipeline: Pipeline,
    strings: Iterable[str],
    syntax: Syntax,
    options: ReadOptions,
    *,
    columns: Collection[str] = ALL_COLUMNS,
) -> Iterator[Tagged]:
    """Some strings at a time. Only the named `columns` of a sentence are worked out."""
    for group in gather(Block("", syntax, string) for string in strings):
        if isinstance(group, list):
            make_rows, offsets, rejects = analyse(pipeline, group, options)
            yield Tagged(lists(offsets, make_rows(columns)), rejects)


def analyse(pipeline: Pipeline, group: list[Block], options: ReadOptions) -> Analysed:
    blocks, rejects = [], []
    for place, block in enumerate(group):
        is_too_long = len(block.text) > MAX_RECORD_CHARS
        if is_too_long:
            rejects.append(Reject(block.source, 1, TOO_LONG, block=place))
        blocks.append(replace(block, text="" if is_too_long else without_surrogates(block.text)))
    parsed = formats.parse(blocks, pipeline.reading(options))
    model_id = pipeline.model_id(trees_given=parsed.batch.forest is not None)
    make_rows = partial(sentence_rows, pipeline.tag(parsed.batch), parsed.numbers, model_id)
    offsets = np.searchsorted(parsed.block, np.arange(len(blocks) + 1))
    return Analysed(make_rows, offsets, [*rejects, *parsed.rejects])
