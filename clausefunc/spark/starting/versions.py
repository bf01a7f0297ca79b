"""Which releases of Spark, Delta and Java go together."""

import os
import re
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import pyspark

from clausefunc.errors import ClausefuncError


class Support(NamedTuple):
    delta: str  # the release that the tests run with, and that is fetched
    delta_lines: tuple[str, ...]  # all that have a build for this Spark
    java: range


SUPPORTED = {
    "3.5": Support("3.3.3", ("3.3",), range(8, 18)),
    "4.0": Support("4.0.1", ("4.0", "4.1", "4.2", "4.3", "4.4"), range(17, 22)),
    "4.1": Support("4.2.0", ("4.1", "4.2", "4.3", "4.4"), range(17, 22)),
    "4.2": Support("4.4.1", ("4.4",), range(17, 26)),
}


def line_of(version: str) -> str:
    """A line is a release without its patch level: 3.5 for 3.5.3-amzn-0."""
    return ".".join(version.split(".")[:2])


def support_for(spark: str) -> Support:
    if line_of(spark) not in SUPPORTED:
        raise ClausefuncError(
            f"clausefunc is not tested with Spark {spark}; use Spark {', '.join(SUPPORTED)}"
        )
    return SUPPORTED[line_of(spark)]


def check_pair(spark: str, delta: str) -> None:
    support = support_for(spark)
    if line_of(delta) not in support.delta_lines:
        raise ClausefuncError(
            f"clausefunc does not run on Spark {spark} with Delta {delta}; "
            f"with this Spark, use Delta {support.delta} (pip install delta-spark=={support.delta})"
        )


def delta_package(spark: str, scala: str, delta: str) -> str:
    """Maven's name for Delta's jar. From Delta 4.1 on, each line of Spark has its own."""
    check_pair(spark, delta)
    build = scala if line_of(delta) in ("3.3", "4.0") else f"{line_of(spark)}_{scala}"
    return f"io.delta:delta-spark_{build}:{delta}"


def spark_home() -> Path:
    return Path(os.environ.get("SPARK_HOME") or Path(pyspark.__file__).parent)


def installed_delta_package() -> str:
    """For the installed Spark. Delta's Python package is not needed, but its release is obeyed."""
    spark = pyspark.__version__
    cores = (re.match(r"spark-core_(.+?)-(.+)", jar.stem) for jar in spark_home().glob("jars/*"))
    if not (core := next(filter(None, cores), None)):
        raise ClausefuncError(f"{spark_home()} holds no Spark; set SPARK_HOME rightly, or unset it")
    if line_of(core[2]) != line_of(spark):
        raise ClausefuncError(
            f"SPARK_HOME has Spark {core[2]}, but Python has pyspark {spark}; "
            f"unset SPARK_HOME, or pip install 'pyspark=={line_of(core[2])}.*'"
        )
    try:
        delta = metadata.version("delta-spark")
    except metadata.PackageNotFoundError:
        delta = support_for(spark).delta
    return delta_package(spark, core[1], delta)
