"""The training loop that all networks share, with its checkpoints."""

import io
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn

from clausefunc.arrays import Floats, Ints, Mask
from clausefunc.errors import ClausefuncError
from clausefunc.learners.journal import Journal
from clausefunc.learners.neural.settings import NetworkSettings

_WARM_UP = 0.03
_ADAPTER_RATE = 0.6  # of the learning rate, for a module named `adapted`


def fit(
    network: nn.Module,
    loss_of: Callable[[Ints], Tensor],
    draw_batches: Callable[[np.random.Generator], Sequence[Ints]],
    settings: NetworkSettings,
    journal: Journal,
) -> None:
    """AdamW with a rate that falls to zero, which averages the last weights as a side effect."""
    # Twice as fast where the processor has it, and far slower where it would be emulated.
    has_bfloat16 = torch.cpu._is_avx512_bf16_supported()
    with on_device(network.train(), settings):
        optimiser = _optimiser(network, settings)
        for epoch in range(_restore(network, optimiser, journal.load()), settings.epochs):
            torch.manual_seed(settings.seed * 1000 + epoch)
            batches = draw_batches(np.random.default_rng([settings.seed, epoch]))
            total = 0.0
            for step, batch in enumerate(batches):
                progress = (epoch + (step + 0.5) / len(batches)) / settings.epochs
                for group in optimiser.param_groups:
                    group["lr"] = group["peak"] * min(progress / _WARM_UP, 1 - progress)
                with torch.autocast("cpu", enabled=has_bfloat16):
                    loss = loss_of(batch) / settings.batch_size
                total += loss.item()
                optimiser.zero_grad()
                torch.autograd.backward(loss)
                nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
                optimiser.step()
            state = io.BytesIO()
            torch.save([epoch + 1, network.state_dict(), optimiser.state_dict()], state)
            report = f"epoch {epoch + 1} of {settings.epochs}, loss {total / len(batches):.3f}"
            journal.save(state.getvalue(), report)
    network.eval()


def begin(settings: NetworkSettings) -> None:
    """Call before building a network, so that it starts from the same weights every time."""
    if settings.device == "cuda" and not torch.cuda.is_available():
        raise ClausefuncError("PyTorch finds no GPU here; train without --set device=cuda")
    torch.set_num_threads(settings.threads)
    torch.set_flush_denormal(True)
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every shape of batch
    torch.manual_seed(settings.seed)


@contextmanager
def on_device(network: nn.Module, settings: NetworkSettings) -> Iterator[None]:
    """Within this, the network and all new tensors are on the device of the settings."""
    with torch.device(settings.device):
        network.to(settings.device)
        yield
    network.cpu()


def shares(supplementary: Mask, settings: NetworkSettings) -> Floats:
    """Each example's chance of being drawn for an epoch."""
    return np.where(supplementary, settings.supplement_share, 1.0)


def draw(share: Floats, random: np.random.Generator) -> Ints:
    """One epoch's examples, in random order."""
    return random.permutation(np.flatnonzero(random.random(len(share)) < share))


def tag_loss(logits: Tensor, tags: Ints, supplementary: Mask, same_tags: Mask) -> Tensor:
    """Cross-entropy over sets of function tags.

    In the supplement, every set is right that its annotators would have written the same.
    """
    known = tags >= 0
    is_right = tags[known, None] == np.arange(len(same_tags))
    is_right |= same_tags[tags[known]] & supplementary[known, None]
    logits = logits[torch.as_tensor(known)].float()
    right_logits = logits.masked_fill(torch.as_tensor(~is_right), -1e9)
    return (logits.logsumexp(-1) - right_logits.logsumexp(-1)).sum()


def _optimiser(network: nn.Module, settings: NetworkSettings) -> torch.optim.Optimizer:
    by_rates = defaultdict(list)
    for name, parameter in network.named_parameters():
        scale = _ADAPTER_RATE if "adapted" in name.split(".") else 1.0
        decay = settings.weight_decay if parameter.dim() > 1 else 0.0
        by_rates[scale * settings.learning_rate, decay].append(parameter)
    groups = [
        {"params": parameters, "peak": peak, "weight_decay": decay}
        for (peak, decay), parameters in by_rates.items()
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-7, fused=True)


def _restore(network: nn.Module, optimiser: torch.optim.Optimizer, state: bytes | None) -> int:
    if state is None:
        return 0
    done, weights, moments = torch.load(io.BytesIO(state), weights_only=True)
    network.load_state_dict(weights)
    optimiser.load_state_dict(moments)
    return int(done)
