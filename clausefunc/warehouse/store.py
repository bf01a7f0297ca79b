"""What a night asks of whatever holds the tables. That is Spark, or memory in a test."""

import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from clausefunc.reading.blocks import ReadOptions, Reject
from clausefunc.warehouse.documents import Document, Findings
from clausefunc.warehouse.identity import Source
from clausefunc.warehouse.ledger import Entry
from clausefunc.warehouse.state import State
from clausefunc.warehouse.survey import Survey

_OUTDATED_AT_MOST = 50_000  # in a slice, since a commit's condition spells out their hashes


def hash_of(doc_id: str) -> str:
    """Spark's md5. Work goes in this order, so that a commit meets few of the stored files."""
    return hashlib.md5(doc_id.encode(), usedforsecurity=False).hexdigest()


class Slice(NamedTuple):
    """The work of one commit."""

    changed: Sequence[tuple[Document, Survey]]
    removed: Sequence[str]

    @property
    def outdated(self) -> list[str]:
        """The ids whose stored rows go."""
        return [*self.removed, *(each.doc_id for each, _ in self.changed if each.stored)]

    def cut(self, text_bytes: int) -> Iterator["Slice"]:
        """Into slices of whole documents. Removals come first, so that no text is there twice."""
        changed: list[tuple[Document, Survey]] = []
        removed, size, outdated = self.removed, 0, 0
        while len(removed) > _OUTDATED_AT_MOST:
            yield Slice([], removed[:_OUTDATED_AT_MOST])
            removed = removed[_OUTDATED_AT_MOST:]
        for document, survey in sorted(self.changed, key=lambda pair: hash_of(pair[0].doc_id)):
            if size >= text_bytes or outdated == _OUTDATED_AT_MOST:
                yield Slice(changed, removed)
                changed, removed, size, outdated = [], [], 0, 0
            changed.append((document, survey))
            size += document.met.bytes if document.met else 0
            outdated += document.stored is not None
        if changed or removed:
            yield Slice(changed, removed)


class Comparison(Protocol):
    """Sources that were scanned, beside their stored documents."""

    @property
    def findings(self) -> Mapping[str, Findings]:
        """By source."""

    def differences(self) -> Iterator[list[Document]]:
        """The documents that are not simply unchanged, in rounds that fit in memory."""

    def survey(self, documents: Sequence[Document]) -> Mapping[str, Survey]: ...

    def commit(self, work: Slice) -> None:
        """Changes `sentences` in one commit, and then `documents` in another."""

    def first_refusals(self, count: int) -> list[Reject]:
        """Of the scan."""

    def replace_rejects(self, sources: Collection[str], others: Sequence[Reject]) -> None:
        """The scan's rejects and the `others` take the place of all that the sources had."""


class Store(Protocol):
    slice_bytes: int  # of text: a few minutes' work

    def ledger(self) -> list[Entry]:
        """With the entries that an unfinished night began with."""

    def compare(
        self, sources: Sequence[Source], vanished: Sequence[Entry], options: ReadOptions
    ) -> Comparison: ...

    def begin(self, state: State, entries: Sequence[Entry]) -> None:
        """The first change. From here until `finish`, a kill leaves these entries unfinished."""

    def finish(self, entries: Sequence[Entry]) -> None:
        """Saves the whole ledger."""
