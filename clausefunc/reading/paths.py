"""From the files, folders, globs and URIs that users name to a list of files."""

import glob
import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from pyarrow import fs

from clausefunc.errors import ClausefuncError, UsageError
from clausefunc.storage import Storage, is_local, normalise

STANDARD_INPUT = "-"
DELTA_LOG = "_delta_log"
WAREHOUSE_FILE = "clausefunc.json"  # results that lie among the input are not input


class File(NamedTuple):
    location: str
    source: str  # its name in results: a URI, or the name given for its root and a relative path
    size: int
    stamp: str  # changes whenever the content does
    partition: tuple[tuple[str, str | None], ...] = ()  # from the key=value folders above it


def find_files(paths: Sequence[str], storage: Storage, name: str | None = None) -> list[File]:
    """Each file once: in the order of the paths, and sorted within a folder."""
    files: dict[str, File] = {}
    for path in paths:
        if path == STANDARD_INPUT:
            files[path] = File(path, "stdin", 0, "")
            continue
        root, found = _expand(path, storage)
        if not found:
            raise ClausefuncError(f"{path} matches no file")
        for location, size, stamp in sorted(found):
            source = f"{name}/{location.removeprefix(root + '/')}" if name else source_of(location)
            files.setdefault(location, File(location, source, size, stamp))
    if len({file.source for file in files.values()}) < len(files):
        raise UsageError("with --source, two files get one name; give their common folder instead")
    return list(files.values())


def source_of(location: str) -> str:
    printable = location.encode(errors="surrogateescape").decode(errors="backslashreplace")
    return f"file://{printable}" if is_local(location) else printable


def root_of(path: str, storage: Storage) -> str:
    """The file or folder that a path names, or the folder in which a glob starts."""
    location = normalise(path)
    while glob.has_magic(location) and not storage.exists(location):
        location = location.rpartition("/")[0]
    return location


def _expand(path: str, storage: Storage) -> tuple[str, list[tuple[str, int, str]]]:
    location, root = normalise(path), root_of(path, storage)
    if is_local(location):
        if not os.path.isdir(root):
            # A pipe, such as <(zcat ...), has no real path.
            existing = list(filter(os.path.exists, [location, path]))[:1]
            return root.rpartition("/")[0], [_describe(file) for file in existing]
        pattern = glob.escape(root) + location.removeprefix(root)
        matches = [root] if root == location else glob.glob(pattern, recursive=True)
        return root, [file for match in matches for file in _walk(os.path.realpath(match), set())]
    system, inner = storage.locate(root)
    info = system.get_file_info(inner)
    if info.type == fs.FileType.File:
        return root.rpartition("/")[0], [(root, info.size, f"{info.size} {info.mtime_ns}")]
    if storage.exists(f"{root}/{DELTA_LOG}"):
        raise ClausefuncError(f"{root} is a Delta table, which only tag-corpus reads")
    found = []
    for info in system.get_file_info(fs.FileSelector(inner, allow_not_found=True, recursive=True)):
        relative = info.path.removeprefix(inner)
        is_wanted = root == location or _matches(root + relative, location)
        if info.is_file and is_wanted and not any(map(is_hidden, relative.split("/"))):
            found.append((root + relative, info.size, f"{info.size} {info.mtime_ns}"))
    return root, found


def _matches(location: str, pattern: str) -> bool:
    """As a shell would: a * stays within one folder, and a matching folder brings its files."""
    if "**" in pattern:
        return fnmatchcase(location, pattern.replace("**/", "*"))
    parts, wanted = location.split("/"), pattern.split("/")
    return len(parts) >= len(wanted) and all(map(fnmatchcase, parts, wanted))


def _walk(path: str, visited: set[str]) -> Iterator[tuple[str, int, str]]:
    """A Delta table counts as one file, since its folder also holds rows that were deleted."""
    if not os.path.isdir(path) or os.path.isdir(f"{path}/{DELTA_LOG}"):
        yield _describe(path)
    elif path not in visited and not os.path.exists(f"{path}/{WAREHOUSE_FILE}"):
        visited.add(path)
        for entry in os.scandir(path):
            if not is_hidden(entry.name) and (entry.is_file() or entry.is_dir()):
                real = os.path.realpath(entry.path) if entry.is_symlink() else entry.path
                yield from _walk(real, visited) if entry.is_dir() else [_describe(real)]


def _describe(path: str) -> tuple[str, int, str]:
    """The time of the last change of status counts too, as no tool can set that one back."""
    status = os.stat(path)
    return path, status.st_size, f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def is_hidden(name: str) -> bool:
    """Dot files, unfinished copies, and what Hadoop and Delta keep beside data."""
    bookkeeping = ("_SUCCESS", "_committed_", "_started_", "_temporary", DELTA_LOG, "_metadata")
    return name.startswith((".", "__MACOSX", *bookkeeping)) or name.endswith("._COPYING_")
