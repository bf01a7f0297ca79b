"""The memory-based learner beside TiMBL, on one fold of Table 1's 28 plain set-ups.

With --quick, TiMBL classifies only a sample in the slow set-ups, those with words. Its time for the
whole fold is then estimated from its time with the sample and with a single query.
"""

import time

import numpy as np
import pandas as pd

from benchmarks.harness import Bench, batch_of, header, process, row
from clausefunc.features.coding import Coding
from clausefunc.learners.memory import Memory
from clausefunc.syntax.selection import folds_of, select
from clausefunc.taggers.papers.memory_clauses import ROWS, Windows

_SAMPLE = 600


def run(bench: Bench) -> None:
    corpus = batch_of(bench.data / "conll2001/train3")
    held_out = folds_of(len(corpus), 10) == 0
    train, test = Windows(select(corpus, ~held_out)), Windows(select(corpus, held_out))
    classes = train.classes("w", "starts")
    Memory.build(classes[:9, None], classes[:9], 2, "none").predict(
        classes[:9, None]
    )  # loads kernels
    header("set-up", "context", "TiMBL, s", "ours, s", "ratio", "differing predictions")
    totals = np.zeros(4)
    for name in ROWS[:7]:
        for context in range(4):
            start = time.perf_counter()
            features = train.features(name, context)
            coding = Coding.of(features)
            rows, queries = coding.encode(features), coding.encode(test.features(name, context))
            ours = Memory.build(rows, classes, 2, "gain_ratio").predict(queries, ties="timbl")
            seconds = time.perf_counter() - start
            asked = np.arange(
                0,
                len(queries),
                len(queries) // _SAMPLE if bench.quick and context and "w" in name else 1,
            )
            _write(bench, "train", rows, classes)
            their_seconds, theirs = _timbl(bench, queries[asked])
            if len(asked) < len(queries):
                learning = _timbl(bench, queries[:1])[0]
                their_seconds = learning + max(their_seconds - learning, 0) * len(queries) / len(
                    asked
                )
            differing = int((theirs != ours[asked]).sum())
            row(
                name,
                context,
                their_seconds,
                seconds,
                their_seconds / seconds,
                f"{differing} of {len(asked)}",
            )
            totals += their_seconds, seconds, differing, len(asked)
    row("all", "", *totals[:2], totals[0] / totals[1], f"{totals[2]:.0f} of {totals[3]:.0f}")


def _write(bench: Bench, name: str, rows: np.ndarray, classes: np.ndarray) -> None:
    pd.DataFrame(np.column_stack([rows, classes])).to_csv(
        bench.scratch / name, sep=" ", header=False, index=False
    )


def _timbl(bench: Bench, queries: np.ndarray) -> tuple[float, np.ndarray]:
    _write(bench, "test", queries, np.zeros(len(queries), int))
    train, test, out = (bench.scratch / name for name in ("train", "test", "out"))
    result = process("timbl", "-f", train, "-t", test, "-o", out, "-F", "Columns", "+vs", cores=1)
    return result.seconds, np.array(
        [int(line.split()[-1]) for line in out.read_text().splitlines()]
    )
