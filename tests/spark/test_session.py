import re
import time
from importlib import metadata

import pyspark
import pytest

from clausefunc.errors import BusyError, ClausefuncError
from clausefunc.spark.session import cancellable, open_session, storage_of, temporarily
from clausefunc.spark.starting import class_archive, versions
from clausefunc.spark.starting.local import local_settings
from clausefunc.storage import Storage
from clausefunc.warehouse.lock import lease
from tests.helpers import ROOT


def test_local_conf_has_the_settings_of_our_own_sessions():
    text = re.sub(r"\\\n *", "", (ROOT / "conf/local.conf").read_text())
    written = dict(re.findall(r"(?m)^(spark\S+) +(.*)", text))
    assert written == {**local_settings(cores=4), "spark.master": "local[*]"}


@pytest.mark.parametrize(
    ("spark_version", "scala", "delta", "build"),
    [
        ("3.5.3+amzn.0", "2.12", "3.3.0", "2.12"),
        ("4.0.1", "2.13", "4.0.1", "2.13"),
        ("4.0.1", "2.13", "4.4.1", "4.0_2.13"),
        ("4.1.1", "2.13", "4.2.0", "4.1_2.13"),
        ("4.2.0", "2.13", "4.4.1", "4.2_2.13"),
    ],
)
def test_the_jar_follows_the_versions(spark_version, scala, delta, build):
    package = versions.delta_package(spark_version, scala, delta)
    assert package == f"io.delta:delta-spark_{build}:{delta}"


@pytest.mark.parametrize(
    ("spark_version", "delta", "message"),
    [
        ("3.4.4", "2.4.0", "not tested with Spark 3.4.4"),
        ("5.0.0", "5.0.0", "not tested with Spark 5.0.0"),
        ("3.5.8", "3.2.1", "use Delta 3.3"),
        ("3.5.8", "4.0.1", "use Delta 3.3"),
        ("4.2.0", "4.2.0", "use Delta 4.4"),
    ],
)
def test_other_pairs_are_refused(spark_version, delta, message):
    with pytest.raises(ClausefuncError, match=message):
        versions.check_pair(spark_version, delta)


def test_spark_home_decides_on_scala_and_must_match_pyspark(tmp_path, monkeypatch):
    def not_installed(name):
        raise metadata.PackageNotFoundError(name)

    (tmp_path / "jars").mkdir()
    (tmp_path / "jars/spark-core_2.13-3.5.8.jar").touch()
    monkeypatch.setenv("SPARK_HOME", str(tmp_path))
    monkeypatch.setattr(metadata, "version", not_installed)
    monkeypatch.setattr(pyspark, "__version__", "3.5.6")
    assert versions.installed_delta_package().startswith("io.delta:delta-spark_2.13:3.3.")
    monkeypatch.setattr(pyspark, "__version__", "4.1.1")
    with pytest.raises(ClausefuncError, match=r"SPARK_HOME has Spark 3\.5\.8"):
        versions.installed_delta_package()


def test_an_archive_is_made_once_and_again_for_many_new_classes(tmp_path, monkeypatch):
    java = tmp_path / "java"
    java.write_text("#!/bin/sh\necho >> ../../dumps; touch draft.jsa")
    java.chmod(0o755)
    monkeypatch.setattr(class_archive, "cache_folder", lambda: tmp_path)

    def session(numbers):
        archive = class_archive.ClassArchive(java, [])
        listing, *sharing = archive.jvm_options()
        with open(listing.partition("=")[2], "w") as file:
            file.writelines(f"a/Class{number} id: {at}\n" for at, number in enumerate(numbers))
        archive.update("")
        deadline = time.monotonic() + 60
        while (archive.folder / "draft.txt").exists():
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return bool(sharing), (tmp_path / "dumps").read_text().count("\n")

    assert session(range(9000)) == (False, 1)
    assert session(range(100, 9100)) == (True, 1)
    assert session(range(5000, 15000)) == (True, 2)
    assert session(range(15000)) == (True, 2)


def test_a_running_session_gets_its_settings_back(spark):
    settings = spark.sql("SET").collect()
    changes = {"spark.sql.shuffle.partitions": "7", "spark.sql.session.timeZone": "Asia/Tokyo"}
    with pytest.raises(ClausefuncError, match="Asia/Tokyo"), open_session(changes) as joined:
        joined.sql(f"SELECT `{joined.conf.get('spark.sql.session.timeZone')}`")
    assert spark.sql("SET").collect() == settings


def test_storage_gets_the_sessions_secrets(spark):
    with temporarily(spark, {"spark.hadoop.fs.s3a.secret.key": "not-a-real-one"}):
        assert storage_of(spark).hadoop["fs.s3a.secret.key"] == "not-a-real-one"


def test_a_write_that_loses_its_lease_never_commits(spark, tmp_path):
    leases, table = tmp_path / "_leases", tmp_path / "table"

    def be_taken_over_midway(batches):
        for file in leases.iterdir():
            file.unlink()
        time.sleep(120)
        yield from batches

    rows = spark.range(1, numPartitions=1).mapInArrow(be_taken_over_midway, "id long")
    with (
        pytest.raises(BusyError, match="lost its lease"),
        cancellable(spark) as cancel,
        lease(str(tmp_path), Storage(), cancel, seconds=10),
    ):
        rows.write.format("delta").save(str(table))
    assert not list(table.glob("_delta_log/*.json"))
