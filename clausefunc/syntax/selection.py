"""Joining batches and choosing sentences from them, for training and its folds."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any, TypeVar

import numpy as np

from clausefunc.arrays import Ints, Mask, offsets_of
from clausefunc.symbols import Symbols
from clausefunc.syntax.batch import Batch, Forest, Spans
from clausefunc.syntax.links import enclosing
from clausefunc.syntax.text import Text

_Spans = TypeVar("_Spans", bound=Spans)


def concat(batches: Sequence[Batch]) -> Batch:
    """The tokens of all batches, with the POS tags, chunks, trees and clauses that all have."""
    shifts = offsets_of([len(batch.words) for batch in batches])[:-1]

    def join(columns: Sequence[Any]) -> Any:
        is_symbols = isinstance(columns[0], Symbols)
        return Symbols.concat(columns).distinct() if is_symbols else np.concatenate(columns)

    def join_spans(layers: Sequence[_Spans | None]) -> _Spans | None:
        parts = [spans for spans in layers if spans is not None]
        if len(parts) < len(layers):
            return None
        columns = {
            field.name: join([getattr(spans, field.name) for spans in parts])
            for field in fields(parts[0])
        }
        shift = np.repeat(shifts, [len(spans) for spans in parts])
        return _placed(type(parts[0]), columns, columns["start"] + shift, columns["end"] + shift)

    def join_marks(layers: Sequence[Mask | None]) -> Mask | None:
        return None if any(marks is None for marks in layers) else join(layers)

    joined = _assemble(
        offsets_of(join([np.diff(batch.offsets) for batch in batches])),
        [join([getattr(batch, name) for batch in batches]) for name in ("words", "pos", "chunks")],
        join_spans([batch.forest for batch in batches]),
        join_spans([batch.clauses for batch in batches]),
    )
    starts = join_marks([batch.clause_starts for batch in batches])
    ends = join_marks([batch.clause_ends for batch in batches])
    return replace(joined, clause_starts=starts, clause_ends=ends)


def select(batch: Batch, sentences: Mask) -> Batch:
    tokens = sentences[batch.sentence_of]
    return _with_only(batch, tokens, offsets_of(np.diff(batch.offsets)[sentences]))


def without_tokens(batch: Batch, dropped: Mask) -> Batch:
    return _with_only(batch, ~dropped, offsets_of(~dropped)[batch.offsets])


def _with_only(batch: Batch, tokens: Mask, offsets: Ints) -> Batch:
    number = offsets_of(tokens)

    def select_spans(spans: _Spans | None) -> _Spans | None:
        if spans is None:
            return None
        kept = number[spans.start] < number[spans.end]
        columns = {field.name: getattr(spans, field.name)[kept] for field in fields(spans)}
        return _placed(type(spans), columns, number[spans.start[kept]], number[spans.end[kept]])

    return _assemble(
        offsets,
        [batch.words[tokens], batch.pos[tokens], batch.chunks[tokens]],
        select_spans(batch.forest),
        select_spans(batch.clauses),
    )


def folds_of(sentences: int, folds: int) -> Ints:
    """Each sentence's fold. Folds are contiguous, so that few documents lie in two."""
    return np.arange(sentences) * folds // sentences


def _placed(kind: type[_Spans], columns: dict[str, Any], start: Ints, end: Ints) -> _Spans:
    parents = {"parent": enclosing(start, end)} if "parent" in columns else {}
    return kind(**{**columns, "start": start, "end": end, **parents})


def _assemble(
    offsets: Ints, columns: Sequence[Symbols], forest: Forest | None, clauses: Spans | None
) -> Batch:
    words, pos, chunks = columns
    return Batch(offsets, words, Text.joining(words, offsets), pos, chunks, forest, clauses=clauses)
