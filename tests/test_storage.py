"""Remote stores as stand-ins, which behave as the source of Arrow's clients says they do."""

import errno
import io
import time
from contextlib import suppress
from itertools import product

import pyarrow as pa
import pytest
from pyarrow import fs

from clausefunc import storage as storage_module
from clausefunc.errors import BusyError, UsageError
from clausefunc.storage import Storage, normalise
from clausefunc.warehouse.lock import lease


class Killed(BaseException):
    pass


class Store:
    """Its client is killed after `steps_left` changes."""

    def __init__(self):
        self.files, self.steps_left, self.is_down = {}, -1, False

    def change(self, path, data):
        if self.steps_left == 0:
            raise Killed
        self.steps_left -= 1
        self.files = {name: d for name, d in {**self.files, path: data}.items() if d is not None}

    def open_input_file(self, path):
        if path not in self.files:
            raise FileNotFoundError(path)
        return pa.BufferReader(self.files[path])

    def open_output_stream(self, path, compression):
        store = self

        class Stream(io.BytesIO):
            def __exit__(self, *_):
                store.upload(path, self.getvalue())

        self.change(path, b"")
        return Stream()

    def get_file_info(self, wanted):
        if not isinstance(wanted, str):
            if wanted.allow_not_found:
                return []
            raise OSError(errno.EIO if self.is_down else errno.ENOENT, "listing failed")
        if self.is_down or wanted not in self.files:
            return fs.FileInfo(wanted, fs.FileType.NotFound)
        return fs.FileInfo(wanted, fs.FileType.File, size=len(self.files[wanted]))

    def delete_file(self, path):
        self.change(path, None)


class Azure(Store):
    """Opening a file empties it, and closing it shows all that was written. There is no move."""

    root = "abfss://container@account.example"

    def upload(self, path, data):
        self.change(path, data)


class Hdfs(Store):
    """Part of a file can be seen, and a move first deletes its target."""

    root = "hdfs://namenode.example"

    def upload(self, path, data):
        self.change(path, data[:1])
        self.change(path, data)

    def move(self, source, target):
        self.change(target, None)
        self.change(target, self.files[source])
        del self.files[source]


def storage_on(store, monkeypatch):
    monkeypatch.setattr(storage_module, "connect", lambda *_: store)
    return Storage()


@pytest.mark.parametrize("kind", [Azure, Hdfs])
def test_a_file_is_whole_after_any_two_kills(kind, monkeypatch):
    for kills in product(range(13), repeat=2):
        store = kind()
        storage, file = storage_on(store, monkeypatch), f"{kind.root}/w/state"
        storage.write(file, b"first")
        for data, store.steps_left in zip([b"second", b"third"], kills, strict=True):
            before = storage.read(file)
            with suppress(Killed):
                storage.write(file, data)
            assert storage.read(file) in (before, data)
        store.steps_left = -1
        storage.delete(file)
        assert storage.read(file) is None


def test_an_error_of_hdfs_is_not_taken_for_a_missing_file(monkeypatch):
    store = Hdfs()
    storage, folder = storage_on(store, monkeypatch), f"{Hdfs.root}/w"
    assert (storage.exists(folder), storage.children(folder)) == (False, [])
    store.is_down = True
    for ask in (storage.exists, storage.children, storage.delete):
        with pytest.raises(OSError, match="listing failed"):
            ask(folder)


@pytest.mark.parametrize(
    ("settings", "region"),
    [
        ({}, "the bucket's own"),
        ({"endpoint": "s3.amazonaws.com"}, "the bucket's own"),
        ({"endpoint": "https://s3.eu-west-1.amazonaws.com"}, "eu-west-1"),
        (
            {"endpoint.region": "us-east-2", "bucket.corpus.endpoint.region": "sa-east-1"},
            "sa-east-1",
        ),
        ({"endpoint": "http://127.0.0.1:9000"}, None),
    ],
)
def test_the_region_of_a_bucket(settings, region, monkeypatch):
    monkeypatch.setattr(fs, "resolve_s3_region", {"corpus": "the bucket's own"}.get)
    monkeypatch.setattr(fs, "S3FileSystem", dict)
    storage = Storage.for_spark({f"spark.hadoop.fs.s3a.{key}": settings[key] for key in settings})
    assert storage.locate("s3a://corpus/a.txt")[0]["region"] == region


@pytest.mark.parametrize("location", ["wasbs://box@account.example/w", "dbfs:/w", "oss://box/w"])
def test_a_scheme_that_only_hadoop_knows_is_refused_by_name(location):
    with pytest.raises(UsageError, match=location.partition(":")[0]):
        Storage().exists(normalise(location))


def test_a_lease_that_was_taken_over_is_lost_for_good(tmp_path):
    with lease(str(tmp_path), Storage()) as check:
        check()
        (file,) = tmp_path.glob("_leases/*")
        file.unlink()
        with pytest.raises(BusyError):
            check()
        file.touch()
        with pytest.raises(BusyError):
            check()


def test_a_lease_that_cannot_be_renewed_stops_its_holder(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError("the store is down")

    stops, deadline = [], time.monotonic() + 60
    with lease(str(tmp_path), Storage(), lambda: stops.append(1), seconds=0.4) as check:
        monkeypatch.setattr(Storage, "touch", fail)
        while not stops:
            assert time.monotonic() < deadline
            time.sleep(0.02)
        with pytest.raises(BusyError, match="lost its lease"):
            check()
