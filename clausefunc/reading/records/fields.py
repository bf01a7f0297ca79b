"""What JSON Lines, CSV, Parquet and tables share: a text column, an id, and fields to keep."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TextIO

from clausefunc.errors import InputError
from clausefunc.reading.blocks import (
    UNDECODABLE,
    Block,
    ReadOptions,
    Reject,
    document_id,
    find_undecodable,
)
from clausefunc.reading.limits import MAX_RECORD_CHARS
from clausefunc.reading.text import plain

_TEXT_NAMES = ("body", "content", "contents", "sentence", "article", "message", "comment", "review")
_ID_NAMES = ("id", "doc_id", "docid", "document_id", "_id")
TOO_LONG = f"this record has more than {MAX_RECORD_CHARS:,} characters"


@dataclass(frozen=True)
class Columns:
    text: str
    id: str | None
    kept: Mapping[str, str]  # from the user's spelling to the file's

    @classmethod
    def choose(
        cls, names: Sequence[str], options: ReadOptions, strings: Sequence[str] = ()
    ) -> "Columns":
        """Letter case does not matter. `strings` are the columns known to hold strings."""

        def matching(*wanted: str) -> list[str]:
            exact = [name for name in names if name in wanted]
            folded = {name.lower() for name in wanted}
            return exact or [name for name in names if name.strip().lower() in folded]

        def named(wanted: str, option: str) -> str:
            if len(found := matching(wanted)) != 1:
                raise InputError(f"{option} {wanted} must name one of these columns: {listed}")
            return found[0]

        listed = ", ".join(name[:40] for name in names[:50])
        if options.id_column:
            id_column: str | None = named(options.id_column, "--id-column")
        else:
            id_column = next((found[0] for name in _ID_NAMES if (found := matching(name))), None)
        if options.text_column:
            texts = [named(options.text_column, "--text-column")]
        else:
            texts = matching("text") or matching(*_TEXT_NAMES)
            texts = texts or [name for name in strings if name != id_column]
        if len(texts) != 1:
            raise InputError(f"say which column holds the text with --text-column: {listed}")
        kept = {name: named(name, "--keep-columns") for name in options.keep_columns}
        return cls(texts[0], id_column, kept)

    @property
    def needed(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.text, self.id, *self.kept.values()])))

    def blocks(
        self, record: Mapping[str, Any], source: str, line: int, number: int, options: ReadOptions
    ) -> Iterator[Block | Reject]:
        """A null text is an empty document. Without an id column, the id is the record's number."""
        record_id = _as_text(record.get(self.id)) if self.id else str(number)
        content = record.get(self.text, ...)
        fields = {name: _as_text(record.get(column)) for name, column in self.kept.items()}
        if not record_id or find_undecodable(record_id):
            yield Reject(
                source, line, UNDECODABLE if record_id else f"this record has no {self.id}"
            )
            return
        if not isinstance(content, str | None):
            fault = f"this record has no string in {self.text}"
        elif len(content or "") > MAX_RECORD_CHARS:
            fault = TOO_LONG
        elif any(find_undecodable(value) for value in (content, *fields.values()) if value):
            fault = UNDECODABLE
        else:
            yield from plain.record_blocks(source, line, record_id, content or "", fields, options)
            return
        yield Reject(source, line, fault, document_id(source, record_id))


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
