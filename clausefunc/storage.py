"""Files by path or URI, the same on the command line, on the driver and on executors."""

import os
import re
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa
from pyarrow import fs

_URI = re.compile(r"([a-z][a-z0-9+.-]+)://([^/]*)(.*)", re.DOTALL)
_S3 = ("s3", "s3a", "s3n")


def normalise(location: str | os.PathLike[str]) -> str:
    """A local file as its real absolute path, and anything else as a URI without a final slash."""
    text = os.fspath(location)
    if text.startswith("file:"):
        path = re.sub(r"^file:(//(localhost)?)?", "", text)
        # Spark prints file URIs with and without escapes.
        return os.path.realpath(path if os.path.exists(path) else unquote(path))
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
        prefix = "spark.hadoop."
        return cls(
            {key.removeprefix(prefix): settings[key] for key in settings if key.startswith(prefix)}
        )

    def locate(self, location: str) -> tuple[fs.FileSystem, str]:
        uri = _URI.match(location)
        if not uri:
            return fs.LocalFileSystem(), location
        scheme, authority, path = uri.groups()
        root = f"{scheme}://{authority}"
        if root not in self._opened:
            self._opened[root] = self._connect(scheme, authority)
        has_buckets = scheme not in ("hdfs", "viewfs")
        return self._opened[root], authority.partition("@")[0] + path if has_buckets else path

    def _connect(self, scheme: str, authority: str) -> fs.FileSystem:
        def setting(name: str) -> str | None:
            general = self.hadoop.get(f"fs.s3a.{name}")
            return self.hadoop.get(f"fs.s3a.bucket.{authority}.{name}", general)

        if scheme not in _S3:
            try:
                return fs.FileSystem.from_uri(f"{scheme}://{authority}/")[0]
            except pa.ArrowException as error:
                raise OSError(f"cannot reach {scheme}://{authority}: {error}") from error
        return fs.S3FileSystem(
            access_key=setting("access.key"),
            secret_key=setting("secret.key"),
            session_token=setting("session.token"),
            endpoint_override=setting("endpoint"),
            region=setting("endpoint.region"),
            scheme="http" if setting("connection.ssl.enabled") == "false" else "https",
        )

    def open(self, location: str) -> pa.NativeFile:
        system, path = self.locate(location)
        return system.open_input_file(path)

    def read(self, location: str) -> bytes | None:
        try:
            with self.open(location) as file:
                return bytes(file.read())
        except (FileNotFoundError, NotADirectoryError):
            return None

    def write(self, location: str, data: bytes) -> None:
        """Readers see the old file or the new one, never a part."""
        system, path = self.locate(location)
        if is_local(location):
            Path(path).parent.mkdir(parents=True, exist_ok=True)
        # An object store shows a file only when it is complete.
        draft = f"{path}.{uuid.uuid4().hex}.tmp" if system.type_name in ("local", "hdfs") else path
        with system.open_output_stream(draft, compression=None) as file:
            file.write(data)
        if draft != path:
            system.move(draft, path)

    def info(self, location: str) -> fs.FileInfo:
        system, path = self.locate(location)
        return system.get_file_info(path)

    def exists(self, location: str) -> bool:
        return bool(self.info(location).type != fs.FileType.NotFound)

    def children(self, location: str) -> list[fs.FileInfo]:
        system, path = self.locate(location)
        return list(system.get_file_info(fs.FileSelector(path, allow_not_found=True)))

    def delete(self, location: str) -> None:
        system, path = self.locate(location)
        kind = system.get_file_info(path).type
        if kind == fs.FileType.Directory:
            system.delete_dir(path)
        elif kind == fs.FileType.File:
            system.delete_file(path)
