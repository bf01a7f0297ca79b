"""The training loop that all networks share, with its checkpoints."""

import io
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from clausefunc.arrays import Ints, Mask
from clausefunc.learners.journal import Journal
from clausefunc.learners.neural.settings import NetworkSettings

_WARM_UP = 0.03


def fit(
    network: nn.Module,
    loss_of: Callable[[Ints], Tensor],
    draw_batches: Callable[[np.random.Generator], Sequence[Ints]],
    settings: NetworkSettings,
    journal: Journal,
) -> None:
    """AdamW with a rate that falls to zero, which averages the last weights as a side effect."""
    parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
    groups = [
        {"params": [p for p in parameters if p.dim() > 1], "weight_decay": settings.weight_decay},
        {"params": [p for p in parameters if p.dim() == 1], "weight_decay": 0.0},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-7, fused=True)
    done = _restore(network, optimiser, journal.load())
    # Twice as fast where the processor has it, and far slower where it would be emulated.
    has_bfloat16 = torch.cpu._is_avx512_bf16_supported()
    network.train()
    for epoch in range(done, settings.epochs):
        torch.manual_seed(settings.seed * 1000 + epoch)
        batches = draw_batches(np.random.default_rng([settings.seed, epoch]))
        total = 0.0
        for step, batch in enumerate(batches):
            progress = (epoch + (step + 0.5) / len(batches)) / settings.epochs
            for group in optimiser.param_groups:
                group["lr"] = settings.learning_rate * min(progress / _WARM_UP, 1 - progress)
            with torch.autocast("cpu", enabled=has_bfloat16):
                loss = loss_of(batch) / settings.batch_size
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
            optimiser.step()
            total += loss.item()
        state = io.BytesIO()
        torch.save([epoch + 1, network.state_dict(), optimiser.state_dict()], state)
        report = f"epoch {epoch + 1} of {settings.epochs}, loss {total / len(batches):.3f}"
        journal.save(state.getvalue(), report)
    network.eval()


def begin(settings: NetworkSettings) -> None:
    """Call before building a network, so that it starts from the same weights every time."""
    torch.set_num_threads(settings.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(settings.seed)


def draw(supplementary: Mask, settings: NetworkSettings, random: np.random.Generator) -> Ints:
    """One epoch's examples in random order: all main ones, and a share of the supplement."""
    drawn = ~supplementary | (random.random(len(supplementary)) < settings.supplement_share)
    return random.permutation(np.flatnonzero(drawn))


def tag_loss(logits: Tensor, tags: Ints, supplementary: Mask, alike: Mask) -> Tensor:
    """Cross-entropy over sets of function tags. In the supplement, any set `alike` is right."""
    known = tags >= 0
    exact = tags[known, None] == np.arange(len(alike))
    wrong = torch.from_numpy(~exact & ~(alike[tags[known]] & supplementary[known, None]))
    logits = logits[torch.from_numpy(known)].float()
    return (logits.logsumexp(-1) - logits.masked_fill(wrong, -1e9).logsumexp(-1)).sum()


def _restore(network: nn.Module, optimiser: torch.optim.Optimizer, state: bytes | None) -> int:
    if state is None:
        return 0
    done, weights, moments = torch.load(io.BytesIO(state), weights_only=True)
    network.load_state_dict(weights)
    optimiser.load_state_dict(moments)
    return int(done)
