"""The networks, defined once: PyTorch trains these modules and exports them to ONNX.

Tagging runs in 8-bit integers. ONNX Runtime scales each input by its range over the whole batch,
which would make a sentence's result depend on its neighbours. So every input of a matrix product
is bounded, and has *pinned* units that always sit at the bounds: the range never changes.
"""

import torch
from torch import Tensor, nn

from clausefunc.learners.neural.settings import NetworkSettings

_SATURATED = 30.0
_BOUNDARY_SIZE = 96
_LABEL_SIZE = 256
_NODE_LABEL_SIZE = 8


class Pinned(nn.Module):
    """Clamps to a range, with the first two units at its ends."""

    pin: Tensor

    def __init__(self, size: int, low: float, high: float) -> None:
        super().__init__()
        self.low, self.high = low, high
        pin = torch.zeros(size)
        pin[:2] = torch.tensor([1e4, -1e4])
        self.register_buffer("pin", pin, persistent=False)

    def forward(self, values: Tensor) -> Tensor:
        return (values + self.pin.to(values.dtype)).clamp(self.low, self.high)


def _hidden_layer(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs), Pinned(outputs, 0.0, 6.0))


class PinnedLSTM(nn.Module):
    """A two-way LSTM whose first two cells hold +1 and -1. Their saturated gates never learn."""

    memory: Tensor

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, size, bidirectional=True)
        memory = torch.zeros(2, 1, size)
        memory[..., :2] = torch.tensor([_SATURATED, -_SATURATED])
        self.register_buffer("memory", memory, persistent=False)
        with torch.no_grad():
            for name, parameter in self.lstm.named_parameters():
                gates = parameter.view(4, size, -1)  # input, forget, cell, output
                if name.startswith("weight"):
                    nn.init.orthogonal_(parameter, gain=1.5)
                    gates[:, :2] = 0.0
                else:
                    gates.zero_()
                    gates[:, :2, 0] = torch.tensor([[-1.0], [1.0], [0.0], [1.0]]) * _SATURATED

    def forward(self, inputs: Tensor) -> Tensor:
        memory = self.memory.expand(-1, inputs.shape[1], -1).contiguous().to(inputs.dtype)
        states: Tensor = self.lstm(inputs, (torch.zeros_like(memory), memory))[0]
        return states


class SpanEncoder(nn.Module):
    """From word vectors (position, sentence, unit) to token labels and a score for every span."""

    def __init__(self, settings: NetworkSettings, token_labels: int) -> None:
        super().__init__()
        size = settings.hidden_size
        self.dropout = settings.dropout
        self.bound = Pinned(settings.embedding_size, -2.0, 2.0)
        sizes = [settings.embedding_size] + [2 * size] * (settings.layers - 1)
        self.layers = nn.ModuleList(PinnedLSTM(inputs, size) for inputs in sizes)
        self.token = nn.Linear(2 * size, token_labels)
        self.opening = _hidden_layer(2 * size, _BOUNDARY_SIZE)
        self.closing = _hidden_layer(2 * size, _BOUNDARY_SIZE)
        self.pairing = nn.Linear(_BOUNDARY_SIZE, _BOUNDARY_SIZE)
        nn.init.zeros_(self.pairing.weight)
        nn.init.zeros_(self.pairing.bias)

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """`vectors` has an edge marker before and after each sentence.

        A gap between two words is known by the forward state before it and the backward one after.
        """
        first, *others = self.layers
        states = first(self._drop(self.bound(vectors)))
        for layer in others:
            states = states + layer(self._drop(states))
        states = self._drop(states).transpose(0, 1)
        forward, backward = states.chunk(2, dim=-1)
        gaps = torch.cat([forward[:, :-1], backward[:, 1:]], dim=-1)
        scores = self.pairing(self.opening(gaps)) @ self.closing(gaps).transpose(1, 2)
        return self.token(states)[:, 1:-1], scores, gaps

    def _drop(self, states: Tensor) -> Tensor:
        """Dropout with one mask for all positions of a sentence."""
        if not self.training:
            return states
        return states * nn.functional.dropout(torch.ones_like(states[:1]), self.dropout)


class SpanLabeller(nn.Module):
    """From the gaps at both ends of a span, side by side, to its chain of labels and its tags."""

    def __init__(self, settings: NetworkSettings, chains: int, tag_sets: int) -> None:
        super().__init__()
        self.hidden = _hidden_layer(4 * settings.hidden_size, _LABEL_SIZE)
        self.chain = nn.Linear(_LABEL_SIZE, chains)
        self.tags = nn.Linear(_LABEL_SIZE, tag_sets)

    def forward(self, ends: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.hidden(ends)
        return self.chain(hidden).log_softmax(-1), self.tags(hidden)


class NodeClassifier(nn.Module):
    """From the words, labels and flags around a tree node to its set of function tags."""

    firsts: Tensor

    def __init__(
        self, settings: NetworkSettings, slots: tuple[int, int, int], values: int, tag_sets: int
    ) -> None:
        super().__init__()
        words, labels, flags = slots
        self.register_buffer("firsts", torch.arange(labels) * values, persistent=False)
        self.labels = nn.Embedding(labels * values, _NODE_LABEL_SIZE)
        nn.init.normal_(self.labels.weight, std=0.3)
        inputs = words * settings.embedding_size + labels * _NODE_LABEL_SIZE + flags
        layers: list[nn.Module] = [Pinned(inputs, -2.0, 2.0)]
        for size in [inputs] + [settings.hidden_size] * (settings.layers - 1):
            layers += [nn.Dropout(settings.dropout), _hidden_layer(size, settings.hidden_size)]
        self.layers = nn.Sequential(*layers, nn.Linear(settings.hidden_size, tag_sets))

    def forward(self, vectors: Tensor, labels: Tensor, flags: Tensor) -> Tensor:
        embedded = self.labels(labels + self.firsts).flatten(1).to(vectors.dtype)
        logits: Tensor = self.layers(torch.cat([flags.to(vectors.dtype), vectors, embedded], dim=1))
        return logits.log_softmax(-1)
