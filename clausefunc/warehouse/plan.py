"""Which sources a night reads, and which it removes. Nothing is opened or changed for that."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from clausefunc.keys import key_of
from clausefunc.reading.blocks import document_id
from clausefunc.storage import Storage
from clausefunc.warehouse.identity import Source, find_vanished, follow_moves, identify
from clausefunc.warehouse.inputs import find_inputs
from clausefunc.warehouse.ledger import Entry
from clausefunc.warehouse.request import Reading, Request
from clausefunc.warehouse.state import Forgotten, State


@dataclass(frozen=True)
class Plan:
    ledger: dict[str, Entry]  # by source, as it stands once the night has begun
    state: State
    finished: Sequence[Source]  # their files are as they were
    to_read: Sequence[Source]
    vanished: Sequence[Entry]  # to be pruned

    def by_reading(self) -> dict[Reading, list[Source]]:
        groups = defaultdict(list)
        for source in self.to_read:
            groups[Reading.from_json(source.entry.reading)].append(source)
        return groups


def make_plan(
    request: Request, ledger: Sequence[Entry], state: State, version: str, storage: Storage
) -> Plan:
    inputs = find_inputs(request.paths, request.tables, {entry.place for entry in ledger}, storage)
    ledger = follow_moves(ledger, inputs, request, storage)
    sources = identify(ledger, inputs, request)
    vanished = find_vanished(ledger, sources, storage) if request.prune else []

    def is_finished(source: Source) -> bool:
        entry = source.entry
        return (
            bool(source.input.files)
            and not source.replaces
            and entry.stamp == stamp_of(source, state.generation)
            and (entry.pruned or not request.prune)
            and (entry.version == version or not entry.rejected)  # this release may read it
        )

    entries = {entry.source: entry for entry in ledger}
    finished, to_read = [], []
    for source in sources:
        if is_finished(source):
            finished.append(source)
            entries[source.name] = source.entry
            continue
        to_read.append(source)
        entries[source.name] = source.entry._replace(stamp=None)
        for old in source.replaces:
            entries[old.source] = old._replace(stamp=None, is_replaced=True)
    entries.update({entry.source: entry._replace(stamp=None) for entry in vanished})
    state = replace(state, forgotten=_renamed(state.forgotten, to_read))
    return Plan(entries, state, finished, to_read, vanished)


def stamp_of(source: Source, generation: int) -> str:
    files = [(file.location, file.stamp) for file in source.input.files]
    return key_of(files, source.entry.reading, generation)


def _renamed(forgotten: Sequence[Forgotten], sources: Sequence[Source]) -> tuple[Forgotten, ...]:
    """A forgotten document stays out when its source gets another name."""
    names = {old.source: source.name for source in sources for old in source.replaces}

    def rename(each: Forgotten) -> Forgotten:
        name = names.get(each.source, each.source)
        within = each.doc_id.removeprefix(document_id(each.source, None))
        return replace(each, source=name, doc_id=document_id(name, None) + within)

    return tuple(map(rename, forgotten))
