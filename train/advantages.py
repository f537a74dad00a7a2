"""REINFORCE baselines: each says how much better than expected every decision turned out."""

from abc import ABC, abstractmethod

import numpy as np
import torch
from torch import Tensor, nn

from ..agents.rollout import Rollout

FIXED_SPREAD = 1e3  # Adam ignores a constant factor. This one keeps the gradient's clip from scaling instead.


class Baseline(nn.Module, ABC):
    rollouts = 1
    """How many consecutive rows of a batch must play the same instance."""

    @abstractmethod
    def forward(self, rollout: Rollout, context: Tensor) -> tuple[Tensor, Tensor]:
        """Each decision's advantage, and the loss that trains the baseline. `context` describes its state."""


class SharedBaseline(Baseline):
    """Compare an episode's return with those of other rollouts of the same instance.

    Scaling by their spread lets small and large instances, feasible or not, teach alike. But it makes a rare
    large loss count for little, so a policy that can gamble must learn unscaled.
    """

    def __init__(self, rollouts: int, scaled: bool = True) -> None:
        super().__init__()
        self.rollouts, self.scaled = rollouts, scaled

    def forward(self, rollout: Rollout, context: Tensor) -> tuple[Tensor, Tensor]:
        returns = rollout.rewards.sum(axis=0).reshape(-1, self.rollouts)
        spread = returns.std(axis=1, keepdims=True) + 1e-8 if self.scaled else FIXED_SPREAD
        lead = (returns - returns.mean(axis=1, keepdims=True)) / spread
        return context.new_tensor(lead.ravel()[rollout.decisions.rows]), context.new_zeros(())


class ValueBaseline(Baseline):
    """Compare the return from each decision on with what a small network predicts from the state."""

    def __init__(self, context_size: int, hidden: int = 64) -> None:
        super().__init__()
        self.value = nn.Sequential(
            nn.Linear(context_size, hidden),
            nn.ReLU(),
            nn.Linear(hidden, hidden),
            nn.ReLU(),
            nn.Linear(hidden, 1),
        )

    def forward(self, rollout: Rollout, context: Tensor) -> tuple[Tensor, Tensor]:
        to_come = np.cumsum(rollout.rewards[::-1], axis=0)[::-1]
        actual = context.new_tensor(to_come[rollout.decisions.steps, rollout.decisions.rows])
        error = actual - self.value(context)[:, 0]
        lead = (error - error.mean()).detach()
        return lead / (torch.std(lead, correction=0) + 1e-8), error.square().mean()
