"""Adding a trained adapter to its base, which gives the weights that ONNX Runtime runs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clausefunc.arrays import Floats

ADAPTER_GAIN = 2.0
Weights = dict[str, NDArray[Any]]


def merge(base: Mapping[str, Floats], adapter: Mapping[str, Floats]) -> Weights:
    """The weights of a `WordEncoder` whose products are all `MergedLinear`, by its names.

    Sums are taken in 64 bits, so that every machine rounds them to the same weights.
    """
    frozen = {f"adapted.{name}": values for name, values in base.items()}
    trained = {name: values.astype(np.float64) for name, values in adapter.items()}
    merged: Weights = {**frozen, "centre": adapter["centre"].astype(np.float32)}
    merged["adapted.subwords"] = base["subwords"].astype(np.float16)

    def put(name: str, matrix: Floats, centre: Floats, bias: Floats) -> None:
        merged[f"{name}.weight"], merged[f"{name}.scales"] = quantise(matrix)
        merged[f"{name}.centre"] = centre.astype(np.float32)
        merged[f"{name}.bias"] = bias.astype(np.float32)

    for name in (key.removesuffix(".down") for key in adapter if key.endswith(".down")):
        matrix, centre = frozen[f"{name}.weight"].T, trained[f"{name}.centre"]
        change = ADAPTER_GAIN * trained[f"{name}.down"] @ trained[f"{name}.up"]
        put(name, matrix + change, centre, frozen[f"{name}.bias"] + centre @ matrix)
    already_centred = np.zeros_like(trained["centre"])
    put("projection", trained["projection.weight"].T, already_centred, trained["projection.bias"])
    return merged


def quantise(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Integers, and a scale for each column.

    Seven bits: processors without VNNI would overflow on eight, and give other results.
    """
    scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / 63
    return np.rint(matrix / scales).astype(np.int8, order="C"), scales.astype(np.float32)
