"""Spark commands as whole processes, in turns with an older release and with another Spark.

python -m benchmarks.platforms OLD_ENVIRONMENT/bin/python [--pair OTHER_SPARK/bin/python --data DIR]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

from benchmarks.harness import ROOT, Bench, header, row
from clausefunc.machine import cache_folder

QUERIES = [
    "SELECT kind, count(*) FROM clauses GROUP BY kind",
    "SELECT lemma, count(*) AS n FROM clauses GROUP BY lemma ORDER BY n DESC LIMIT 5",
    "SELECT text FROM clauses WHERE kind = 'adverbial'",
    "SELECT count(*) FROM sentences",
    "SELECT pos, count(*) FROM tokens GROUP BY pos",
    "SELECT doc_id, clauses_per_sentence FROM document_stats",
    "SELECT subject, verb FROM clauses WHERE lemma = 'say'",
    "SELECT max(depth) FROM clauses",
]


class Release:
    def __init__(self, python: Path, scratch: Path, *, is_old: bool = False) -> None:
        self.python, self.folder = python.absolute(), Path(tempfile.mkdtemp(dir=scratch))
        self.environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "1"}
        self.environment["PYTHONPATH"] = "" if is_old else str(ROOT)

    def start(self, *arguments: object, **pipes: int) -> subprocess.Popen:
        command = [self.python, "-m", "clausefunc", *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes)

    def cost(self, *arguments: object) -> tuple[float, float]:
        """Wall and CPU seconds. The JVM outlives the command, so its CPU time is sampled."""
        wait_for_archives()
        start, used = time.perf_counter(), {}
        process = self.start(*arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                root = psutil.Process(process.pid)
                for member in (root, *root.children(recursive=True)):
                    used[member.pid] = sum(member.cpu_times()[:2])
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.2)
        if process.returncode:
            raise RuntimeError(f"{arguments} failed under {self.python}")
        return time.perf_counter() - start, sum(used.values())

    def shell(self) -> Iterator[float]:
        """Seconds until each query is answered; the first includes the start."""
        start, pipes = time.perf_counter(), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with self.start("sql", "--warehouse", "small", **pipes) as shell:
            for query in QUERIES:
                shell.stdin.write(f"{query}; SELECT 'answered';\n".encode())
                shell.stdin.flush()
                next(line for line in shell.stdout if line.strip() == b"answered")
                yield time.perf_counter() - start
                while shell.stdout.readline().strip() != b"answered":  # the header comes first
                    pass
                start = time.perf_counter()


def wait_for_archives() -> None:
    deadline = time.monotonic() + 300
    while any(cache_folder().glob("classes/*/draft.txt")) and time.monotonic() < deadline:
        time.sleep(1)


def compare(work: str, releases: dict[str, Release], rounds: int, *arguments: object) -> None:
    costs = {name: [] for name in releases}
    for number in range(rounds):
        for name, release in releases.items():
            costs[name].append(release.cost(*(str(a).format(round=number) for a in arguments)))
    medians = {name: [*map(median, zip(*costs[name], strict=True))] for name in costs}
    for name, (wall, cpu) in medians.items():
        row(work, name, wall, wall / medians["old"][0], cpu, cpu / medians["old"][1])


def main(arguments: argparse.Namespace, scratch: Path) -> None:
    releases = {
        "old": Release(arguments.old, scratch, is_old=True),
        "new": Release(Path(sys.executable), scratch),
        **({"new, other Spark": Release(arguments.pair, scratch)} if arguments.pair else {}),
    }
    query = "sql", QUERIES[0], "--warehouse", "small"
    for release in releases.values():
        release.cost("tag-corpus", ROOT / "examples/articles", "--warehouse", "small")
    header("work", "release", "seconds", "of the old", "CPU seconds", "of the old")
    compare("one query", releases, arguments.rounds, *query)
    if arguments.data:
        text = Bench(arguments.data.resolve(), scratch, quick=False).text(arguments.tokens)
        night = "tag-corpus", text, "--warehouse", "large-{round}"
        compare("a first night", releases, arguments.rounds, *night)
        tagging = f"SELECT sum(size(tag_sentences(value))) FROM text.`{text}`"
        compare("`tag_sentences`", releases, arguments.rounds, "sql", tagging)
    first, *further = releases["new"].shell()
    header(
        "shell: first query, seconds", "further ones, seconds", "median / first", "worst / first"
    )
    listed = ", ".join(f"{seconds:.2f}" for seconds in further)
    row(first, listed, f"{median(further) / first:.3f}", f"{max(further) / first:.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path, help="the Python that has the older release")
    parser.add_argument("--pair", type=Path, help="a Python with another pyspark")
    parser.add_argument("--data", type=Path, help="holds masc/ and craft/; adds tagging")
    parser.add_argument("--tokens", type=int, default=330_000)
    parser.add_argument("--rounds", type=int, default=3)
    with tempfile.TemporaryDirectory() as folder:
        main(parser.parse_args(), Path(folder))
