"""An encoder's matrix products: frozen with a low-rank adapter (LoRA), and merged for export."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from clausefunc.learners.pretrained.eight_bits import ExportedProduct, FrozenProduct, Multiplier
from clausefunc.learners.pretrained.merging import ADAPTER_GAIN

Arrays = Mapping[str, NDArray[Any]]


class Frozen(nn.Module):
    """Holds given weights, which are neither trained nor part of a checkpoint."""

    weight: Tensor
    bias: Tensor

    def __init__(self, weights: Arrays, prefix: str, terms: tuple[str, ...]) -> None:
        super().__init__()
        for term in terms:
            self.register_buffer(term, torch.from_numpy(weights[prefix + term]), persistent=False)


class AdaptedLinear(Frozen):
    """`x @ weight.T + bias + (x - centre) @ down @ up`, where only `down` and `up` are trained.

    A few units of a pretrained encoder are always huge. Taking off their mean, the `centre`, keeps
    them from using up the range of 8 bits. The first batch sets it.
    """

    centre: Tensor

    def __init__(self, weights: Arrays, prefix: str, rank: int) -> None:
        super().__init__(weights, prefix, ("weight", "bias"))
        outputs, inputs = self.weight.shape
        self.register_buffer("centre", torch.zeros(inputs))
        self.down = nn.Parameter(torch.randn(inputs, rank) * (3 * inputs) ** -0.5, rank > 0)
        self.up = nn.Parameter(torch.zeros(rank, outputs), rank > 0)

    def forward(self, rows: Tensor) -> Tensor:
        rows = centred(rows, self.centre)
        if rows.is_cuda:
            with torch.autocast("cuda", torch.bfloat16):
                frozen = (rows @ self.weight.T).float()
        else:
            frozen = FrozenProduct.apply(rows, *self._multipliers)
        frozen += self._centred_bias.to(rows.device)
        return frozen.addmm_((rows @ self.down).float(), self.up, alpha=ADAPTER_GAIN)

    @cached_property
    def _multipliers(self) -> tuple[Multiplier, Multiplier]:
        return Multiplier(self.weight.T), Multiplier(self.weight)

    @cached_property
    def _centred_bias(self) -> Tensor:
        return self.bias + (self.weight * self.centre).sum(-1)  # autocast would round a product


class MergedLinear(Frozen):
    scales: Tensor
    centre: Tensor

    def __init__(self, weights: Arrays, prefix: str) -> None:
        super().__init__(weights, prefix, ("weight", "scales", "centre", "bias"))

    def forward(self, rows: Tensor) -> Tensor:
        return ExportedProduct.apply(rows - self.centre, self.weight, self.scales) + self.bias


def centred(rows: Tensor, centre: Tensor) -> Tensor:
    """A centre that is still zero becomes the mean of these rows."""
    if not centre.any():
        centre.copy_(rows.detach().mean(0))
    return rows - centre
