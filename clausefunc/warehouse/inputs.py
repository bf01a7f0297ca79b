"""What a night's PATHs stand for: files, tables, and folders of part files.

Spark and Hadoop give the parts of a folder new names whenever they write it, so such a folder is
one source, together with its key=value folders:

    sales/year=2023/part-00000-5f2c.json    the source "sales"
    sales/year=2024/part-00000-81ab.json    the same
    sales/README.txt                        a source of its own
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from clausefunc.errors import UsageError
from clausefunc.reading.blocks import Block, ReadOptions, Reject, document_id
from clausefunc.reading.files import scan_file
from clausefunc.reading.paths import (
    STANDARD_INPUT,
    File,
    Listing,
    is_partition,
    list_paths,
    name_of,
    parent_of,
    printable,
)
from clausefunc.storage import Storage, normalise

_PART = re.compile(r"part-([mr]-)?\d{5,}([-._].*)?|\d{6}_\d+(_copy_\d+)?(\..*)?")
CATALOG_TABLE = "table:"


class Input(NamedTuple):
    """A source before it has a name."""

    place: str
    real_place: str  # with links followed
    listing: Listing
    files: Sequence[File]  # none for a catalog table

    @property
    def has_parts(self) -> bool:
        return bool(self.files) and self.files[0].place != self.place

    @property
    def is_table(self) -> bool:
        """Spark reads it, not our own readers."""
        return not self.files or self.files[0].is_delta_table

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


def find_inputs(
    paths: Sequence[str], tables: Sequence[str], known_places: Collection[str], storage: Storage
) -> list[Input]:
    if STANDARD_INPUT in paths or not (paths or tables):
        raise UsageError("give files, folders, globs or --table; executors cannot read a pipe")
    listings = list_paths(paths, storage)
    finder = _FolderFinder(listings, known_places, storage)
    inputs, folders = [], defaultdict(list)
    for listing in listings:
        for file in listing.files:
            if folder := finder.folder_of(file, listing):
                folders[folder].append((listing, file))
            else:
                inputs.append(Input(file.place, printable(file.location), listing, [file]))
    for folder, parts in folders.items():
        real_place = printable(normalise(folder))
        inputs.append(Input(folder, real_place, parts[0][0], [file for _, file in parts]))
    places = [CATALOG_TABLE + table for table in dict.fromkeys(tables)]
    return inputs + [Input(place, place, Listing(place, place, []), []) for place in places]


def folders_that_could_hold(place: str) -> Iterator[str]:
    """Where a part file or a key=value folder would belong, from the nearest folder outwards."""
    if _PART.fullmatch(name_of(place)) or place.endswith(".parquet") or is_partition(place):
        yield (folder := parent_of(place))
        while is_partition(folder):
            yield (folder := parent_of(folder))


@dataclass
class _FolderFinder:
    listings: Sequence[Listing]
    known_places: Collection[str]
    storage: Storage
    _wanted: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self._wanted = {file.location for listing in self.listings for file in listing.files}
        self._is_marked, self._is_whole = cache(self._has_marker), cache(self._has_all_parts)

    def folder_of(self, file: File, listing: Listing) -> str | None:
        """The source that a file is a part of. It never takes in more than the PATHs do."""
        if not self._is_part(file):
            return None
        folders = list(folders_that_could_hold(file.place))
        if listing.path == listing.folder:
            return [folder for folder in folders if len(folder) >= len(listing.folder)][-1]
        # A glob or a file's name may pick only some of the parts.
        within = [folder for folder in folders[1:] if len(folder) > len(listing.folder)]
        return next(filter(self._is_whole, [*reversed(within), folders[0]]), None)

    def _is_part(self, file: File) -> bool:
        if file.is_delta_table:
            return False
        if file.place.endswith(".parquet") and not _PART.fullmatch(name_of(file.place)):
            return any(map(self._is_marked, folders_that_could_hold(file.place)))
        return bool(_PART.fullmatch(name_of(file.place)))

    def _has_marker(self, folder: str) -> bool:
        return folder in self.known_places or self.storage.exists(f"{folder}/_SUCCESS")

    def _has_all_parts(self, folder: str) -> bool:
        (everything,) = list_paths([folder], self.storage)
        return all(
            file.location in self._wanted
            for file in filter(self._is_part, everything.files)
            if folder in folders_that_could_hold(file.place)
        )


class SourceFile(NamedTuple):
    """A file with what a task needs to scan it as all or part of a source."""

    file: File  # under its source's name
    part: str | None  # its path within a folder of part files

    @classmethod
    def all_of(cls, found: Input, source: str) -> list["SourceFile"]:
        return [
            cls(file._replace(source=source), file.place[len(found.place) + 1 :] or None)
            for file in found.files
        ]

    def scan(self, options: ReadOptions, storage: Storage) -> Iterator[Block | Reject]:
        items = scan_file(self.file, options, storage)
        return _as_part(items, self.part) if self.part else items


def _as_part(items: Iterator[Block | Reject], part: str) -> Iterator[Block | Reject]:
    """A record's own id holds in the whole folder. Any other id needs the part's name."""
    rejects, has_ids = [], None
    for item in items:
        if isinstance(item, Reject):
            rejects.append(item)
            continue
        has_ids = item.is_record and not item.id_is_position
        yield item if has_ids else replace(item, member=part, id_is_position=True)
    for reject in rejects:
        doc_id, whole = reject.doc_id, document_id(reject.source, None)
        if doc_id and (reject.fatal or has_ids is False):
            doc_id = document_id(reject.source, None, part) + doc_id.removeprefix(whole)
        elif has_ids is None:
            doc_id = None
        yield replace(reject, reason=f"in {part}: {reject.reason}", doc_id=doc_id)
