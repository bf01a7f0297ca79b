"""Nights as whole processes, beside an older release in turns.

python -m benchmarks.nights OLD_ENVIRONMENT/bin/clausefunc --data DIR
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.harness import CLAUSEFUNC, ROOT, Bench, header, row, tokens_in

_FILES = 10_000


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float

    def __sub__(self, other: "Cost") -> "Cost":
        return Cost(self.seconds - other.seconds, self.cpu_seconds - other.cpu_seconds)


def night(program: Sequence[object], corpus: Path, warehouse: Path) -> Cost:
    """The JVM and its workers are nobody's children at their end, so their time is sampled."""
    environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "1"}
    # The older release and its workers must not find this checkout, on the path or in the folder.
    environment["PYTHONPATH"] = str(ROOT) if program == CLAUSEFUNC else ""
    command = [*map(str, program), "tag-corpus", str(corpus), "--warehouse", str(warehouse)]
    used, start = {}, time.perf_counter()
    with psutil.Popen(
        command, env=environment, cwd=corpus.parent, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                for each in (process, *process.children(recursive=True)):
                    used[each.pid] = sum(each.cpu_times()[:2])
            time.sleep(0.1)
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return Cost(time.perf_counter() - start, sum(used.values()))


def compare(programs: Sequence[Sequence[object]], corpus: Path, name: str) -> list[Cost]:
    """Each program has a warehouse of its own beside the corpus."""
    costs = [
        night(program, corpus, corpus.with_name(f"{corpus.name}-warehouse-{number}"))
        for number, program in enumerate(programs)
    ]
    show(name, *costs)
    return costs


def show(name: str, old: Cost, new: Cost) -> None:
    ratios = new.seconds / old.seconds, new.cpu_seconds / old.cpu_seconds
    row(name, old.seconds, new.seconds, ratios[0], old.cpu_seconds, new.cpu_seconds, ratios[1])


def many_files(bench: Bench, programs: Sequence[Sequence[object]]) -> None:
    corpus = shutil.copytree(bench.small_files(_FILES, 30), bench.scratch / "many")
    compare(programs, corpus, f"{_FILES:,} files, the first night")
    for round_number in range(1 if bench.quick else 3):
        for number in range(round_number, _FILES, 100):
            with (corpus / f"{number}.txt").open("a") as file:
                file.write(" It was changed.")
        compare(programs, corpus, "1% changed")
    compare(programs, corpus, "nothing changed")


def further_tokens(bench: Bench, programs: Sequence[Sequence[object]]) -> None:
    small, large = (bench.text(size) for size in (10_000, 500_000 if bench.quick else 2_000_000))
    costs = [compare(programs, text, f"{tokens_in(text):,} tokens") for text in (small, large)]
    show("the further tokens", *(more - less for less, more in zip(*costs, strict=True)))


if __name__ == "__main__":
    parts = {"files": many_files, "tokens": further_tokens}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path, help="the older release's clausefunc command")
    parser.add_argument("--data", type=Path, required=True, help="holds masc/ and craft/")
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    header("night", "old, s", "new, s", "ratio", "old, CPU s", "new, CPU s", "ratio")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.data.resolve(), Path(scratch), arguments.quick)
        for name in [arguments.only] if arguments.only else parts:
            parts[name](bench, [[arguments.old.absolute()], CLAUSEFUNC])
