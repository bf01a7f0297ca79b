"""Which stored source each input is, what it is called, and by which options it is read.

A source is known by its place. What was recorded for it holds wherever an option is left out, and
a new file takes after those that the same PATH led to before.
"""

import codecs
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from clausefunc.errors import UsageError
from clausefunc.reading.paths import is_partition, parent_of, source_of
from clausefunc.storage import Storage, normalise
from clausefunc.warehouse.inputs import CATALOG_TABLE, Input, folders_that_could_hold
from clausefunc.warehouse.ledger import Entry
from clausefunc.warehouse.request import Reading, Request, as_option


class Source(NamedTuple):
    input: Input
    entry: Entry  # with tonight's name and options, and the counts of its last reading
    replaces: Sequence[Entry]  # the same input under other names

    @property
    def name(self) -> str:
        return self.entry.source


def follow_moves(
    ledger: Sequence[Entry], inputs: Sequence[Input], request: Request, storage: Storage
) -> list[Entry]:
    """The ledger, with the sources of a --source name in the folder that it stands for tonight."""
    listings = {found.listing.folder: found.listing for found in inputs}
    named = [entry for entry in ledger if request.source and entry.name == request.source]
    bound = {entry.root for entry in named if entry.path}
    new = [listing for folder, listing in listings.items() if folder not in bound]
    left = [entry for entry in named if entry.root not in listings and (new or not entry.path)]
    if not (request.moved or request.retag):
        for entry in left:
            if entry.path and entry.stored and _exists(entry.place, storage):
                raise UsageError(
                    f"--source {entry.name} stands for {entry.root}, which is still there. Choose "
                    f"another name for {new[0].folder}, or add --moved if it is the same corpus"
                )
    target = (new or list(listings.values()))[0]
    moved = {
        entry.source: entry._replace(
            place=target.folder + entry.source.removeprefix(request.source or ""),
            root=target.folder,
            path=target.path,
        )
        for entry in left
    }
    return [moved.get(entry.source, entry) for entry in ledger]


def _exists(place: str, storage: Storage) -> bool:
    return place.startswith(CATALOG_TABLE) or storage.exists(place)


def identify(ledger: Sequence[Entry], inputs: Sequence[Input], request: Request) -> list[Source]:
    """Refuses, unless retagging, whatever would give a stored source's rows another shape."""
    index = _Index(ledger, inputs)
    sources = [_identify(found, index, request) for found in inputs]
    places: dict[str, str] = {}
    for source in sources:
        if (other := places.setdefault(source.name, source.input.place)) != source.input.place:
            raise UsageError(
                f"{other} and {source.input.place} would both be called {source.name}; give their "
                "common folder, or each its own --source"
            )
    return [
        source._replace(replaces=[old for old in source.replaces if old.source not in places])
        for source in sources
    ]


def _identify(found: Input, index: "_Index", request: Request) -> Source:
    index.refuse_if_within_a_source(found)
    earlier = index.entries_at(found)
    own = earlier[0] if earlier else None
    parts = index.parts_of(found)
    precedent = own or (parts[0] if parts else index.precedent_for(found))
    recorded = Reading.from_json(precedent.reading) if precedent else Reading()

    name, root = request.source or None, found.listing.folder
    if request.source is None and precedent and _is_within(found.place, precedent.root):
        name, root = precedent.name, precedent.root
    if own and (request.source is None or not (name or own.name)):
        source, name, root = own.source, own.name, own.root  # also if a link leads to it tonight
    else:
        source = name + found.place.removeprefix(root) if name else source_of(found.place)

    if not request.retag:
        for entry in filter(None, [own, *parts[:1]]):
            _refuse_another_shape(entry, name, source if entry is own else entry.source, request)
    path = own.path if own and own.path else found.listing.path
    reading = request.options.over(recorded).json
    entry = index.by_name.get(source) or Entry(source, "", None, None, "", reading)
    entry = entry._replace(
        place=found.place, path=path, name=name, root=root, reading=reading, is_replaced=False
    )
    return Source(found, entry, [old for old in (*earlier, *parts) if old.source != source])


def _is_within(place: str, folder: str) -> bool:
    return place == folder or place.startswith(folder + "/")


def _refuse_another_shape(entry: Entry, name: str | None, source: str, request: Request) -> None:
    if not entry.stored:
        return
    changes = list(_changed_options(entry, request.options))
    if (entry.name, entry.source) != (name, source):
        changes.append((as_option("source", entry.name), as_option("source", name)))
    if changes:
        before, now = (" and ".join(side) for side in zip(*changes, strict=True))
        raise UsageError(
            f"{entry.place} was tagged with {before}, and this run has {now}. Leave that out, or "
            "add --retag to tag it anew"
        )


def _changed_options(entry: Entry, asked: Reading) -> Iterator[tuple[str, str]]:
    """An option changes nothing if it names what was guessed, or a column where there is none."""
    recorded = Reading.from_json(entry.reading).options
    guessed = {"text_column": entry.text_column, "id_column": entry.id_column}
    has_columns = entry.text_column is not None
    for option in asked.given:
        before, now = getattr(recorded, option), getattr(asked.options, option)
        if option in guessed:
            spellings = {(name or "").lower() for name in (before, before or guessed[option])}
            is_same = not has_columns or (now or "").lower() in spellings
        elif option == "keep_columns":
            is_same = not has_columns or set(before) == set(now)
        elif option == "encoding":
            is_same = codecs.lookup(before).name == codecs.lookup(now).name
        else:
            is_same = before == now
        if not is_same:
            yield as_option(option, before or guessed.get(option)), as_option(option, now)


class _Index:
    """The ledger, by all that can lead to an entry."""

    def __init__(self, ledger: Iterable[Entry], inputs: Sequence[Input]) -> None:
        self.by_name = {entry.source: entry for entry in ledger}
        self._by_place: dict[str, list[Entry]] = defaultdict(list)
        self._by_folder: dict[str, list[Entry]] = defaultdict(list)
        self._by_path: dict[str, Entry] = {}
        self._tonight = {found.place for found in inputs}
        folders = {found.listing.folder: found.listing.path for found in inputs}
        latest_first = sorted(self.by_name.values(), key=lambda entry: entry.run_id, reverse=True)
        for entry in sorted(latest_first, key=lambda entry: entry.is_replaced):
            self._by_place[entry.place].append(entry)
            if entry.place not in self._tonight:
                for folder in folders_that_could_hold(entry.place):
                    self._by_folder[folder].append(entry)
            paths = (folders[at] for at in _above(entry.place) if at in folders)
            self._by_path.setdefault(entry.path or next(paths, ""), entry)
        self._met_in: dict[str, Entry] = {}
        for found in inputs:
            for entry in self.entries_at(found):
                self._met_in.setdefault(found.listing.path, entry)
                self._met_in.setdefault(parent_of(found.place), entry)

    def entries_at(self, found: Input) -> list[Entry]:
        """The current one first. One that was stored under a link's target keeps its name."""
        return self._by_place.get(found.place) or self._by_place.get(found.real_place, [])

    def parts_of(self, found: Input) -> list[Entry]:
        """Its part files and key=value folders that were sources of their own."""
        places = {found.place, found.real_place} if found.has_parts else ()
        return [entry for place in places for entry in self._by_folder.get(place, [])]

    def precedent_for(self, found: Input) -> Entry | None:
        paths = [found.listing.path] if found.listing.path != found.listing.folder else []
        for path in (*paths, *_above(found.place)):
            if path in self._by_path:
                return self._by_path[path]
        return self._met_in.get(parent_of(found.place)) or self._met_in.get(found.listing.path)

    def refuse_if_within_a_source(self, found: Input) -> None:
        if not found.has_parts and is_partition(found.place):
            return  # a file with "=" in its name
        for folder in folders_that_could_hold(found.place):
            if folder in self._by_place or (found.has_parts and folder in self._tonight):
                raise UsageError(
                    f"{found.place} is part of {folder}, which is tagged as one source; give that "
                    "folder as the PATH"
                )


def _above(place: str) -> Iterator[str]:
    """A place, and then each folder that it lies in."""
    while place:
        yield place
        place = parent_of(place)


def find_vanished(
    ledger: Sequence[Entry], sources: Sequence[Source], storage: Storage
) -> list[Entry]:
    """The stored sources that lay in the folders of tonight's PATHs, and are no longer there."""
    met = {entry.source for source in sources for entry in (source.entry, *source.replaces)}
    listings = {source.input.listing.path: source.input.listing for source in sources}.values()
    listed_whole = {listing.path for listing in listings if listing.path == listing.folder}
    starts = {listing.folder for listing in listings if not listing.path.startswith(CATALOG_TABLE)}
    starts |= {normalise(folder) for folder in starts}

    def has_vanished(entry: Entry) -> bool:
        above = set(_above(entry.place))
        if entry.path in listed_whole or above & listed_whole:
            return True
        return bool(above & starts) and not storage.exists(entry.place)

    return [entry for entry in ledger if entry.source not in met and has_vanished(entry)]
