"""How much of tagging is the network's arithmetic, and how near that is to what a core can do."""

import time
from timeit import repeat

import numpy as np
import onnxruntime
import torch
from threadpoolctl import threadpool_limits

from benchmarks.harness import Bench, header, row
from clausefunc.cli.outputs import Tagging
from clausefunc.learners.neural.export import to_onnx
from clausefunc.learners.neural.runtime import open_session
from clausefunc.models import bundled
from clausefunc.reading.blocks import Parsed, ReadOptions
from clausefunc.reading.files import read
from clausefunc.reading.paths import find_files
from clausefunc.results.grains import GRAINS
from clausefunc.storage import Storage
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.writing.formats import OUTPUTS

_SIDE = 1024


def run(bench: Bench) -> None:
    weights = bundled("parser").arrays("weights")
    per_row = {
        name: sum(w.size for key, w in weights.items() if key.startswith(part) and w.ndim == 2)
        for name, part in (("vectors", "encoder"), ("ends", "labeller"))
    }
    spent, operations, original = 0.0, 0, onnxruntime.InferenceSession.run

    def timed(session: object, outputs: None, inputs: dict[str, np.ndarray]) -> object:
        nonlocal spent, operations
        start = time.perf_counter()
        result = original(session, outputs, inputs)
        spent += time.perf_counter() - start
        operations += sum(2 * per_row[name] * x.size // x.shape[-1] for name, x in inputs.items())
        return result

    def tag(tokens: int) -> float:
        files, start = find_files([str(bench.text(tokens))], Storage()), time.perf_counter()
        for parsed in read(files, ReadOptions(), Storage()):
            if isinstance(parsed, Parsed):
                Tagging(Pipeline(), OUTPUTS["jsonl"], GRAINS["sentences"]).encode(parsed)
        return time.perf_counter() - start

    tag(100)
    onnxruntime.InferenceSession.run = timed
    total = tag(330_000)
    onnxruntime.InferenceSession.run = original

    matrix = np.random.default_rng(0).random((_SIDE, _SIDE), np.float32)
    layer = torch.nn.Linear(_SIDE, _SIDE, bias=False)
    product = open_session(to_onnx(layer, {"x": torch.from_numpy(matrix)}, free_axes=1))
    header("text to JSON Lines, one core", "figure")
    row("share of the time in ONNX Runtime, %", 100 * spent / total)
    row("its billion operations a second", operations / spent / 1e9)
    with threadpool_limits(1):
        for name, multiply in {
            "8-bit": lambda: product.run(None, {"x": matrix}),
            "float32": lambda: matrix @ matrix,
        }.items():
            row(
                f"the same for one large {name} product",
                2 * _SIDE**3 / min(repeat(multiply, number=1, repeat=20)) / 1e9,
            )
