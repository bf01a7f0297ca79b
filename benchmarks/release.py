"""`tag` on one core beside an older release, in turns, and its memory at ten times the input.

python -m benchmarks.release OLD_ENVIRONMENT/bin/clausefunc --data DIR
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import CLAUSEFUNC, ROOT, Bench, header, row

_PREDICATES = ["--to", "csv", "--rows", "predicates"]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def cost_of(command: Sequence[object], *, is_old: bool = False) -> Cost:
    environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "1"}
    if is_old:
        environment.pop("PYTHONPATH", None)  # it would find this checkout
    on_one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0))), *map(str, command)]
    start = time.perf_counter()
    process = subprocess.Popen(on_one_core, stdout=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return Cost(
        time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


def compare(old: Path, text: Path, rounds: int, outputs: dict[str, list[str]]) -> None:
    """The old release always writes JSON Lines. Each figure is the median of the rounds."""
    before, after = [], {name: [] for name in outputs}
    for _ in range(rounds):
        before.append(cost_of([old, "tag", text], is_old=True))
        for name, options in outputs.items():
            after[name].append(cost_of([*CLAUSEFUNC, "tag", text, *options]))
    for name, costs in after.items():
        was, now = (Cost(*map(statistics.median, zip(*c, strict=True))) for c in (before, costs))
        ratios = now.seconds / was.seconds, now.cpu_seconds / was.cpu_seconds
        row(name, was.seconds, now.seconds, *ratios, round(was.megabytes), round(now.megabytes))


def run(bench: Bench, old: Path, tokens: int, rounds: int) -> None:
    small = ROOT / "examples/articles/harbour.txt"
    cost_of([old, "tag", small], is_old=True)  # these two compile the kernels
    cost_of([*CLAUSEFUNC, "tag", small])
    header("work", "old, s", "new, s", "new/old", "new/old, CPU", "old, MB", "new, MB")
    compare(old, small, 3 * rounds, {"one small file": []})
    large = {"text to JSON Lines": [], "text to CSV of predicates": _PREDICATES}
    compare(old, bench.text(tokens), rounds, large)


def memory(bench: Bench, tokens: int) -> None:
    header("peak MB", f"{tokens:,} tokens", "ten times as many")
    for to, rows in (("jsonl", "sentences"), ("csv", "predicates"), ("parquet", "documents")):
        commands = (
            [*CLAUSEFUNC, "tag", bench.text(size), "--to", to, "--rows", rows]
            for size in (tokens, 10 * tokens)
        )
        row(f"{rows} to {to}", *(round(cost_of(command).megabytes) for command in commands))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path, help="the older release's clausefunc command")
    parser.add_argument("--data", type=Path, required=True, help="holds masc/ and craft/")
    parser.add_argument("--tokens", type=int, default=330_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--memory", action="store_true", help="also that; it takes minutes")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.data.resolve(), Path(scratch), quick=False)
        run(bench, arguments.old, arguments.tokens, arguments.rounds)
        if arguments.memory:
            memory(bench, arguments.tokens)
