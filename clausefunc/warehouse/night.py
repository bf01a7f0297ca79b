"""A night: tag what is new or changed, and leave the rest alone.

    plan  ->  scan and compare  ->  begin  ->  a commit for each slice  ->  finish

Every refusal comes before `begin`. A Delta commit covers one table, so `begin` notes which sources
are at stake. After a kill, the next night reads those again, and checks `documents` against
`sentences`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from logging import getLogger
from typing import NamedTuple

from clausefunc.errors import ClausefuncError
from clausefunc.storage import Storage
from clausefunc.warehouse import tally
from clausefunc.warehouse.documents import COLUMN, Document, Findings, Judge, Status
from clausefunc.warehouse.identity import Source
from clausefunc.warehouse.ledger import Entry
from clausefunc.warehouse.plan import make_plan, stamp_of
from clausefunc.warehouse.request import Reading, Request
from clausefunc.warehouse.state import State
from clausefunc.warehouse.store import Comparison, Slice, Store
from clausefunc.warehouse.tally import Tally

_log = getLogger(__name__)


class RunLabel(NamedTuple):
    run_id: str
    version: str  # of this release


class _Group(NamedTuple):
    """Sources that are read with the same options. A night seldom has more than one group."""

    comparison: Comparison
    sources: Sequence[Source]
    vanished: Sequence[Entry]


class Night:
    def __init__(
        self, request: Request, store: Store, state: State, storage: Storage, label: RunLabel
    ) -> None:
        """`state` has tonight's generation."""
        self._request, self._store, self._label = request, store, label
        self._before = {entry.source: entry for entry in store.ledger()}
        self._plan = make_plan(request, [*self._before.values()], state, label.version, storage)
        self._tallies: dict[str, Tally] = {}

    def run(self) -> dict[str, int]:
        """Returns the counts that `runs` records."""
        plan, is_dry = self._plan, self._request.dry_run
        groups = list(self._compare())
        if not self._all_documents():
            raise ClausefuncError("the input holds no document, so nothing was changed")
        tally.report_guesses({name: each.findings for name, each in self._tallies.items()})
        at_stake = [
            entry
            for name, entry in plan.ledger.items()
            if name in self._tallies or entry != self._before.get(name)
        ]
        if not is_dry:
            self._store.begin(plan.state, at_stake)
        for group in groups:
            self._update_documents(group)
            self._update_rejects(group)
        tally.report_spared(self._tallies, pruning=self._request.prune)
        if at_stake and not is_dry:
            self._store.finish(self._final_ledger())
        counts = self._counts()
        _log.info("%s %s", "would tag" if is_dry else "tagged", tally.SUMMARY.format(**counts))
        return counts

    def check_rejects(self) -> None:
        """Of all input, and then of what is new tonight, which old documents would hide."""
        plan, limit = self._plan, self._request.max_rejects
        read = [(source, self._tallies[source.name]) for source in plan.to_read]
        rejected = sum(each.rejected for _, each in read)
        rejected += sum(source.entry.rejected for source in plan.finished)
        tally.check_share(rejected / self._all_documents(), limit)
        if new := sum(
            each.newly_rejected(source.entry, source.input.size) for source, each in read
        ):
            tally.check_new_share(new / (new + sum(each.accepted for _, each in read)), limit)

    def _all_documents(self) -> int:
        finished = sum(source.entry.documents for source in self._plan.finished)
        return finished + sum(each.documents for each in self._tallies.values())

    def _compare(self) -> Iterator[_Group]:
        vanished = self._plan.vanished
        groups = self._plan.by_reading() or ({Reading(): []} if vanished else {})
        for reading, sources in groups.items():
            comparison = self._store.compare(sources, vanished, reading.options)
            for name in (*(source.name for source in sources), *(e.source for e in vanished)):
                self._tallies[name] = Tally(comparison.findings.get(name) or Findings())
            yield _Group(comparison, sources, vanished)
            vanished = ()

    def _update_documents(self, group: _Group) -> None:
        state, forgotten = self._plan.state, defaultdict(list)
        for each in state.forgotten:
            forgotten[each.source].append(each)
        judges = {
            source.name: Judge(
                source,
                self._tallies[source.name].findings,
                state.generation,
                self._request.prune,
                forgotten[source.name],
            )
            for source in group.sources
        }
        slice_bytes = self._request.slice_bytes or self._store.slice_bytes
        for documents in group.comparison.differences():
            work = self._find_work(documents, judges, group.comparison)
            for part in () if self._request.dry_run else work.cut(slice_bytes):
                group.comparison.commit(part)

    def _find_work(
        self, documents: Sequence[Document], judges: dict[str, Judge], comparison: Comparison
    ) -> Slice:
        judged = [
            (each, judges[each.source].status(each) if each.source in judges else Status.REMOVED)
            for each in documents
        ]
        # One with rejects is parsed even if unchanged, so that its source's list of them is whole.
        surveys = comparison.survey(
            [
                each
                for each, status in judged
                if status is Status.CHANGED
                or (status is Status.UNCHANGED and each.stored and each.stored.rejects)
            ]
        )
        changed, removed = [], []
        for document, status in judged:
            counts, survey = self._tallies[document.source], surveys.get(document.doc_id)
            if status is Status.UNREADABLE and document.met:
                counts.add_unread(document, judges[document.source].copies(document))
            elif survey is not None:
                status = Status.UNREADABLE if survey.is_unreadable else status
                counts.add_surveyed(document, survey, is_changed=status is Status.CHANGED)
                if status is Status.CHANGED:
                    changed.append((document, survey))
            elif status is Status.REMOVED:
                removed.append(document.doc_id)
            counts.add_status(document, status)
        return Slice(changed, removed)

    def _update_rejects(self, group: _Group) -> None:
        """The table lists what is wrong now: a source that was read again loses its old rows."""
        tallies = [self._tallies[source.name] for source in group.sources]
        others = [reject for each in tallies for reject in each.rejects]
        refusals = sum(each.findings.refusals for each in tallies)
        first = group.comparison.first_refusals(tally.REJECTS_LISTED) if refusals else []
        tally.report_rejects([*first, *others], refusals + len(others))
        touched = [entry for each in group.sources for entry in (each.entry, *each.replaces)]
        listed = [
            entry.source
            for entry in (*touched, *group.vanished)
            if entry.source in self._before and (entry.rejected or entry.stamp is None)
        ]
        if (listed or refusals or others) and not self._request.dry_run:
            group.comparison.replace_rejects(listed, others)

    def _final_ledger(self) -> list[Entry]:
        ledger = dict(self._plan.ledger)
        for entry in self._plan.vanished:
            del ledger[entry.source]
        for source in self._plan.to_read:
            counts = self._tallies[source.name]
            findings = counts.findings
            for old in () if findings.is_all_refused or findings.cut_short else source.replaces:
                ledger.pop(old.source, None)
            id_columns = [kind.removeprefix(COLUMN) for kind in findings.ids_from if COLUMN in kind]
            stamp = stamp_of(source, self._plan.state.generation)
            ledger[source.name] = source.entry._replace(
                **self._label._asdict(),
                stamp=None if findings.is_transient else stamp,
                pruned=not (counts.statuses[Status.VANISHED] or counts.statuses[Status.SPARED]),
                bytes=source.input.size,
                documents=counts.documents,
                rejected=counts.rejected,
                stored=counts.stored,
                text_column=", ".join(sorted(findings.text_columns)) or source.entry.text_column,
                id_column=", ".join(sorted(id_columns)) if findings.met else source.entry.id_column,
            )
        return list(ledger.values())

    def _counts(self) -> dict[str, int]:
        tallies, finished = self._tallies.values(), self._plan.finished
        skipped = sum(round(source.entry.documents - source.entry.rejected) for source in finished)
        return {
            "documents": sum(each.statuses[Status.CHANGED] for each in tallies),
            "unchanged": skipped + sum(each.unchanged for each in tallies),
            "removed": sum(each.statuses[Status.REMOVED] for each in tallies),
            "sentences": sum(each.sentences for each in tallies),
            "tokens": sum(each.tokens for each in tallies),
            "rejects": sum(each.findings.refusals + len(each.rejects) for each in tallies),
        }
