"""What becomes of a document, given what tonight's input and the warehouse hold of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from clausefunc.reading.blocks import Block, document_id
from clausefunc.reading.records.fields import as_id
from clausefunc.warehouse.identity import Source
from clausefunc.warehouse.request import Reading
from clausefunc.warehouse.state import ANALYSIS, Forgotten

# Where a document's id comes from. For a record with an id of its own, it is "column NAME".
FILE, MEMBER, SECTION, POSITION, COLUMN = "file", "member", "section", "position", "column "


def id_from(block: Block) -> str:
    if block.id_is_position:
        return POSITION
    if block.columns and block.columns.id:
        return COLUMN + block.columns.id.lower()
    if block.record_id is not None:
        return SECTION
    return FILE if block.member is None else MEMBER


class Status(Enum):
    UNCHANGED = auto()
    CHANGED = auto()  # or new
    UNREADABLE = auto()  # any rows that it has stay
    FORGOTTEN = auto()
    VANISHED = auto()  # its rows stay until a run with --prune
    SPARED = auto()  # --prune would remove it, but an unreadable record may be this one
    REMOVED = auto()


class Met(NamedTuple):
    """A document in tonight's input."""

    record_id: str | None
    id_from: str
    is_record: bool
    has_trees: bool
    digest: int  # of all that shapes its rows
    text_digest: int
    bytes: int
    copies: int  # how many records have its id


class Stored(NamedTuple):
    """A document in the warehouse."""

    source: str
    record_id: str | None
    id_from: str | None  # None where format 1 did not say
    digest: int | None  # None if a kill came between its rows and its record
    generation: int
    analysis: int
    rejects: int


class Document(NamedTuple):
    doc_id: str
    source: str  # tonight's name for it
    refusals: int  # the scan's rejects that name it
    met: Met | None
    stored: Stored | None


@dataclass
class Findings:
    """What the scan of a source has shown."""

    met: int = 0  # documents
    stored: int = 0
    differing: int = 0  # documents that are not simply unchanged
    only_stored: int = 0
    displaced: int = 0  # numbered records whose place another text has taken
    refusals: int = 0
    hides_ids: bool = False  # some record could not be read far enough to know which it is
    is_transient: bool = False  # another try may read more
    cut_short: Sequence[str] = ()  # the ids of the files or members that ended in damage
    ids_from: Sequence[str] = ()
    text_columns: Sequence[str] = ()
    is_text_guessed: bool = False

    @property
    def is_all_refused(self) -> bool:
        return self.refusals > 0 and not self.met


@dataclass
class Judge:
    """Decides for the documents of one source."""

    source: Source
    findings: Findings
    generation: int
    pruning: bool
    forgotten: Sequence[Forgotten] = ()
    _forgotten_ids: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self._cut_short = tuple(f"{doc_id}#" for doc_id in self.findings.cut_short)
        self._forgotten_ids = {
            each.doc_id
            for each in self.forgotten
            if each.id_from != POSITION or each.digest is None
        }
        self._forgotten_texts = {
            digest: each.id_from
            for each in self.forgotten
            for digest in (each.digest, each.text_digest)
        }

    def status(self, document: Document) -> Status:
        if document.met:
            return self._of_met(document, document.met)
        assert document.stored
        return self._of_missing(document, document.stored)

    def copies(self, document: Document) -> int:
        """In a file, the first record with an id counts. A table's rows have no first."""
        is_unordered = self.source.input.has_parts or self.source.input.is_table
        return document.met.copies + document.refusals if document.met and is_unordered else 1

    def _of_met(self, document: Document, met: Met) -> Status:
        stored = document.stored
        if self._is_forgotten(document.doc_id, met):
            return Status.REMOVED if stored else Status.FORGOTTEN
        if self._is_cut_short(document.doc_id) and not met.is_record:
            return Status.UNREADABLE
        # Numbered records are replaced all together or not at all.
        is_held = met.id_from == POSITION and self.findings.stored > 0
        if (is_held and self._may_be_lost(document.doc_id)) or self.copies(document) > 1:
            return Status.UNREADABLE
        is_current = (
            stored is not None
            and (stored.digest, stored.generation) == (met.digest, self.generation)
            and stored.id_from in (met.id_from, None)
            and not (stored.rejects and stored.analysis < ANALYSIS)
        )
        return Status.UNCHANGED if is_current else Status.CHANGED

    def _of_missing(self, document: Document, stored: Stored) -> Status:
        findings = self.findings
        if findings.is_all_refused:
            return Status.UNREADABLE
        if stored.source != self.source.name:
            is_held = stored.id_from == POSITION and self._may_be_lost(
                document_id(self.source.name, None)
            )
            return Status.UNREADABLE if is_held else Status.REMOVED
        if self._may_be_lost(document.doc_id):
            return Status.UNREADABLE
        if self._has_another_id_now(document.doc_id, stored):
            return Status.REMOVED
        if self._goes_with_its_file(stored):
            is_in_place = (document.refusals or findings.hides_ids) and not findings.displaced
            return Status.UNREADABLE if is_in_place else Status.REMOVED
        if document.refusals:
            return Status.UNREADABLE
        if not self.pruning:
            return Status.VANISHED
        return Status.SPARED if findings.hides_ids else Status.REMOVED

    def _is_forgotten(self, doc_id: str, met: Met) -> bool:
        """Where ids say nothing, or no longer the same, a forgotten record is known by its text."""
        return doc_id in self._forgotten_ids or any(
            met.id_from == POSITION or self._forgotten_texts[digest] != met.id_from
            for digest in (met.digest, met.text_digest)
            if digest in self._forgotten_texts
        )

    def _is_cut_short(self, doc_id: str) -> bool:
        return f"{doc_id}#".startswith(self._cut_short)

    def _may_be_lost(self, doc_id: str) -> bool:
        """Whether it could lie beyond some damage. Any part of a folder may hold any record."""
        return self._is_cut_short(doc_id) or bool(self._cut_short and self.source.input.has_parts)

    def _goes_with_its_file(self, stored: Stored) -> bool:
        if stored.id_from is not None:
            return stored.id_from in (FILE, SECTION, POSITION)
        tonight = self.findings.ids_from
        has_own_ids = not tonight or any(kind.startswith((COLUMN, MEMBER)) for kind in tonight)
        return stored.digest is None or not has_own_ids

    def _has_another_id_now(self, doc_id: str, stored: Stored) -> bool:
        """Whether the source's records take their ids in another way than this one did."""
        if as_id(stored.record_id) != stored.record_id:  # format 1 stored 7.0 as it was
            return True
        tonight = [kind for kind in self.findings.ids_from if kind.startswith((COLUMN, POSITION))]
        is_retagged = stored.generation != self.generation
        if stored.id_from is None:  # format 1 guessed the column, or found none
            is_named_now = Reading.from_json(self.source.entry.reading).id_column
            return bool(tonight and is_retagged and is_named_now)
        # The members of an archive may each have their own way.
        is_in_member = doc_id != document_id(stored.source, stored.record_id)
        if is_in_member and not is_retagged:
            return False
        return bool(tonight) and stored.id_from.startswith(COLUMN) and stored.id_from not in tonight
