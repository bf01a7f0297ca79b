"""Writing Arrow's strings without making Python's of them."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from clausefunc.syntax.batch import Batch


def as_lines(encode: Callable[[Batch], pa.StringArray]) -> Callable[[Batch], list[pa.StringArray]]:
    return lambda batch: [pc.binary_join_element_wise(encode(batch), "\n", "")]


def write(batches: Iterable[list[pa.StringArray]], _: pa.Schema, stream: BinaryIO) -> None:
    """Fresh Arrow strings lie end to end in one buffer, which is written as it is."""
    for strings in filter(len, chain.from_iterable(batches)):
        stream.write(strings.buffers()[2][: pc.sum(pc.binary_length(strings)).as_py()])
        stream.flush()
