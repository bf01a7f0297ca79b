"""From the files, folders, globs and URIs that users name to a list of files."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from logging import getLogger
from typing import NamedTuple
from urllib.parse import unquote

from pyarrow import fs

from clausefunc.errors import ClausefuncError, UsageError
from clausefunc.keys import key_of
from clausefunc.storage import Storage, is_local, normalise

STANDARD_INPUT = "-"
DELTA_LOG = "_delta_log"
WAREHOUSE_FILE = "clausefunc.json"  # results that lie among the input are not input
_BOOKKEEPING = ("_SUCCESS", "_committed_", "_started_", "_temporary", DELTA_LOG, "_metadata")
_HIDDEN_STARTS = (".", "~$", "__MACOSX", "_common_metadata", "_spark_metadata", *_BOOKKEEPING)
_UNFINISHED = ("._copying_", ".tmp", ".part", ".partial", ".filepart", ".crdownload", ".inprogress")
_PARTITION = re.compile(r"([^=]+)=(.*)")
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
Partition = tuple[tuple[str, str | None], ...]


class File(NamedTuple):
    location: str  # with links followed
    source: str  # its name in results: a URI, or the name given for its root and a relative path
    size: int
    stamp: str  # changes whenever the content does
    partition: Partition = ()  # from the key=value folders above it
    place: str = ""  # its path as the user knows it: absolute, and with links not followed
    is_delta_table: bool = False  # one "file", since its folder also holds rows that were deleted


class Listing(NamedTuple):
    """What one PATH stands for."""

    path: str  # as a place
    folder: str  # the place where it starts: itself, that of a file, or the fixed part of a glob
    files: list[File]


def find_files(paths: Sequence[str], storage: Storage, name: str | None = None) -> list[File]:
    """Each file once: in the order of the paths, and sorted within a folder."""
    files = [
        file._replace(source=name + file.place.removeprefix(listing.folder)) if name else file
        for listing in list_paths(paths, storage)
        for file in listing.files
    ]
    if len({file.source for file in files}) < len(files):
        raise UsageError("with --source, two files get one name; give their common folder instead")
    return files


def list_paths(paths: Sequence[str], storage: Storage) -> list[Listing]:
    """A file that is reached twice counts once, and by its own name rather than a link's."""
    listings = [_list(path, storage) for path in _without_strays(paths)]
    chosen: dict[str, File] = {}
    for file in (file for listing in listings for file in listing.files):
        first = chosen.setdefault(file.location, file)
        if first.place != first.location and file.place == file.location:
            chosen[file.location] = file
    return [
        listing._replace(files=[file for file in listing.files if chosen[file.location] is file])
        for listing in listings
    ]


def source_of(place: str) -> str:
    return f"file://{place}" if is_local(place) else place


def place_of(path: str) -> str:
    """Absolute and printable. A link stays as it is, since it may point elsewhere tomorrow."""
    if path.startswith("file:"):
        bare = re.sub(r"^file:(//(localhost)?)?", "", path)
        path = bare if os.path.lexists(bare) else unquote(bare)
    return printable(
        os.path.abspath(os.path.expanduser(path)) if is_local(path) else normalise(path)
    )


def printable(location: str) -> str:
    """With escapes for the bytes of a name that are not UTF-8."""
    return location.encode(errors="surrogateescape").decode(errors="backslashreplace")


def parent_of(place: str) -> str:
    return place.rpartition("/")[0]


def name_of(place: str) -> str:
    return place.rpartition("/")[2]


def root_of(path: str, storage: Storage) -> str:
    """The place of the file or folder that a path names, or of the folder where a glob starts."""
    place = place_of(path)
    while glob.has_magic(place) and not storage.exists(place):
        place = parent_of(place)
    return place


def is_hidden(name: str) -> bool:
    """Dot files, files still being written, and what other programs keep beside data."""
    folded = name.lower()
    return (
        name.startswith(_HIDDEN_STARTS)
        or folded.endswith(_UNFINISHED)
        or folded in ("thumbs.db", "desktop.ini")
    )


def is_partition(folder: str) -> bool:
    return bool(_PARTITION.fullmatch(name_of(folder)))


@lru_cache(maxsize=1024)
def _partition_of(folder: str) -> Partition:
    """ "sales/year=2024/city=New%20York" -> (("year", "2024"), ("city", "New York"))"""
    if not (pair := _PARTITION.fullmatch(name_of(folder))):
        return ()
    value = None if pair[2] == _NULL_PARTITION else unquote(pair[2])
    return (*_partition_of(parent_of(folder)), (unquote(pair[1]), value))


def _without_strays(paths: Sequence[str]) -> Sequence[str]:
    """A shell's * brings what a folder's listing would leave out, except for dot files."""
    names = {path: name_of(path.rstrip("/")) for path in paths}
    strays = {path for path, name in names.items() if is_hidden(name) and name[0] != "."}
    if len(strays) in (0, len(names)):
        return paths
    getLogger(__name__).info("not read, as unfinished or no input: %s", ", ".join(sorted(strays)))
    return [path for path in paths if path not in strays]


def _list(path: str, storage: Storage) -> Listing:
    if path == STANDARD_INPUT:
        return Listing(path, "", [File(path, "stdin", 0, "", place=path)])
    place, root = place_of(path), root_of(path, storage)
    is_glob = place != root
    if not is_local(place):
        files = list(_list_remote(root, place, storage))
    elif is_glob:
        files = list(_list_glob(root, place.removeprefix(root + "/")))
    else:
        # A pipe, such as <(zcat ...), has no real path.
        existing = list(filter(os.path.exists, [normalise(path), path]))[:1]
        files = [file for location in existing for file in _walk(location, place, set())]
    if not files:
        raise ClausefuncError(f"{path} matches no file")
    is_file = not is_glob and files[0].place == place and not files[0].is_delta_table
    folder = parent_of(root) if is_file else root
    return Listing(place, folder, sorted(files, key=lambda file: file.place))


def _file(location: str, place: str, size: int, stamp: str, *, is_table: bool = False) -> File:
    partition = _partition_of(parent_of(place))
    return File(location, source_of(place), size, stamp, partition, place, is_table)


def _list_glob(root: str, pattern: str) -> Iterator[File]:
    for match in glob.glob(pattern, root_dir=root, recursive=True):
        names, location = match.rstrip("/").split("/"), os.path.realpath(f"{root}/{match}")
        is_spelled_out = set(pattern.split("/")).__contains__
        if os.path.exists(location) and all(map(is_spelled_out, filter(is_hidden, names))):
            yield from _walk(location, printable("/".join([root, *names])), set())


def _walk(location: str, place: str, above: set[str]) -> Iterator[File]:
    """`above` has the folders on the way here, to which a link may lead back."""
    if not os.path.isdir(location):
        yield _local_file(location, place)
    elif os.path.isdir(f"{location}/{DELTA_LOG}"):
        yield _delta_table(location, place, Storage().children(f"{location}/{DELTA_LOG}"))
    elif location not in above and not os.path.exists(f"{location}/{WAREHOUSE_FILE}"):
        for entry in sorted(os.scandir(location), key=lambda entry: entry.name):
            if is_hidden(entry.name):
                continue
            real = os.path.realpath(entry.path) if entry.is_symlink() else entry.path
            inner = f"{place}/{printable(entry.name)}"
            if entry.is_file():
                yield _local_file(real, inner)
            elif entry.is_dir():
                yield from _walk(real, inner, above | {location})


def _local_file(location: str, place: str) -> File:
    """The time of the last change of status counts too, as no tool can set that one back."""
    status = os.stat(location)
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return _file(location, place, status.st_size, stamp)


def _delta_table(location: str, place: str, log: Iterable[fs.FileInfo]) -> File:
    commits = [
        (file.base_name, file.size, file.mtime_ns) for file in log if file.extension == "json"
    ]
    return _file(location, place, 0, key_of(max(commits, default=None)), is_table=True)


def _list_remote(root: str, pattern: str, storage: Storage) -> Iterator[File]:
    def describe(location: str, info: fs.FileInfo) -> File:
        return _file(location, location, info.size, f"{info.size} {info.mtime_ns}")

    if (own := storage.info(root)).is_file:
        yield describe(root, own)
        return
    inner, below = storage.locate(root)[1], storage.children(root, recursive=True)
    found = {root + info.path.removeprefix(inner): info for info in below if info.is_file}
    warehouses = tuple(f"{parent_of(at)}/" for at in found if name_of(at) == WAREHOUSE_FILE)
    found = {
        location: info
        for location, info in found.items()
        if (root == pattern or _matches(location, pattern)) and not location.startswith(warehouses)
    }
    tables = {parent_of(parent_of(at)) for at in found if name_of(parent_of(at)) == DELTA_LOG}
    for table in tables:
        yield _delta_table(table, table, storage.children(f"{table}/{DELTA_LOG}"))
    in_tables = tuple(f"{table}/" for table in tables)
    for location, info in found.items():
        names = location.removeprefix(root).split("/")
        if not location.startswith(in_tables) and not any(map(is_hidden, names)):
            yield describe(location, info)


def _matches(location: str, pattern: str) -> bool:
    """As a shell would: a * stays within one folder, and a matching folder brings its files."""
    if "**" in pattern:
        return fnmatchcase(location, pattern.replace("**/", "*"))
    parts, wanted = location.split("/"), pattern.split("/")
    return len(parts) >= len(wanted) and all(map(fnmatchcase, parts, wanted))
