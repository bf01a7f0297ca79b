"""A night's tables in dictionaries, so that its decisions can be tested without Spark.

Files are really scanned and parsed. Only the tagging is left out.
"""

import copy
from collections import defaultdict
from dataclasses import replace
from itertools import count

from clausefunc.reading import formats
from clausefunc.reading.blocks import Reject
from clausefunc.storage import Storage
from clausefunc.warehouse import survey
from clausefunc.warehouse.documents import POSITION, Document, Findings, Met, Stored, id_from
from clausefunc.warehouse.inputs import SourceFile
from clausefunc.warehouse.night import Night, RunLabel
from clausefunc.warehouse.request import Reading, Request
from clausefunc.warehouse.state import ANALYSIS, Forgotten, State

READING = ("format", "encoding", "text_column", "id_column", "keep_columns", "sentence_per_line")


class Killed(BaseException):
    pass


class MemoryStore:
    slice_bytes = 40

    def __init__(self):
        self.state, self.version = State(), "1"
        self.entries, self.note, self.rejects = [], None, []
        self.rows, self.documents, self.text_digests = {}, {}, {}
        self.commits_left, self._runs = None, count()

    def night(self, *paths, kill_after=None, **options):
        reading = Reading(**{name: options.pop(name) for name in READING if name in options})
        request = Request([str(path) for path in paths], options=reading, **options)
        is_anew = request.retag or not self.state.generation
        state = replace(self.state, generation=self.state.generation + is_anew)
        self.commits_left, self._generation = kill_after, state.generation
        label = RunLabel(f"{next(self._runs):06}", self.version)
        night = Night(request, self, state, Storage(), label)
        try:
            counts = night.run()
        except Killed:
            return None
        night.check_rejects()
        return counts

    def forget(self, doc_id):
        stored = self.documents.pop(doc_id)
        del self.rows[doc_id]
        digests = stored.digest, self.text_digests[doc_id]
        forgotten = Forgotten(doc_id, stored.source, stored.id_from, *digests)
        self.state = replace(self.state, forgotten=(*self.state.forgotten, forgotten))

    def contents(self):
        """By doc_id: the text, and the kept column "tag"."""
        return {key: row for key, row in self.rows.items() if row[0]}

    def everything(self):
        return copy.deepcopy((self.state, self.entries, self.note, self.rows, self.documents))

    def before_commit(self):
        if self.commits_left == 0:
            raise Killed
        self.commits_left = self.commits_left and self.commits_left - 1

    def ledger(self):
        return list({entry.source: entry for entry in (*self.entries, *(self.note or ()))}.values())

    def compare(self, sources, vanished, options):
        return MemoryComparison(self, sources, vanished, options, self._generation)

    def begin(self, state, entries):
        self.before_commit()
        self.entries, self.note = self.ledger(), entries
        self.before_commit()
        self.state = state

    def finish(self, entries):
        self.before_commit()
        self.entries = entries
        self.before_commit()
        self.note = None


class MemoryComparison:
    def __init__(self, store, sources, vanished, options, generation):
        self.store, self.options, self.generation = store, options, generation
        self.blocks, self.refusals, self.documents = defaultdict(list), [], []
        self.findings = defaultdict(Findings)
        names = {entry.source: entry.source for entry in vanished}
        for source in sources:
            names |= {entry.source: source.name for entry in (source.entry, *source.replaces)}
            for file in SourceFile.all_of(source.input, source.name):
                for item in file.scan(options, Storage()):
                    is_reject = isinstance(item, Reject)
                    (self.refusals if is_reject else self.blocks[item.doc_id]).append(item)
        stored = {key: each for key, each in store.documents.items() if each.source in names}
        for doc_id in sorted(self.blocks.keys() | stored.keys()):
            blocks, before = self.blocks.get(doc_id), stored.get(doc_id)
            source = blocks[0].source if blocks else names[before.source]
            refusals = sum(reject.doc_id == doc_id for reject in self.refusals)
            self._add(Document(doc_id, source, refusals, blocks and self._met(blocks), before))
        for reject in self.refusals:
            found = self.findings[reject.source]
            found.refusals += 1
            found.hides_ids |= reject.doc_id is None
            found.is_transient |= reject.transient
            found.cut_short = [*found.cut_short, *[reject.doc_id] * reject.fatal]

    def _met(self, blocks):
        first, text = blocks[0], "".join(block.text for block in blocks)
        digests = hash((text, *first.fields.items(), self.options.sentence_per_line)), hash(text)
        copies = sum(block.piece == 0 for block in blocks)
        identity = first.record_id, id_from(first), first.is_record, False
        return Met(*identity, *digests, len(text), copies)

    def _add(self, document):
        """Unlike Spark, this sets no document aside as simply unchanged."""
        self.documents.append(document)
        found, met, stored = self.findings[document.source], document.met, document.stored
        found.differing += 1
        found.stored += bool(stored)
        found.only_stored += not met
        if met:
            found.met += 1
            found.displaced += (
                bool(stored) and met.id_from == POSITION and met.digest != stored.digest
            )
            found.ids_from = {*found.ids_from, met.id_from}
            if columns := self.blocks[document.doc_id][0].columns:
                found.text_columns = {*found.text_columns, columns.text}
                found.is_text_guessed |= columns.text_is_guessed

    def differences(self):
        yield self.documents

    def survey(self, documents):
        blocks = [block for each in documents for block in self.blocks[each.doc_id]]
        pieces = [survey.summarise(formats.parse([block], self.options)) for block in blocks]
        return survey.by_document(tuple(piece.to_pylist()[0].values()) for piece in pieces)

    def commit(self, work):
        store = self.store
        store.before_commit()
        for doc_id in work.outdated:
            del store.rows[doc_id], store.documents[doc_id]
        for document, surveyed in work.changed:
            doc_id, met, blocks = document.doc_id, document.met, self.blocks[document.doc_id]
            assert doc_id not in store.rows
            store.rows[doc_id] = (
                "".join(block.text for block in blocks),
                blocks[0].fields.get("tag"),
            )
            identity = document.source, met.record_id, met.id_from
            versions = met.digest, self.generation, ANALYSIS
            store.documents[doc_id] = Stored(*identity, *versions, len(surveyed.faults))
            store.text_digests[doc_id] = met.text_digest

    def first_refusals(self, count):
        return self.refusals[:count]

    def replace_rejects(self, sources, others):
        self.store.before_commit()
        staying = [reject for reject in self.store.rejects if reject.source not in sources]
        self.store.rejects = [*staying, *self.refusals, *others]
