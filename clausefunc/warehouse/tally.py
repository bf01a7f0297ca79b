"""A night's counts, and what it tells the user about them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from logging import getLogger

from clausefunc.errors import ClausefuncError
from clausefunc.reading.blocks import Reject
from clausefunc.warehouse.documents import Document, Findings, Status
from clausefunc.warehouse.ledger import Entry
from clausefunc.warehouse.survey import Survey

_log = getLogger(__name__)
REJECTS_LISTED = 20
_TOO_MANY = "{share:.0%} of {of} was rejected, and the limit is {limit:.0%} (--max-rejects)"
SUMMARY = (
    "{documents:,} documents ({sentences:,} sentences, {tokens:,} tokens); "
    "{unchanged:,} unchanged, {removed:,} removed, {rejects:,} rejects"
)


@dataclass
class Tally:
    """Of one source."""

    findings: Findings
    statuses: Counter[Status] = field(default_factory=Counter)  # of the documents that differ
    sentences: int = 0
    tokens: int = 0
    rejects: list[Reject] = field(default_factory=list)  # other than the scan's refusals
    rejected_documents: float = 0.0  # by those rejects; a partly bad one counts by its share
    accepted: float = 0.0  # the new or changed documents, less their bad sentences
    held_back: int = 0  # documents that count as one with the refusal of their file
    gained: int = 0  # stored documents, less those that were removed

    def add_status(self, document: Document, status: Status) -> None:
        self.statuses[status] += 1
        self.gained += (status is Status.CHANGED and not document.stored) - (
            status is Status.REMOVED
        )

    def add_unread(self, document: Document, copies: int) -> None:
        """A document that was met, and is not to be parsed."""
        if copies > 1 and document.met:
            reason = f"{copies} rows have the id {document.met.record_id!r}"
            self.rejects.append(Reject(document.source, 0, reason, document.doc_id))
            self.rejected_documents += 1
        else:
            self.held_back += 1

    def add_surveyed(self, document: Document, survey: Survey, *, is_changed: bool) -> None:
        self.rejects += [
            Reject(document.source, *fault, document.doc_id) for fault in survey.faults
        ]
        self.rejected_documents += survey.rejected_share
        if is_changed:
            self.accepted += 1 - survey.rejected_share
            self.sentences += survey.sentences
            self.tokens += survey.tokens

    @property
    def stored(self) -> int:
        return self.findings.stored + self.gained

    @property
    def documents(self) -> int:
        return self.findings.met - self.held_back + self.findings.refusals

    @property
    def rejected(self) -> float:
        return self.rejected_documents + self.findings.refusals

    @property
    def unchanged(self) -> int:
        findings = self.findings
        simply = findings.met - (findings.differing - findings.only_stored)
        return simply + self.statuses[Status.UNCHANGED]

    def newly_rejected(self, before: Entry, size: int) -> float:
        """A fault that a source has long had must not fail each night that opens it."""
        is_all_new = not self.unchanged and size != before.bytes
        return self.rejected if is_all_new else max(self.rejected - before.rejected, 0)


def check_share(share: float, limit: float) -> None:
    if share >= 1 or share > limit:
        raise ClausefuncError(_TOO_MANY.format(share=share, of="the input", limit=limit))


def check_new_share(share: float, limit: float) -> None:
    if share > limit:
        raise ClausefuncError(_TOO_MANY.format(share=share, of="the new input", limit=limit))


def report_rejects(first: Sequence[Reject], total: int) -> None:
    for reject in sorted(first, key=lambda each: (each.source, each.line))[:REJECTS_LISTED]:
        _log.warning("%s", reject)
    if total > REJECTS_LISTED:
        _log.warning("... and %d more rejects", total - REJECTS_LISTED)


def report_guesses(findings: Mapping[str, Findings]) -> None:
    by_column = defaultdict(list)
    for source, found in findings.items():
        for column in found.text_columns if found.is_text_guessed else ():
            by_column[column].append(source)
    for column, sources in by_column.items():
        _log.info(
            "%s: took the text from the column %r; --text-column names another",
            _some_of(sources),
            column,
        )


def report_spared(tallies: Mapping[str, Tally], *, pruning: bool) -> None:
    for source, tally in tallies.items():
        is_damaged = pruning and tally.findings.cut_short and tally.statuses[Status.UNREADABLE]
        if tally.statuses[Status.SPARED] or (is_damaged and tally.findings.only_stored):
            _log.warning(
                "%s: --prune kept the documents that seem to have vanished, since they may be "
                "among its unreadable records; mend those, and prune again",
                _some_of([source]),
            )


def _some_of(sources: Sequence[str]) -> str:
    first = min(sources).removeprefix("file://")
    return first if len(sources) == 1 else f"{first} and {len(sources) - 1:,} more"
