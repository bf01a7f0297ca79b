"""A Spark session with Delta: spark-submit's, or a quiet local one."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from logging import CRITICAL, getLogger
from pathlib import Path

import pyspark
from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.logger import PySparkLogger
from pyspark.sql import SparkSession

from clausefunc.errors import ClausefuncError
from clausefunc.machine import usable_cores
from clausefunc.storage import Storage, normalise

_log = getLogger(__name__)
_SPARK_LINE = ".".join(pyspark.__version__.split(".")[:2])
DELTA_PACKAGE = f"io.delta:delta-spark_{_SPARK_LINE}_2.13:{version('delta-spark')}"
_EXTENSION = "io.delta.sql.DeltaSparkSessionExtension"
_CATALOG = "org.apache.spark.sql.delta.catalog.DeltaCatalog"
_CORES = usable_cores()
_JVM_OPTIONS = (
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
_LOCAL = {
    "spark.master": f"local[{_CORES}]",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.memory": "2g",
    "spark.driver.extraJavaOptions": " ".join(_JVM_OPTIONS),
    "spark.ui.enabled": "false",
    "spark.sql.inMemoryColumnarStorage.compressed": "false",  # ids and texts do not repeat
    # The defaults, 200 and 50, make every small query slow.
    "spark.sql.shuffle.partitions": str(_CORES),
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": str(_CORES),  # vacuum: 10,000
}


@contextmanager
def open_session(conf: Mapping[str, str], *, verbose: bool = False) -> Iterator[SparkSession]:
    """Spark's failures come out as short messages. The JVM ends with the process."""
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    if not verbose:
        PySparkLogger.getLogger("SQLQueryContextLogger").setLevel(CRITICAL)
        PySparkLogger.getLogger("DataFrameQueryContextLogger").setLevel(CRITICAL)
    is_submitted = "PYSPARK_GATEWAY_PORT" in os.environ or SparkSession.getActiveSession()
    spark = _join(conf) if is_submitted else _launch(conf, verbose)
    if not verbose:
        spark.sparkContext.setLogLevel("OFF")
    try:
        yield spark
    except (PySparkException, Py4JError) as error:
        if verbose:
            raise
        raise ClausefuncError(_essence(error)) from error


def storage_of(spark: SparkSession) -> Storage:
    return Storage.for_spark(spark.conf.getAll)


def _join(conf: Mapping[str, str]) -> SparkSession:
    spark = SparkSession.builder.config(map={"spark.log.level": "ERROR", **conf}).getOrCreate()
    if _EXTENSION not in (spark.conf.get("spark.sql.extensions", None) or ""):
        raise ClausefuncError(
            "this Spark has no Delta. Give spark-submit --properties-file conf/local.conf, or "
            f"--packages {DELTA_PACKAGE} --conf spark.sql.extensions={_EXTENSION} "
            f"--conf spark.sql.catalog.spark_catalog={_CATALOG}"
        )
    return spark


def _launch(conf: Mapping[str, str], verbose: bool) -> SparkSession:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which(f"{home}/bin/java" if home else "java"):
        raise ClausefuncError("Spark needs Java 17 or 21: install it, or set JAVA_HOME to it")
    is_local = conf.get("spark.master", "local").startswith("local")
    settings = {
        "spark.app.name": "clausefunc",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.catalog.spark_catalog": _CATALOG,
        **(_LOCAL if is_local else {}),
        **conf,
    }
    _append(settings, "spark.sql.extensions", _EXTENSION)
    if jars := delta_jars():
        _append(settings, "spark.jars", ",".join(map(str, jars)))
    else:
        _log.info("fetching Delta's jars; later starts work offline")
        _append(settings, "spark.jars.packages", DELTA_PACKAGE)
    with tempfile.TemporaryFile() as log:
        try:
            with _inherited_output(sys.stderr.fileno() if verbose else log.fileno()):
                spark = SparkSession.builder.config(map=dict(settings)).getOrCreate()
        except (PySparkException, Py4JError) as error:
            log.seek(0)
            raise ClausefuncError(_why_not_started(log.read().decode(errors="replace"))) from error
    if not jars and "spark.jars.packages" not in conf:
        _keep_jars(spark)
    return spark


def delta_jars() -> list[Path]:
    """The user's own jars, or those kept from the first start."""
    own = os.environ.get("CLAUSEFUNC_JARS")
    jars = sorted((Path(own) if own else _jar_cache()).glob("*.jar"))
    if own and not any("delta-spark" in jar.name for jar in jars):
        raise ClausefuncError(f"CLAUSEFUNC_JARS is {own}, which has no jar of {DELTA_PACKAGE}")
    return jars


def _jar_cache() -> Path:
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(cache, "clausefunc", DELTA_PACKAGE.replace(":", "-"))


def _keep_jars(spark: SparkSession) -> None:
    """Asking Ivy again would cost seconds at every start, even with all jars in its cache."""
    fetched = (spark.conf.get("spark.repl.local.jars", None) or "").split(",")
    try:
        _jar_cache().parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_jar_cache().parent) as scratch:
            draft = Path(scratch, "jars")
            draft.mkdir()
            for jar in fetched:
                shutil.copy(normalise(jar), draft)
            draft.rename(_jar_cache())
    except OSError as error:
        _log.debug("not keeping Delta's jars: %s", error)


def _append(settings: dict[str, str], key: str, value: str) -> None:
    if value not in settings.get(key, ""):
        settings[key] = ",".join(filter(None, [settings.get(key), value]))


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
            f"cannot fetch {DELTA_PACKAGE} or another package from Maven Central. Set "
            "DEFAULT_ARTIFACT_REPOSITORY to a mirror, or CLAUSEFUNC_JARS to a folder with the jars"
        )
    if "UnsupportedClassVersionError" in log:
        return "this Java is too old for Spark: install Java 17 or 21, or set JAVA_HOME to it"
    causes = [line for line in log.splitlines() if "Exception" in line or "Error" in line]
    return f"Spark did not start: {causes[0] if causes else 'add --verbose to see why'}"


def _essence(error: Exception) -> str:
    text = str(error)
    if raised := re.findall(r"^clausefunc\.errors\.\w+: (.*)", text, re.MULTILINE):
        return str(raised[-1])
    if "Traceback" in text and (raised := re.findall(r"(?m)^[\w.]+Error\b.*", text)):
        return f"a task failed with {raised[-1]} (--verbose shows more)"
    return re.split(r";?\n\tat |;\n['A-Z]|\n+JVM stacktrace", text)[0].strip()
