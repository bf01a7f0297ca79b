"""The lower layers of a BERT or RoBERTa. PyTorch trains this module and exports it to ONNX."""

from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor, nn

from clausefunc.learners.neural.settings import AdapterSettings
from clausefunc.learners.pretrained.products import (
    AdaptedLinear,
    Arrays,
    Frozen,
    MergedLinear,
    centred,
)

Config = Mapping[str, Any]
_MASKED = -1e4


class _Norm(Frozen):
    def __init__(self, weights: Arrays, prefix: str, config: Config) -> None:
        super().__init__(weights, prefix, ("weight", "bias"))
        self.shape, self.epsilon = (config["hidden_size"],), config["layer_norm_eps"]

    def forward(self, states: Tensor) -> Tensor:
        return nn.functional.layer_norm(states, self.shape, self.weight, self.bias, self.epsilon)


class _Layer(nn.Module):
    def __init__(
        self, weights: Arrays, prefix: str, config: Config, product: Callable[[str], nn.Module]
    ) -> None:
        super().__init__()
        self.heads, self.size = config["num_attention_heads"], config["hidden_size"]
        self.attend, self.mix, self.widen, self.narrow = (
            product(f"{prefix}{name}.") for name in ("attend", "mix", "widen", "narrow")
        )
        self.attention_norm = _Norm(weights, f"{prefix}attention_norm.", config)
        self.output_norm = _Norm(weights, f"{prefix}output_norm.", config)

    def forward(self, states: Tensor, grid: Tensor, cells: Tensor) -> Tensor:
        """Only attention sees padding; the products, which cost the most, never do."""
        padded = self.attend(states).index_select(0, grid.clamp(min=0).flatten())
        by_head = padded.view(grid.shape[0], -1, 3 * self.heads, self.size // self.heads)
        query, key, value = by_head.transpose(1, 2).split(self.heads, dim=1)
        mask = (grid < 0).float()[:, None, None] * _MASKED
        attended = nn.functional.scaled_dot_product_attention(query, key, value, mask)
        attended = attended.transpose(1, 2).reshape(-1, self.size).index_select(0, cells)
        states = self.attention_norm(states + self.mix(attended))
        return self.output_norm(states + self.narrow(nn.functional.gelu(self.widen(states))))


class Encoder(Frozen):
    subwords: Tensor
    positions: Tensor

    def __init__(
        self, weights: Arrays, config: Config, products: list[Callable[[str], nn.Module]]
    ) -> None:
        """`products` has, for each layer, what makes a product from the prefix of its weights."""
        super().__init__(weights, "", ("subwords", "positions"))
        self.norm = _Norm(weights, "norm.", config)
        self.layers = nn.ModuleList(
            _Layer(weights, f"layers.{number}.", config, product)
            for number, product in enumerate(products)
        )

    def forward(self, ids: Tensor, positions: Tensor, grid: Tensor, cells: Tensor) -> Tensor:
        states: Tensor = self.norm(self.subwords[ids].float() + self.positions[positions])
        for layer in self.layers:
            states = layer(states, grid, cells)
        return states


class WordEncoder(nn.Module):
    """From an `EncoderInput` to a vector for each word, made of its first and last subword's."""

    centre: Tensor

    def __init__(self, encoder: Encoder, centre: Tensor, projection: nn.Module) -> None:
        super().__init__()
        self.adapted, self.projection = encoder, projection
        self.register_buffer("centre", centre)

    @classmethod
    def to_train(cls, base: Arrays, config: Config, settings: AdapterSettings) -> "WordEncoder":
        def product(rank: int) -> Callable[[str], nn.Module]:
            return lambda prefix: AdaptedLinear(base, prefix, rank)

        layers = range(settings.base_layers)
        ranks = [0 if layer < settings.unadapted_layers else settings.rank for layer in layers]
        encoder, width = Encoder(base, config, [*map(product, ranks)]), 2 * config["hidden_size"]
        return cls(encoder, torch.zeros(width), nn.Linear(width, settings.embedding_size))

    @classmethod
    def to_export(cls, merged: Arrays, config: Config, layers: int) -> "WordEncoder":
        inner = {name.removeprefix("adapted."): values for name, values in merged.items()}
        encoder = Encoder(inner, config, [lambda prefix: MergedLinear(inner, prefix)] * layers)
        return cls(encoder, torch.from_numpy(merged["centre"]), MergedLinear(merged, "projection."))

    def forward(
        self, ids: Tensor, positions: Tensor, grid: Tensor, cells: Tensor, word_ends: Tensor
    ) -> Tensor:
        at_ends = self.adapted(ids, positions, grid, cells).index_select(0, word_ends.flatten())
        vectors: Tensor = self.projection(centred(at_ends.view(-1, len(self.centre)), self.centre))
        return vectors
