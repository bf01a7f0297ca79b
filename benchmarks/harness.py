"""Inputs, timing and printing for all benchmarks."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from threading import Event, Thread

import psutil

from clausefunc.cli.tally import Tally
from clausefunc.reading.blocks import Parsed, ReadOptions
from clausefunc.reading.files import read
from clausefunc.reading.paths import find_files
from clausefunc.storage import Storage
from clausefunc.syntax.batch import Batch

ROOT = Path(__file__).parent.parent
PEERS = ROOT / "benchmarks" / "peers"
CLAUSEFUNC = [sys.executable, "-m", "clausefunc"]
_CHARS_PER_TOKEN = 5.4


@dataclass
class Measured:
    seconds: float = 0.0
    megabytes: float = 0.0  # the peak of the largest Python process
    jvm_megabytes: float = 0.0


@dataclass(frozen=True)
class Bench:
    data: Path
    scratch: Path
    quick: bool
    models: Sequence[str] = ()

    def paragraphs(self, tokens: int) -> list[str]:
        """About that many tokens of MASC and CRAFT in turn, repeated beyond a million."""
        masc, craft = (sorted(self.data.glob(f"{name}/text/*/*")) for name in ("masc", "craft"))
        files = [file for at, one in enumerate(craft) for file in (*masc[at :: len(craft)], one)]
        chosen, size = [], 0
        for file in cycle(files):
            for paragraph in filter(str.strip, re.split(r"\n\s*\n", file.read_text("utf-8"))):
                chosen.append(paragraph)
                size += len(paragraph)
                if size > tokens * _CHARS_PER_TOKEN:
                    return chosen
        raise FileNotFoundError(f"no raw text under {self.data}")

    def file(self, name: str, make: Callable[[], str]) -> Path:
        path = self.scratch / name
        if not path.exists():
            path.write_text(make(), "utf-8")
        return path

    def text(self, tokens: int) -> Path:
        return self.file(f"text-{tokens}.txt", lambda: "\n\n".join(self.paragraphs(tokens)))

    def small_files(self, count: int, tokens_each: int) -> Path:
        folder = self.scratch / f"files-{count}x{tokens_each}"
        if not folder.exists():
            folder.mkdir()
            words = cycle("\n\n".join(self.paragraphs(count * tokens_each)).split(" "))
            for number in range(count):
                text = " ".join(islice(words, tokens_each * 5 // 6))
                (folder / f"{number}.txt").write_text(text, "utf-8")
        return folder

    def endless(self, times: int = 1) -> Path:
        """One sentence of about 47,000 tokens, that many times over."""
        parts = [" ".join(filter(str.isalpha, p.split())) for p in self.paragraphs(70_000)]
        return self.file(f"endless-{times}.txt", lambda: ", ".join(parts * times))

    def model(self, layer: str, learner: str, corpus: str) -> Path:
        folder = self.scratch / f"{layer}-{learner}"
        if not folder.exists():
            command("train", layer, self.data / corpus, "--learner", learner, "--out", folder)
        return folder


def batch_of(*paths: Path) -> Batch:
    return Tally().read_whole([str(path) for path in paths], ReadOptions(), Storage())


def tokens_in(path: Path) -> int:
    items = read(find_files([str(path)], Storage()), ReadOptions(), Storage())
    return sum(len(item.batch.words) for item in items if isinstance(item, Parsed))


def _descendants() -> set[psutil.Process]:
    return set(psutil.Process().children(recursive=True))


@contextmanager
def measuring(ignored: Collection[psutil.Process] = ()) -> Iterator[Measured]:
    """Wall time, and the memory of the Python processes under this one."""
    result, done = Measured(), Event()

    def watch() -> None:
        while not done.wait(0.2):
            for child in _descendants().difference(ignored):
                with suppress(psutil.Error, OSError):
                    status = Path(f"/proc/{child.pid}/status").read_text()
                    peak = (
                        int(found[1]) / 1024
                        if (found := re.search(r"VmHWM:\s*(\d+)", status))
                        else 0
                    )
                    if "python" in child.exe():
                        result.megabytes = max(result.megabytes, peak)
                    elif "java" in child.exe():
                        result.jvm_megabytes = max(result.jvm_megabytes, peak)

    Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    yield result
    result.seconds = time.perf_counter() - start
    done.set()


def process(*arguments: object, cores: int | None = None, **variables: str) -> Measured:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    with measuring(ignored=_descendants()) as result:  # such as idle Spark workers
        finished = subprocess.run(
            ["taskset", "-c", ",".join(map(str, allowed)), *map(str, arguments)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            env={**os.environ, **variables},
        )
    if finished.returncode:
        raise RuntimeError(f"{arguments} failed:\n{finished.stderr[-2000:]}")
    return result


def command(*arguments: object, cores: int | None = None, **variables: str) -> Measured:
    return process(*CLAUSEFUNC, *arguments, cores=cores, **variables)


def header(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def row(*cells: object) -> None:
    shown = [f"{c:,.{0 if c >= 1000 else 2}f}" if isinstance(c, float) else str(c) for c in cells]
    print("|", " | ".join(shown), "|", flush=True)


def speed_header() -> None:
    header("what", "tokens", "seconds", "tokens/s", "peak MB")


def speed_row(name: str, tokens: int, result: Measured) -> None:
    row(name, f"{tokens:,}", result.seconds, tokens / result.seconds, round(result.megabytes) or "")
