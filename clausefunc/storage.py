"""Files by path or URI, the same on the command line, on the driver and on executors."""

import os
import re
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa
from pyarrow import fs

from clausefunc.errors import UsageError

_URI = re.compile(r"([a-z][a-z0-9+.-]+)://([^/]*)(.*)", re.DOTALL)
_S3 = ("s3", "s3a", "s3n")
_GOOGLE = ("gs", "gcs")
_AZURE = ("abfs", "abfss")
_HDFS = ("hdfs", "viewfs")


Names = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def as_list(names: Names) -> list[str]:
    several = [names] if isinstance(names, str | os.PathLike) else names
    return [os.fspath(name) for name in several]


def normalise(location: str | os.PathLike[str]) -> str:
    """A local file as its real absolute path, and anything else as a URI without a final slash."""
    text = os.fspath(location)
    if text.startswith("file:"):
        path = re.sub(r"^file:(//(localhost)?)?", "", text)
        # Spark prints file URIs with and without escapes.
        return os.path.realpath(path if os.path.exists(path) else unquote(path))
    if not os.path.lexists(text):  # Hadoop also writes hdfs:///data as hdfs:/data
        text = re.sub(r"^([a-z][a-z0-9]+):/(?!/)", r"\1:///", text)
    return text.rstrip("/") if _URI.match(text) else os.path.realpath(os.path.expanduser(text))


def is_local(location: str) -> bool:
    return not _URI.match(location)


def as_uri(location: str) -> str:
    """For Spark, which would look for a bare path on the cluster's default file system."""
    return f"file://{location}" if is_local(location) else location


@dataclass(frozen=True)
class Storage:
    """Opens normalised locations. `hadoop` has Spark's settings, so both reach one store."""

    hadoop: Mapping[str, str] = field(default_factory=dict, repr=False)
    _opened: dict[str, fs.FileSystem] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def for_spark(cls, settings: Mapping[str, str]) -> "Storage":
        hadoop = {key.removeprefix("spark.hadoop."): value for key, value in settings.items()}
        return cls({key: value for key, value in hadoop.items() if key.startswith("fs.")})

    def locate(self, location: str) -> tuple[fs.FileSystem, str]:
        uri = _URI.match(location)
        if not uri:
            return fs.LocalFileSystem(), location
        scheme, authority, path = uri.groups()
        root = f"{scheme}://{authority}"
        if root not in self._opened:
            try:
                self._opened[root] = connect(scheme, authority, self.hadoop)
            except (pa.ArrowException, OSError) as error:
                raise OSError(f"cannot reach {root}: {error}") from error
        bucket = "" if scheme in _HDFS else authority.partition("@")[0]
        return self._opened[root], bucket + path

    def open(self, location: str) -> pa.NativeFile:
        system, path = self.locate(location)
        return system.open_input_file(path)

    def read(self, location: str) -> bytes | None:
        data = self._read_as_it_is(location)
        if not data and (spare := _spare_of(location)):
            # If the spare is gone too, a writer has just finished.
            return self._read_as_it_is(spare) or self._read_as_it_is(location)
        return data

    def write(self, location: str, data: bytes) -> None:
        """`read` gives the old file or the new one, never a part, also after a crash."""
        spare = _spare_of(location)
        if spare and self.info(location).size:
            self._replace(spare, data)
        self._replace(location, data)
        if spare:
            self._remove(spare)

    def touch(self, location: str) -> None:
        """Makes an empty file, or makes it anew without a moment in which it is missing."""
        self._write_in_place(location, b"")

    def info(self, location: str) -> fs.FileInfo:
        system, path = self.locate(location)
        found = system.get_file_info(path)
        if found.type == fs.FileType.NotFound and _scheme(location) in _HDFS:
            # For HDFS, Arrow reports every failure as "not found". A listing raises the real one.
            with suppress(FileNotFoundError):
                system.get_file_info(fs.FileSelector(path))
                raise OSError(f"{location} came and went, or HDFS failed to answer; try again")
        return found

    def exists(self, location: str) -> bool:
        return bool(self.info(location).type != fs.FileType.NotFound)

    def children(self, location: str, *, recursive: bool = False) -> list[fs.FileInfo]:
        """A folder that does not exist has none."""
        system, path = self.locate(location)
        hides_errors = _scheme(location) in _HDFS  # see `info`
        if hides_errors and not self.exists(location):
            return []
        selector = fs.FileSelector(path, allow_not_found=not hides_errors, recursive=recursive)
        return list(system.get_file_info(selector))

    def delete(self, location: str) -> None:
        if spare := _spare_of(location):
            self._remove(spare)
        self._remove(location)

    def _read_as_it_is(self, location: str) -> bytes | None:
        try:
            with self.open(location) as file:
                return bytes(file.read())
        except (FileNotFoundError, NotADirectoryError):
            return None

    def _replace(self, location: str, data: bytes) -> None:
        if _scheme(location) in (*_S3, *_GOOGLE, *_AZURE):  # these show no part of an upload
            return self._write_in_place(location, data)
        draft = f"{location}.{uuid.uuid4().hex}.tmp"
        system, path = self.locate(location)
        try:
            self._write_in_place(draft, data)
            return system.move(self.locate(draft)[1], path)
        except OSError:
            with suppress(OSError):
                self._remove(draft)
            raise

    def _write_in_place(self, location: str, data: bytes) -> None:
        system, path = self.locate(location)
        if is_local(location):
            Path(path).parent.mkdir(parents=True, exist_ok=True)
        with system.open_output_stream(path, compression=None) as file:
            file.write(data)

    def _remove(self, location: str) -> None:
        system, path = self.locate(location)
        kind = self.info(location).type
        if kind == fs.FileType.Directory:
            system.delete_dir(path)
        elif kind == fs.FileType.File:
            system.delete_file(path)


def connect(scheme: str, authority: str, hadoop: Mapping[str, str]) -> fs.FileSystem:
    if scheme in _S3:
        return _connect_to_s3(authority, hadoop)
    if scheme in _HDFS and not authority:
        return fs.HadoopFileSystem("default")
    host = authority.partition("@")[2]
    if scheme in _AZURE and (key := hadoop.get(f"fs.azure.account.key.{host}")):
        return fs.AzureFileSystem(host.partition(".")[0], key)
    if scheme in (*_GOOGLE, *_AZURE, *_HDFS):
        return fs.FileSystem.from_uri(f"{scheme}://{authority}/")[0]
    raise UsageError(
        f"clausefunc cannot read or write {scheme}://. Use a local or mounted path, or one of "
        "s3a://, gs://, abfss:// and hdfs://"
    )


def _connect_to_s3(bucket: str, hadoop: Mapping[str, str]) -> fs.FileSystem:
    def setting(name: str) -> str | None:
        return hadoop.get(f"fs.s3a.bucket.{bucket}.{name}", hadoop.get(f"fs.s3a.{name}")) or None

    endpoint, region = setting("endpoint"), setting("endpoint.region")
    if endpoint == "s3.amazonaws.com":  # Hadoop follows its redirects to a region; Arrow does not
        endpoint = None
    if endpoint and not region:
        named = re.search(r"\b([a-z]{2}(?:-[a-z]+)+-\d)\.(?:vpce\.)?amazonaws\.com", endpoint)
        region = named[1] if named else None
    elif not region:
        with suppress(OSError):  # then the machine's own region is the best guess
            region = fs.resolve_s3_region(bucket)
    return fs.S3FileSystem(
        access_key=setting("access.key"),
        secret_key=setting("secret.key"),
        session_token=setting("session.token"),
        endpoint_override=endpoint,
        region=region,
        scheme="http" if setting("connection.ssl.enabled") == "false" else "https",
    )


def _scheme(location: str) -> str:
    return "" if is_local(location) else location.partition(":")[0]


def _spare_of(location: str) -> str | None:
    """While Arrow replaces a file, it is empty on Azure and missing on HDFS.

    There a spare copy is written first, and stands in for as long as that lasts.
    """
    return f"{location}.spare" if _scheme(location) in (*_AZURE, *_HDFS) else None
