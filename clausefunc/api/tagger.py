"""A loaded set of models."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import starmap
from typing import Any

import numpy as np
import pyarrow as pa

from clausefunc.api.frames import library_of
from clausefunc.api.results import Document, Rows, Sentence
from clausefunc.api.tables import UserTable, table_of
from clausefunc.errors import InputError
from clausefunc.reading.blocks import TEXT, TREES, Block, ReadOptions, Reject, Syntax
from clausefunc.results.grains import find_grain
from clausefunc.results.rows import ALL_COLUMNS, sentence_rows
from clausefunc.storage import Storage
from clausefunc.syntax.batch import Batch
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.taggers.texts import analyse, tag_strings


class Tagger:
    """Safe to share among threads. Input that cannot be read raises `InputError`."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline

    def tag(self, text: str, *, sentence_per_line: bool = False) -> Document:
        """Columns are made as they are used, which halves the time for a short text."""
        options = ReadOptions(sentence_per_line=sentence_per_line)
        found = analyse(self._pipeline, [Block("", TEXT, _as_string(0, text))], options)
        if found.rejects:
            raise _refusal(found.rejects[0])
        return Document(Rows(int(found.offsets[-1]), found.make_rows))

    def tag_many(
        self, texts: Iterable[str | None], *, sentence_per_line: bool = False
    ) -> Iterator[Document]:
        """Much faster than calling `tag` on each. None and NaN give an empty document."""
        if isinstance(texts, str):
            raise TypeError("tag_many takes several strings; for one, use tag")
        if isinstance(texts, Mapping) or library_of(texts):
            raise TypeError("tag_many takes one column of strings; for a table, use tag_table")
        return self._documents(texts, TEXT, ReadOptions(sentence_per_line=sentence_per_line))

    def tag_table(
        self,
        table: Any,
        text_column: str = "text",
        *,
        rows: str = "predicates",
        id_column: str | None = None,
        keep_columns: Sequence[str] = (),
        sentence_per_line: bool = False,
    ) -> Any:
        """A pandas, Polars or Arrow table in, and a table of the same library out.

        `rows` is sentences, clauses, predicates or documents. A row starts with the id of its text:
        the `id_column`, or else the column "id", or else pandas's index or the text's position.
        """
        grain = find_grain(rows, "rows")
        given = UserTable.of(table, text_column, id_column, keep_columns)
        options = ReadOptions(sentence_per_line=sentence_per_line)
        groups = self._tag(given.texts, TEXT, options, grain.reads)
        return given.with_results(*table_of(grain, groups))

    def tag_tokens(self, tokens: Sequence[str]) -> Sentence:
        """One sentence, whose tokens are kept as they are."""
        if isinstance(tokens, str) or not all(token.strip() for token in tokens):
            raise InputError("tag_tokens takes a list of tokens, none of them blank")
        batch = self._pipeline.tag(Batch.of_lists([tokens]))
        model_id = self._pipeline.model_id(trees_given=False)
        return Sentence(Rows.of(sentence_rows(batch, np.ones(1, np.int64), model_id)), 0)

    def tag_tree(self, tree: object) -> Sentence:
        """Adds function tags to one bracketed tree: a string, or anything that prints as one."""
        document = next(self._documents([str(tree)], TREES, ReadOptions()))
        if len(document) != 1:
            raise InputError(f"tag_tree takes one tree, and this has {len(document)}")
        return document[0]

    def _documents(
        self, texts: Iterable[object], syntax: Syntax, options: ReadOptions
    ) -> Iterator[Document]:
        for group in self._tag(texts, syntax, options, ALL_COLUMNS):
            yield from (Document(Rows.of(sentences.values)) for sentences in group)

    def _tag(
        self,
        texts: Iterable[object],
        syntax: Syntax,
        options: ReadOptions,
        columns: Collection[str],
    ) -> Iterator[pa.ListArray]:
        """Some texts at a time, up to the first that cannot be read."""
        strings, done = starmap(_as_string, enumerate(texts)), 0
        for group, rejects in tag_strings(
            self._pipeline, strings, syntax, options, columns=columns
        ):
            if rejects:
                first = min(rejects, key=lambda reject: reject.block or 0)
                yield group[: first.block]
                position = done + (first.block or 0)
                raise _refusal(first, f"text {position}, " if done + len(group) > 1 else "")
            yield group
            done += len(group)


def _refusal(reject: Reject, where: str = "") -> InputError:
    return InputError(f"{where}line {reject.line}: {reject.reason}", reject.line)


def _as_string(position: int, text: object) -> str:
    """Each library has its own way to say that a value is missing."""
    if isinstance(text, pa.Scalar):
        text = text.as_py()
    if isinstance(text, str):
        return text
    is_nan = isinstance(text, float | np.floating) and np.isnan(text)
    if text is None or is_nan or type(text).__name__ == "NAType":
        return ""
    raise InputError(f"text {position} is not a string but {type(text).__name__}: {text!r:.40}")


def load(*models: str | os.PathLike[str], keep_tags: bool = False) -> Tagger:
    """Each model folder supplies its own layer, and the bundled model the rest.

    With `keep_tags`, the function tags on given trees stay, and only missing ones are filled in.
    """
    return Tagger(Pipeline.load(map(str, models), Storage(), keep_tags=keep_tags))
