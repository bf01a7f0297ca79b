"""Reading has two steps, so that Spark can put a shuffle between them.

A *scan* runs through a file once and cuts it into blocks: a small document, or a part of a large
one that ends where a sentence does. *Parsing* turns any blocks of one format into a batch.
"""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TextIO

import numpy as np

from clausefunc.arrays import Bytes, Ints, offsets_of
from clausefunc.errors import InputError
from clausefunc.models import Model
from clausefunc.reading.limits import MAX_RECORD_CHARS
from clausefunc.syntax.batch import Batch

BLOCK_CHARS = 200_000
UNDECODABLE = (
    "a byte here is not text in this encoding; name the right one, as in --encoding cp1252"
)
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None  # found from the name and the content, if not given
    encoding: str = "utf-8"
    text_column: str | None = None
    id_column: str | None = None
    keep_columns: tuple[str, ...] = ()
    sentence_per_line: bool = False
    keep_traces: bool = False  # as tokens; only the function paper's experiments want that
    splitter: Model | None = None  # finds sentence ends; the bundled one if None
    # Columns that the folders of the file being read give, as in year=2024/. Set for each file.
    partition: tuple[tuple[str, str | None], ...] = ()


class Syntax(NamedTuple):
    """Which parser reads a block's text, and what else it must know."""

    parser: str
    variant: tuple[str, ...] = ()  # for columns, what each holds

    def encode(self) -> str:
        """For Spark's shuffle. Stored fingerprints include this spelling."""
        return f"{self.parser}:{','.join(self.variant)}" if self.variant else self.parser

    @classmethod
    def decode(cls, encoded: str) -> "Syntax":
        parser, _, variant = encoded.partition(":")
        return cls(parser, tuple(variant.split(",")) if variant else ())


TEXT, RECORD_TEXT = Syntax("text"), Syntax("text", ("record",))
EXTRACTED_TEXT = Syntax("text", ("extracted",))  # what looks like markup in it is meant literally
TREES, TREES_IN_REPORT = Syntax("trees"), Syntax("trees", ("report",))


class ColumnChoice(NamedTuple):
    """The columns from which a file's records were read. A guessed one was named by no option."""

    text: str
    id: str | None
    text_is_guessed: bool
    id_is_guessed: bool

    def __str__(self) -> str:
        ids = f"ids from the column {self.id!r}" if self.id else "records numbered in order"
        return f"text from the column {self.text!r}, {ids}"


@dataclass(frozen=True)
class Block:
    source: str  # the file or table
    syntax: Syntax
    text: str
    line: int = 1
    record_id: str | None = None  # of a record or a section; None for a whole file
    piece: int = 0  # among the blocks of its document
    char_offset: int = 0  # of `text` in its document
    first_sentence: int = 1  # known only once the earlier pieces are parsed
    fields: Mapping[str, str | None] = field(default_factory=dict)
    member: str | None = None  # the file in a zip, or the sheet of a workbook; `escaped` already
    id_is_position: bool = False  # so the id names another record once an earlier one is removed
    columns: ColumnChoice | None = None  # for a record

    @property
    def doc_id(self) -> str:
        return document_id(self.source, self.record_id, self.member)

    @property
    def is_record(self) -> bool:
        return self.syntax == RECORD_TEXT


@dataclass(frozen=True)
class Reject:
    source: str
    line: int
    reason: str
    doc_id: str | None = None  # None where the damage hides which document it is in
    fatal: bool = False  # the rest of the file or member that `doc_id` names could not be read
    transient: bool = False  # another try may succeed, although the file is the same
    block: int | None = None  # its place among the blocks that were parsed together

    def __str__(self) -> str:
        return f"{self.source.removeprefix('file://')}:{self.line}: {self.reason}"


@dataclass(frozen=True)
class Parsed:
    """The sentences of some blocks, and where each came from."""

    blocks: Sequence[Block]
    batch: Batch
    block: Ints  # for each sentence
    place: Ints  # in its block, from 0; a rejected sentence leaves a gap
    places: Ints  # for each block, how many it has
    rejects: Sequence[Reject]

    @classmethod
    def of(
        cls, blocks: Sequence[Block], batch: Batch, block: Ints, kept: Ints, rejects: list[Reject]
    ) -> "Parsed":
        """`block` is for all sentences that were met, and `kept` says which are in the batch."""
        places = np.bincount(block, minlength=len(blocks))
        place = np.arange(len(block)) - offsets_of(places)[block]
        return cls(blocks, batch, block[kept], place[kept], places, rejects)

    @property
    def numbers(self) -> Ints:
        """Of the sentences in their documents, from 1."""
        return np.array([block.first_sentence for block in self.blocks])[self.block] + self.place


def document_id(source: str, record_id: str | None, member: str | None = None) -> str:
    """As in `file:///data/mail.zip#2024/may.csv#17`."""
    file_id = escaped(source) if member is None else f"{escaped(source)}#{member}"
    return file_id if record_id is None else f"{file_id}#{record_id}"


def escaped(name: str) -> str:
    """Without "#", so that no file's id can equal a record's."""
    return name.replace("%", "%25").replace("#", "%23")


def in_member(member: str | None, reason: str) -> str:
    return reason if member is None else f"in {member}: {reason}"


class Joined:
    """The texts of some blocks as one array of UTF-8, each followed by a blank line."""

    def __init__(self, blocks: Sequence[Block], prepare: Callable[[str], str] = str) -> None:
        encoded = [(prepare(block.text) + "\n\n").encode() for block in blocks]
        self.blocks = blocks
        self.offsets = offsets_of([len(text) for text in encoded])
        self.data: Bytes = np.frombuffer(bytearray().join(encoded), np.uint8)

    @cached_property
    def _newlines(self) -> Ints:
        return np.flatnonzero(self.data == ord("\n"))

    def block_at(self, positions: Ints) -> Ints:
        return np.searchsorted(self.offsets, positions, side="right") - 1

    def reject(self, position: int, reason: str) -> Reject:
        index = int(self.block_at(np.array(position)))
        before, upto = np.searchsorted(self._newlines, [self.offsets[index], position])
        block = self.blocks[index]
        has_own_lines = block.syntax not in (RECORD_TEXT, EXTRACTED_TEXT)
        line = block.line + (int(upto - before) if has_own_lines else 0)
        reason = in_member(block.member, reason)
        return Reject(block.source, line, reason, block.doc_id, block=index)


def text_encoding(options: ReadOptions) -> str:
    """The codec for --encoding. UTF-8 may start with a byte-order mark."""
    return "utf-8-sig" if codecs.lookup(options.encoding).name == "utf-8" else options.encoding


def with_newlines(text: str) -> str:
    """Every kind of line end as "\\n"."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def count_lines(text: str) -> int:
    return with_newlines(text).count("\n")


def find_undecodable(text: str) -> re.Match[str] | None:
    """Files are decoded with "surrogateescape", which marks each bad byte where it stands."""
    return None if text.isascii() else _SURROGATE.search(text)


def without_surrogates(text: str) -> str:
    """Half of an emoji, left where a program cut a text short, as one U+FFFD: offsets hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def read_stretches(stream: TextIO) -> Iterator[str]:
    """The text in stretches of equal length, up to its first byte that is not text."""
    line, ended_in_return = 1, False
    while stretch := stream.read(BLOCK_CHARS):
        line -= ended_in_return and stretch[0] == "\n"
        if bad := find_undecodable(stretch):
            raise InputError(UNDECODABLE, line + count_lines(stretch[: bad.start()]))
        line, ended_in_return = line + count_lines(stretch), stretch[-1] == "\r"
        yield stretch


def cut(stretches: Iterable[str], last_boundary: Callable[[str], int]) -> Iterator[tuple[str, int]]:
    """Regroup text into parts that end at boundaries, each with its first line's number.

    `last_boundary` gives the last position in a text where a sentence surely starts, or 0.
    """
    pending, line, wanted = "", 1, BLOCK_CHARS
    for stretch in stretches:
        pending += stretch
        if len(pending) < wanted:
            continue
        if boundary := last_boundary(pending):
            part, pending = pending[:boundary], pending[boundary:]
            yield part, line
            line += count_lines(part)
        elif len(pending) > MAX_RECORD_CHARS:
            raise InputError(f"no sentence ends within {MAX_RECORD_CHARS:,} characters", line)
        # Doubling keeps the search linear when boundaries are far apart.
        wanted = min(max(BLOCK_CHARS, 2 * len(pending)), MAX_RECORD_CHARS + 1)
    yield pending, line
