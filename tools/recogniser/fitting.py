"""Fits one member of the recogniser with torch. meaning/network.py runs the same layers in numpy."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch  # type: ignore[import-not-found]
from torch import Tensor, nn

from phrasebook.common import Array
from phrasebook.meaning.network import DILATIONS, SLICES

from .batches import UNLIKELY, UNSURE, YES, Batches, Variety
from .labels import Take


@dataclass(frozen=True)
class Training:
    steps: int = 5000
    rate: float = 3e-3
    decay: float = 0.05
    width: int = 192
    slice_width: int = 96
    dropout: float = 0.15
    unlikely: float = 0.2  # the weight of "no" in a trial that may hold anything
    variety: Variety = field(default_factory=Variety)


class Member(nn.Module):  # type: ignore[misc]
    def __init__(self, features: int, moves: int, training: Training) -> None:
        super().__init__()
        self.slice = nn.Linear(features, training.slice_width)
        self.first = nn.Linear(3 * SLICES * training.slice_width, training.width)
        self.blocks = nn.ModuleList(nn.Linear(3 * training.width, training.width) for _ in DILATIONS)
        self.last = nn.Linear(training.width, moves)
        nn.init.constant_(self.last.bias, -4)
        self.dropout = training.dropout

    def forward(self, read: Tensor, inside: Tensor) -> Tensor:
        def convolved(layer: nn.Module, values: Tensor, dilation: int) -> Tensor:
            values = values * inside[..., None]
            padded = nn.functional.pad(values, (0, 0, dilation, dilation))
            return layer(torch.cat([padded[:, : values.shape[1]], values, padded[:, 2 * dilation :]], -1)).relu()

        def normalised(hidden: Tensor) -> Tensor:
            kept = (torch.rand(len(hidden), 1, hidden.shape[-1]) >= self.dropout) / (1 - self.dropout)
            return nn.functional.layer_norm(hidden, hidden.shape[-1:]) * kept.to(hidden.dtype)

        hidden = convolved(self.first, self.slice(read).relu().flatten(2), 1)
        for block, dilation in zip(self.blocks, DILATIONS):
            hidden = hidden + convolved(block, normalised(hidden), dilation)
        return self.last(normalised(hidden))


def fit(takes: Sequence[Take], moves: Sequence[str], training: Training, seed: int) -> dict[str, Array]:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    batches = Batches(takes, moves, training.variety, seed)
    member = Member(batches.draw()[0].shape[-1], len(moves), training)
    optimiser = torch.optim.AdamW(member.parameters(), training.rate, weight_decay=training.decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, training.rate, total_steps=training.steps, pct_start=0.1)
    halved = torch.cpu._is_avx512_bf16_supported()  # several times quicker where the processor has it, else slower
    for _ in range(training.steps):
        read, told, inside = map(torch.from_numpy, batches.draw())
        with torch.autocast("cpu", torch.bfloat16, enabled=halved):
            logits = member(read, inside).float()
        counted = torch.where(told == UNLIKELY, training.unlikely, told != UNSURE) * inside[..., None]
        loss = nn.functional.binary_cross_entropy_with_logits(logits, (told == YES).float(), counted, reduction="sum")
        optimiser.zero_grad()
        (loss / inside.sum()).backward()
        optimiser.step()
        schedule.step()
    return {name: np.asarray(values) for name, values in member.state_dict().items()}
