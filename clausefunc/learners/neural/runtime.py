"""Running trained networks, with ONNX Runtime alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from clausefunc.arrays import Floats, Ints
from clausefunc.kernels import vector_kernel


def open_session(
    graph: bytes, weights: Mapping[str, NDArray[Any]] | None = None, *, keeps_memory: bool = True
) -> onnxruntime.InferenceSession:
    """A single-threaded session. Callers use more cores by running batches side by side.

    `weights` are those that the graph leaves out.
    """
    onnxruntime.disable_telemetry_events()  # in case it was imported before clausefunc
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    options.enable_cpu_mem_arena = keeps_memory
    options.log_severity_level = 3
    values = [*map(onnxruntime.OrtValue.ortvalue_from_numpy, (weights or {}).values())]
    if weights:
        options.add_external_initializers(list(weights), values)
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    session.weights = values  # it does not promise to copy them
    return session


@dataclass(frozen=True)
class Table:
    """An embedding table in 8 bits, with a scale for each row."""

    values: NDArray[np.int8]
    scales: Floats

    @classmethod
    def of(cls, table: Floats) -> "Table":
        scales = np.maximum(np.abs(table).max(axis=1), 1e-6) / 127
        return cls(np.rint(table / scales[:, None]).astype(np.int8), scales.astype(np.float32))

    def arrays(self) -> Mapping[str, NDArray[Any]]:
        return {"values": self.values, "scales": self.scales}

    def in_full(self) -> Floats:
        return self.values * self.scales[:, None]

    def sums(self, rows: Ints) -> Floats:
        """The sum of each list of rows, and after them a vector of zeros, for index -1."""
        sums = np.zeros((len(rows) + 1, self.values.shape[1]), np.float32)
        _add_rows(self.values, self.scales, rows, sums)
        return sums


@vector_kernel
def _add_rows(values: NDArray[np.int8], scales: Floats, rows: Ints, sums: Floats) -> None:
    for index in range(len(rows)):
        for row in rows[index]:
            scale = scales[row]
            for unit in range(values.shape[1]):
                sums[index, unit] += np.float32(values[row, unit]) * scale
