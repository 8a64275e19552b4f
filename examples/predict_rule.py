"""Trains a small network that is shown a Life-like rule and a board, and predicts the next board.
It is tested on boards and rules that it has never seen."""

from __future__ import annotations

import itertools
from typing import Any

import torch
from torch import nn

import cellwarp

STEPS = 400
SPLIT = "train=0.8,test=0.2"  # of the rules


def rule_signs(rule: str) -> list[float]:
    """B3/S23 as 18 numbers: 1 for each count of neighbours that gives a live cell, and else -1."""
    return [1.0 if str(n) in half else -1.0 for half in rule.split("/") for n in range(9)]


def tensors(batch: dict[str, Any]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    before, after = torch.as_tensor(batch["frames"]).float().unbind(1)
    return torch.tensor([rule_signs(rule) for rule in batch["rule"]]), before, after


def samples(part: str) -> cellwarp.Samples:
    return cellwarp.Samples(
        16, random_rules=True, split=SPLIT, part=part, density=(0.1, 0.9), batch_size=32
    )


torch.manual_seed(0)
# For each cell, the network learns which of the rule's numbers to read.
attention = nn.Sequential(nn.Conv2d(1, 32, 3, padding=1), nn.ReLU(), nn.Conv2d(32, 18, 1))


def predict(rules: torch.Tensor, boards: torch.Tensor) -> torch.Tensor:
    """The log odds that each cell lives."""
    weights = attention(2 * boards[:, None] - 1).softmax(1)
    return 6 * torch.einsum("bkyx,bk->byx", weights, rules)


optimiser = torch.optim.Adam(attention.parameters(), 0.02)
for batch in itertools.islice(samples("train"), STEPS):
    rules, before, after = tensors(batch)
    optimiser.zero_grad()
    nn.functional.binary_cross_entropy_with_logits(predict(rules, before), after).backward()
    optimiser.step()

rules, before, after = tensors(samples("test").take(512))
print(f"the network: {((predict(rules, before) > 0) == after).float().mean():.1%} of cells right")
print(f"copying the input: {(before == after).float().mean():.1%}")
