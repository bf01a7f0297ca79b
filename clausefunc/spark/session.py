"""A Spark session with Delta: the caller's own, spark-submit's, or a quiet local one."""

import os
import re
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from logging import CRITICAL
from typing import Any

import pyspark
from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from clausefunc.errors import ClausefuncError
from clausefunc.machine import account
from clausefunc.spark.starting.jars import delta_jars
from clausefunc.spark.starting.local import own_jvm
from clausefunc.spark.starting.versions import check_pair, support_for
from clausefunc.storage import Storage

_EXTENSION = "io.delta.sql.DeltaSparkSessionExtension"
_CATALOG = "org.apache.spark.sql.delta.catalog.DeltaCatalog"
_KIND_OF_CATALOG = "spark.sql.catalogImplementation"  # a running session keeps its own
SPARK_ERRORS = PySparkException, Py4JError


@contextmanager
def open_session(
    conf: Mapping[str, str], *, verbose: bool = False, brief: bool = False
) -> Iterator[SparkSession]:
    """Spark's failures come out as short messages. A JVM that this starts ends with the process.

    `brief` says that the work will take seconds, so that a quick start matters most.
    """
    try:
        if running := _running_session():
            changeable = {key: conf[key] for key in conf if key != _KIND_OF_CATALOG}
            with temporarily(running, changeable):
                yield running
        elif "PYSPARK_GATEWAY_PORT" in os.environ:  # spark-submit has started the JVM
            yield _create(conf, verbose)
        else:
            with own_jvm(conf, verbose=verbose, brief=brief):
                yield _create(conf, verbose)
    except SPARK_ERRORS as error:
        if verbose:
            raise
        raise ClausefuncError(essence(error)) from error


def storage_of(spark: SparkSession) -> Storage:
    """SET is the one way to list settings in every version, but it hides secret values."""
    keys = [row.key for row in spark.sql("SET").collect()]
    wanted = (key for key in keys if key.startswith(("spark.hadoop.fs.", "fs.")))
    return Storage.for_spark({key: spark.conf.get(key) or "" for key in wanted})


def require_delta(spark: SparkSession) -> None:
    """Refuses a session without Delta, or with releases that do not go together."""
    if "DATABRICKS_RUNTIME_VERSION" in os.environ:  # there, Delta is a part of Spark
        return
    support = support_for(spark.version)
    if _EXTENSION not in (spark.conf.get("spark.sql.extensions", None) or ""):
        raise ClausefuncError(
            f"this Spark session has no Delta. Start it with the jars of Delta {support.delta}, "
            f"spark.sql.extensions={_EXTENSION} and spark.sql.catalog.spark_catalog={_CATALOG}"
        )
    if delta := _delta_version():
        check_pair(spark.version, delta)


@contextmanager
def temporarily(spark: SparkSession, settings: Mapping[str, Any]) -> Iterator[None]:
    """Afterwards each setting is as it was, or unset again: the session may be a notebook's."""
    before = {key: spark.conf.get(key, None) for key in settings}
    changed = [key for key in settings if before[key] != str(settings[key])]
    try:
        for key in changed:
            spark.conf.set(key, settings[key])
        yield
    finally:
        for key in changed:
            if (value := before[key]) is None:
                spark.conf.unset(key)
            else:
                spark.conf.set(key, value)


@contextmanager
def cancellable(spark: SparkSession) -> Iterator[Callable[[], None]]:
    """Gives a function with which another thread can cancel the jobs that this thread starts."""
    context, tag = spark.sparkContext, f"clausefunc-{uuid.uuid4().hex}"
    context.addJobTag(tag)
    try:
        yield lambda: context.cancelJobsWithTag(tag)
    finally:
        with suppress(Py4JError, OSError):  # if the JVM has died, that is the error to report
            context.removeJobTag(tag)


def essence(error: Exception) -> str:
    """The cause of one of Spark's errors, without the plan and the stack."""
    text = str(error)
    if raised := re.findall(r"^clausefunc\.errors\.\w+: (.*)", text, re.MULTILINE):
        return str(raised[-1])
    if "Traceback" in text and (raised := re.findall(r"(?m)^[\w.]+Error\b.*", text)):
        return f"a task failed with {raised[-1]} (--verbose shows more)"
    if isinstance(error, Py4JError) and (causes := re.findall(r"(?m)^Caused by: \S+: (.*)", text)):
        return str(causes[-1])
    return re.split(r";?\n\tat |;\n['A-Z]|\n+JVM stacktrace", text)[0].strip()


def _running_session() -> SparkSession | None:
    with suppress(PySparkException):
        return SparkSession.active()
    return None


def _create(conf: Mapping[str, str], verbose: bool) -> SparkSession:
    """In a JVM that runs already. Delta is added unless the JVM came with it."""
    SparkContext._ensure_initialized()
    if not account():  # Hadoop would fail to look up the user's name, even for local files
        users = _jvm().org.apache.hadoop.security.UserGroupInformation
        users.setLoginUser(users.createRemoteUser(os.environ.get("HADOOP_USER_NAME", "clausefunc")))
    settings = {**dict(SparkConf().getAll()), **conf}
    if settings.get("spark.app.name", "pyspark-shell") == "pyspark-shell":
        settings["spark.app.name"] = "clausefunc"
    settings.setdefault("spark.sql.catalog.spark_catalog", _CATALOG)
    _append(settings, "spark.sql.extensions", _EXTENSION)
    if delta := _delta_version():
        check_pair(pyspark.__version__, delta)
    else:
        loader = _jvm().Thread.currentThread().getContextClassLoader()
        for jar in delta_jars(settings):
            loader.addURL(_jvm().java.net.URL(jar.as_uri()))
            _append(settings, "spark.jars", jar.as_uri())
    if not verbose:
        settings["spark.log.level"] = "OFF"
    spark = SparkSession.builder.config(map=dict(settings)).getOrCreate()
    if not verbose:
        _silence_query_logs()
    return spark


def _silence_query_logs() -> None:
    """From Spark 4 on, these print each error a second time, as JSON."""
    with suppress(ImportError):
        from pyspark.logger import PySparkLogger

        for name in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
            PySparkLogger.getLogger(name).setLevel(CRITICAL)


def _jvm() -> Any:
    return SparkContext._jvm


def _delta_version() -> str | None:
    """Of the jar that the JVM has. None without one, and for a client of Spark Connect."""
    with suppress(TypeError, AttributeError):  # py4j takes an unknown class for a package
        return str(_jvm().io.delta.package.VERSION())
    return None


def _append(settings: dict[str, str], key: str, value: str) -> None:
    if value not in settings.get(key, ""):
        settings[key] = ",".join(filter(None, [settings.get(key), value]))
