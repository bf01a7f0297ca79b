"""What the PATHs and --table options of the nightly job stand for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pyspark.sql import SparkSession

from clausefunc.errors import UsageError
from clausefunc.reading.paths import DELTA_LOG, STANDARD_INPUT, File, find_files, root_of, source_of
from clausefunc.spark.sources import TableSource
from clausefunc.storage import Storage, as_uri, normalise


class Inputs(NamedTuple):
    files: list[File]
    tables: list[TableSource]
    folders: list[tuple[str, str]]  # where the files were looked for: as a source, and in truth

    def has_vanished(self, source: str, storage: Storage) -> bool:
        """Whether a source lay in the folders, and is not there now."""
        places = [
            folder + source.removeprefix(name)
            for name, folder in self.folders
            if source.startswith(name + "/")
        ]
        return bool(places) and not any(map(storage.exists, places))


def find_inputs(
    spark: SparkSession,
    paths: Sequence[str],
    tables: Sequence[str],
    name: str | None,
    storage: Storage,
) -> Inputs:
    if STANDARD_INPUT in paths or not (paths or tables):
        raise UsageError("give files, folders, globs or --table; executors cannot read a pipe")
    found = {f"table:{table}": spark.read.table(table) for table in tables}
    others = []
    for path in paths:
        location = normalise(path)
        if kind := _table_format(location, storage):
            # Spark would take these characters for a glob, but Delta takes them as they are.
            literal = re.sub(r"[][{}*?\\]", r"\\\g<0>", location) if kind == "parquet" else location
            found[source_of(location)] = spark.read.format(kind).load(as_uri(literal))
        else:
            others.append(path)
    if name and found and len(found) + len(others) > 1:
        raise UsageError("--source can name a table only if that is the only input")
    roots = [root_of(path, storage) for path in others]
    folders = [root.rpartition("/")[0] if storage.info(root).is_file else root for root in roots]
    return Inputs(
        find_files(others, storage, name),
        [TableSource(name or source, rows) for source, rows in found.items()],
        [(name or source_of(folder), folder) for folder in dict.fromkeys(folders)],
    )


def _table_format(location: str, storage: Storage) -> str | None:
    """A folder that Spark wrote is one table: its files get new names whenever it is rewritten."""
    if storage.info(location).is_file:
        return None
    if storage.exists(f"{location}/{DELTA_LOG}"):
        return "delta"
    if storage.exists(f"{location}/_SUCCESS"):
        files = find_files([location], storage)
        return "parquet" if all(file.location.endswith(".parquet") for file in files) else None
    return None
