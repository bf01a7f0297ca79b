"""The JVM and the settings of a session that clausefunc starts itself.

conf/local.conf holds the same settings for spark-submit, and a test compares the two.
"""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import pyspark
from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException

from clausefunc.errors import ClausefuncError
from clausefunc.machine import account, cache_folder, usable_cores
from clausefunc.spark.starting.class_archive import ClassArchive
from clausefunc.spark.starting.jars import delta_jars
from clausefunc.spark.starting.versions import spark_home, support_for
from clausefunc.warehouse.scratch import scratch_folder

_JAVA_OPTIONS = "spark.driver.extraJavaOptions"
_CATALOG_FOLDER = "spark-warehouse"  # Spark makes it in the current folder, needed or not
_FOR_ALL_WORK = (
    "-XX:+UseParallelGC",
    "-XX:-UsePerfData",
    "-XX:MetaspaceSize=512m",  # or loading Spark's classes sets off full collections
    # Ten times the defaults: optimising the planner's code takes a core from the workers.
    "-XX:Tier4InvocationThreshold=50000",
    "-XX:Tier4CompileThreshold=150000",
    # A third of the defaults: that halves the compiler's work, and its code is as fast.
    "-XX:InlineSmallCode=700",
    "-XX:FreqInlineSize=100",
)
# Work of a few seconds is over before the JVM's second compiler has paid for itself.
_FOR_BRIEF_WORK = ("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=400m")


def local_settings(cores: int, *, brief: bool = False) -> dict[str, str]:
    return {
        "spark.master": f"local[{cores}]",
        "spark.driver.memory": "2g",
        _JAVA_OPTIONS: " ".join(_FOR_ALL_WORK + (_FOR_BRIEF_WORK if brief else ())),
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.inMemoryColumnarStorage.compressed": "false",  # ids and texts do not repeat
        # The defaults, 200 and 50, make every small query slow.
        "spark.sql.shuffle.partitions": str(cores),
        "spark.databricks.delta.snapshotPartitions": "1",
        "spark.sql.sources.parallelPartitionDiscovery.parallelism": str(cores),  # default: 10,000
    }


@contextmanager
def own_jvm(conf: Mapping[str, str], *, verbose: bool, brief: bool) -> Iterator[None]:
    """Starts the JVM, without a session. It ends with the process."""
    java, java_version = _find_java()
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    settings, archive = {"spark.ui.showConsoleProgress": "false", **conf}, None
    if conf.get("spark.master", "local").startswith("local"):
        settings = local_settings(usable_cores(), brief=brief) | settings
        if "spark.local.dir" not in conf and "SPARK_LOCAL_DIRS" not in os.environ:
            settings["spark.local.dir"] = str(scratch_folder())
        jars = [] if _brings_delta(conf) else delta_jars(conf)
        # Only classes on the JVM's own class path are archived. These go after Spark's.
        earlier = os.environ.get("SPARK_DIST_CLASSPATH")
        os.environ["SPARK_DIST_CLASSPATH"] = ":".join(filter(None, [earlier, *map(str, jars)]))
        if java_version >= 17:
            archive = ClassArchive(java, [*sorted(spark_home().glob("jars/*.jar")), *jars])
            settings[_JAVA_OPTIONS] += "".join(f' "{option}"' for option in archive.jvm_options())
    class_path = _start(_settings_without_a_home() | settings, verbose)
    had_catalog_folder = os.path.exists(_CATALOG_FOLDER)
    try:
        yield
    finally:
        if archive:
            archive.update(class_path)
        if not had_catalog_folder:
            with suppress(OSError):  # it is not there, or not empty
                os.rmdir(_CATALOG_FOLDER)


def _settings_without_a_home() -> dict[str, str]:
    """The JVM asks the user's account for the name and the home, and takes no notice of $HOME."""
    user = account()
    if not user:
        os.environ.setdefault("SPARK_USER", "clausefunc")
    has_home = user and os.access(user.pw_dir, os.W_OK)
    return {} if has_home else {"spark.jars.ivy": str(cache_folder() / "ivy")}


def _start(settings: Mapping[str, str], verbose: bool) -> str:
    """Returns the JVM's class path."""
    with tempfile.TemporaryFile() as log:
        try:
            with _inherited_output(sys.stderr.fileno() if verbose else log.fileno()):
                SparkContext._ensure_initialized(conf=SparkConf().setAll([*settings.items()]))
        except (PySparkException, Py4JError) as error:
            log.seek(0)
            raise ClausefuncError(_why_not_started(log.read().decode(errors="replace"))) from error
    return str(SparkContext._jvm.System.getProperty("java.class.path"))  # type: ignore[union-attr]


def _brings_delta(conf: Mapping[str, str]) -> bool:
    named = conf.get("spark.jars", "") + conf.get("spark.jars.packages", "")
    return "delta-spark" in named or any(spark_home().glob("jars/*delta-spark*"))


def _find_java() -> tuple[Path, int]:
    """The program, and its version if its installation tells that (else 0)."""
    allowed, home = support_for(pyspark.__version__).java, os.environ.get("JAVA_HOME")
    way_out = f"Spark {pyspark.__version__} needs Java {allowed[0]} to {allowed[-1]}"
    if not (found := shutil.which(f"{home}/bin/java" if home else "java")):
        raise ClausefuncError(f"{way_out}: install it, or set JAVA_HOME to it")
    java = Path(found).resolve()
    release = java.parent.parent / "release"
    stated = release.exists() and re.search(r'JAVA_VERSION="(?:1\.)?(\d+)', release.read_text())
    version = int(stated[1]) if stated else 0
    if version and version not in allowed:
        raise ClausefuncError(f"{way_out}, and {java} is Java {version}: set JAVA_HOME to another")
    return java, version


@contextmanager
def _inherited_output(target: int) -> Iterator[None]:
    """The JVM and its workers keep the standard streams that they were started with."""
    saved = [os.dup(stream) for stream in (1, 2)]
    try:
        for stream in (1, 2):
            os.dup2(target, stream)
        yield
    finally:
        for stream, original in zip((1, 2), saved, strict=True):
            os.dup2(original, stream)
            os.close(original)


def _why_not_started(log: str) -> str:
    if "unresolved dependency" in log or "download failed" in log:
        return (
            "cannot fetch spark.jars.packages from Maven Central. Set "
            "DEFAULT_ARTIFACT_REPOSITORY to a mirror, or give the jars as spark.jars"
        )
    causes = [line for line in log.splitlines() if "Exception" in line or "Error" in line]
    return f"Spark did not start: {causes[0] if causes else 'add --verbose to see why'}"
