"""Delta's jars: fetched once by Spark's own Ivy, and then kept.

Asking Ivy at every start would cost seconds, even with all jars in its cache.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from logging import getLogger
from pathlib import Path

from clausefunc.errors import ClausefuncError
from clausefunc.machine import cache_folder, home_cache
from clausefunc.spark.starting.versions import installed_delta_package, spark_home

_log = getLogger(__name__)
_MIRROR_SETTINGS = ("spark.jars.ivySettings", "spark.jars.repositories")


def delta_jars(settings: Mapping[str, str]) -> list[Path]:
    """The user's own jars, or the kept ones. `settings` may name a mirror to fetch them from."""
    package = installed_delta_package()
    if own := os.environ.get("CLAUSEFUNC_JARS"):
        jars = _jars_in(Path(own).absolute())
        if not any(package.split(":")[1] in jar.name for jar in jars):
            raise ClausefuncError(f"CLAUSEFUNC_JARS is {own}, which has no jar of {package}")
        return jars
    name = package.replace(":", "-")
    for cache in filter(None, [home_cache(), cache_folder()]):
        if jars := _jars_in(cache / name):
            return jars
    _fetch(package, cache_folder() / name, settings)
    return _jars_in(cache_folder() / name)


def _jars_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.jar")) if os.access(folder, os.R_OK) else []


def _fetch(package: str, folder: Path, settings: Mapping[str, str]) -> None:
    """spark-submit fetches a job's packages before it runs the job, which here is empty."""
    _log.info("fetching Delta's jars; later starts work offline")
    with tempfile.TemporaryDirectory(dir=folder.parent) as ivy:
        job = Path(ivy, "nothing.py")
        job.touch()
        conf = {key: settings[key] for key in _MIRROR_SETTINGS if key in settings}
        conf |= {"spark.jars.ivy": ivy, "spark.pyspark.driver.python": sys.executable}
        command = [f"{spark_home()}/bin/spark-submit", "--master", "local", "--packages", package]
        command += [part for key in conf for part in ("--conf", f"{key}={conf[key]}")]
        environment = {**os.environ, "SPARK_HOME": str(spark_home())}
        done = subprocess.run([*command, job], capture_output=True, text=True, env=environment)
        fetched = Path(ivy, "jars")
        if not _jars_in(fetched):  # Ivy fills this folder only once it has everything
            _log.debug("%s", done.stderr)
            raise ClausefuncError(
                f"cannot fetch {package} from Maven Central. Set DEFAULT_ARTIFACT_REPOSITORY to "
                "a mirror, or CLAUSEFUNC_JARS to a folder with the jars"
            )
        with suppress(OSError):  # another process was quicker
            fetched.rename(folder)
