"""The JVM's class-data archive, with which Spark starts in about two thirds of the time.

Each local session lists the classes that it loads. If the archive lacks many of them, a process
in the background makes a new one. A JVM ignores an archive that does not suit it.
"""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from clausefunc.keys import key_of
from clausefunc.machine import cache_folder

_WORTH_A_NEW_ARCHIVE = 2500  # classes and lambdas; a query loads about 20,000
_SECONDS_TO_MAKE = 3600  # at most; after that, the maker is taken to have died
_KEPT = 3  # installations; an archive takes about 200 MB
# Writes the draft, and then moves it and its list of classes into place.
_MAKE = """
nice "$0" -Xshare:dump -XX:SharedClassListFile=draft.txt -XX:SharedArchiveFile=draft.jsa -cp "$1" &&
mv -f draft.jsa classes.jsa && mv -f draft.txt classes.txt
"""


class ClassArchive:
    def __init__(self, java: Path, jars: Sequence[Path]) -> None:
        installation = [(str(file), file.stat().st_mtime_ns) for file in (java, *jars)]
        self.java, self.folder = java, cache_folder() / "classes" / key_of(installation)
        self._loaded = self.folder / f"loaded-{os.getpid()}.txt"

    def jvm_options(self) -> list[str]:
        self.folder.mkdir(parents=True, exist_ok=True)
        options, archive = [f"-XX:DumpLoadedClassList={self._loaded}"], self.folder / "classes.jsa"
        return [*options, f"-XX:SharedArchiveFile={archive}"] if archive.exists() else options

    def update(self, class_path: str) -> None:
        """Returns at once. A failure costs later starts some seconds, and nothing else."""
        with suppress(OSError):
            loaded = _entries(self._loaded)
            self._tidy()
            archived = _entries(self.folder / "classes.txt")
            if len(loaded.keys() - archived.keys()) >= _WORTH_A_NEW_ARCHIVE:
                with open(self.folder / "draft.txt", "x") as draft:  # one maker at a time
                    draft.writelines(f"{entry}\n" for entry in archived | loaded)
                subprocess.Popen(
                    ["sh", "-c", _MAKE, self.java, class_path],
                    cwd=self.folder,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )

    def _tidy(self) -> None:
        self._loaded.unlink()
        for file in (*self.folder.glob("draft.*"), *self.folder.glob("loaded-*")):
            if time.time() - file.stat().st_mtime > _SECONDS_TO_MAKE:
                file.unlink()
        by_last_use = sorted(self.folder.parent.iterdir(), key=os.path.getmtime, reverse=True)
        for unused in by_last_use[_KEPT:]:
            shutil.rmtree(unused, ignore_errors=True)


def _entries(class_list: Path) -> dict[str, None]:
    """An ordered set. Ids differ from run to run, and a class with a source is not on our path."""
    whole_lines = class_list.read_text().split("\n")[:-1] if class_list.exists() else []
    wanted = (line for line in whole_lines if not line.startswith("#") and " source: " not in line)
    return dict.fromkeys(re.sub(r" id: \d+$", "", line) for line in wanted)
