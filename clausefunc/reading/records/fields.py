"""What all files of records and tables share: a text column, an id, and fields to keep."""

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, TextIO

from clausefunc.errors import InputError
from clausefunc.reading.blocks import (
    RECORD_TEXT,
    UNDECODABLE,
    Block,
    ColumnChoice,
    ReadOptions,
    Reject,
    document_id,
    find_undecodable,
    without_surrogates,
)
from clausefunc.reading.limits import MAX_RECORD_CHARS
from clausefunc.reading.text import plain

_TEXT_NAMES = ("body", "content", "contents", "sentence", "article", "message", "comment", "review")
_ID_NAMES = ("id", "doc_id", "docid", "document_id", "_id")
# As pandas and Spark write a column of integers once it has held a null: 7.0, 1.2345678E7.
_FLOAT_ID = re.compile(r"-?(0|[1-9]\d*)\.0+|-?[1-9]\.\d+E\d\d?")
_ABSENT = object()
TOO_LONG = f"this record has more than {MAX_RECORD_CHARS:,} characters"


@dataclass(frozen=True)
class Columns:
    """Names are spelled as in the file. A nested field's is its path, as in `post.body`."""

    choice: ColumnChoice
    kept: Mapping[str, str]  # from the user's spelling to the file's
    partition: Mapping[str, str | None]

    @classmethod
    def choose(
        cls, names: Sequence[str], options: ReadOptions, strings: Sequence[str] = ()
    ) -> "Columns":
        """`strings` are the columns known to hold strings."""
        partition = dict(options.partition)
        known = [*names, *(name for name in partition if name not in names)]
        listed = without_surrogates(", ".join(" ".join(name.split())[:40] for name in known[:50]))

        def named(wanted: str, option: str) -> str:
            if len(found := _matching(known, wanted)) != 1:
                raise InputError(f"{option} {wanted} must name one of these columns: {listed}")
            return found[0]

        if options.id_column:
            id_column: str | None = named(options.id_column, "--id-column")
        else:
            likely = (name for usual in _ID_NAMES for name in _matching(names, usual))
            id_column = next(likely, None)
        if options.text_column:
            texts = [named(options.text_column, "--text-column")]
        else:
            texts = _matching(names, "text") or _matching(names, *_TEXT_NAMES)
            texts = texts or [name for name in strings if name != id_column]
        if len(texts) != 1:
            raise InputError(f"say which column holds the text with --text-column: {listed}")
        choice = ColumnChoice(texts[0], id_column, not options.text_column, not options.id_column)
        kept = {name: named(name, "--keep-columns") for name in options.keep_columns}
        return cls(choice, kept, partition)

    @property
    def text(self) -> str:
        return self.choice.text

    @property
    def id(self) -> str | None:
        return self.choice.id

    @cached_property
    def needed(self) -> list[str]:
        """What must be read from the file itself."""
        names = dict.fromkeys([self.text, self.id, *self.kept.values()])
        return [name for name in names if name is not None and name not in self.partition]

    def blocks(
        self, record: Mapping[str, Any], source: str, line: int, number: int, options: ReadOptions
    ) -> Iterator[Block | Reject]:
        """A null text is an empty document. Without an id column, the id is the record's number."""
        if self.partition:
            record = {**record, **self.partition}
        record_id = as_id(_look_up(record, self.id)) if self.id else str(number)
        content = _look_up(record, self.text, _ABSENT)
        fields = {name: _as_text(_look_up(record, column)) for name, column in self.kept.items()}
        if not record_id or find_undecodable(record_id):
            reason = UNDECODABLE if record_id else f"this record has no {self.id}"
            yield Reject(source, line, reason)
            return
        if not isinstance(content, str | None):
            fault = f"this record has no string in {without_surrogates(self.text)}"
        elif len(content or "") > MAX_RECORD_CHARS:
            fault = TOO_LONG
        elif any(find_undecodable(value) for value in (content, *fields.values()) if value):
            fault = UNDECODABLE
        else:
            block = Block(
                source,
                RECORD_TEXT,
                content or "",
                line,
                record_id,
                fields=fields,
                id_is_position=not self.id,
                columns=self.choice,
            )
            yield from plain.split_block(block, options)
            return
        yield Reject(source, line, fault, document_id(source, record_id))

    def reject(self, source: str, line: int, number: int, reason: str) -> Reject:
        """For a record that cannot be read at all. Its id is known only if ids are positions."""
        return Reject(source, line, reason, None if self.id else document_id(source, str(number)))


def as_id(value: Any) -> str | None:
    """A whole number is one id, whether it was saved as 7, 7.0 or "7.0"."""
    if isinstance(value, float) and math.isnan(value):
        return None
    text = _as_text(value)
    if text and "." in text and _FLOAT_ID.fullmatch(text) and Decimal(text) == int(Decimal(text)):
        return str(int(Decimal(text)))
    return text


def partition_fields(options: ReadOptions) -> dict[str, str | None]:
    """The kept columns of a file that has none but those of its folders."""
    partition = dict(options.partition)
    return {
        name: next((partition[key] for key in _matching(list(partition), name)), None)
        for name in (options.keep_columns if partition else ())
    }


def _matching(names: Sequence[str], *wanted: str) -> list[str]:
    """Letter case and spacing matter only between names that differ in nothing else."""

    def folded(name: str) -> str:
        return " ".join(name.lower().split())

    exact = [name for name in names if name in wanted]
    return exact or [name for name in names if folded(name) in map(folded, wanted)]


def _look_up(record: Any, name: str, default: Any = None) -> Any:
    """A field, or a nested one by its path. All fields of a null are null."""
    if not isinstance(record, Mapping):
        return None if record is None else default
    if name in record:
        return record[name]
    for key in record:
        if name.startswith(f"{key}."):
            return _look_up(record[key], name.removeprefix(f"{key}."), default)
    return default


def _as_text(value: Any) -> str | None:
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return None if value is None else str(value)


def read_lines(stream: TextIO) -> Iterator[tuple[int, str | None]]:
    """Numbered lines with their ends. One that is past the limit is skipped, and given as None."""
    for number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD_CHARS), ""), 1):
        rest = line
        while len(rest) == MAX_RECORD_CHARS and rest[-1] not in "\r\n":
            rest = stream.readline(MAX_RECORD_CHARS)
        yield number, line if rest is line else None
