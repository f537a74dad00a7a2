"""Supervised training. With no early stopping, the weights depend on the training days alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from ...problems.errors import WaygymError, require_choice, require_count

LOSSES = ("time", "paper")


@dataclass(frozen=True)
class FitSettings:
    effort: float = 1.0
    """Scales the number of updates."""
    loss: str = "time"
    """"time" learns expected times and low estimates; "paper" is the squared error of each."""
    teacher: str = "search"
    """Whose times the distilled heuristic learns: the exact "search" on the forecast, or "k-paths"."""
    seed: int = 0
    device: str = "auto"
    show_progress: bool = True
    record: Callable[[dict[str, Any]], object] = lambda entry: None
    """It is given a step and its loss, about fifty times for each stage."""

    def __post_init__(self) -> None:
        require_choice("loss", self.loss, LOSSES)
        require_choice("teacher", self.teacher, ("search", "k-paths"))
        require_count("seed", self.seed, 0)
        if not 0 < self.effort < np.inf:
            raise WaygymError(f"effort must be above 0 and finite, not {self.effort}")


def descend(
    name: str,
    learning_rates: Mapping[nn.Module, float],
    loss: Callable[[np.random.Generator], Tensor],
    steps: float,
    settings: FitSettings,
) -> None:
    steps, rng = max(round(steps * settings.effort), 2), np.random.default_rng(settings.seed)
    groups = [{"params": [*network.parameters()], "lr": rate} for network, rate in learning_rates.items()]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.03 * steps), 1 - step / steps)
    )
    for step in tqdm(range(steps), f"fitting {name}", leave=False, disable=not settings.show_progress):
        optimiser.zero_grad()
        (value := loss(rng)).backward()
        if step % (steps // 50 + 1) == 0:
            settings.record({"step": step, f"{name}_loss": value.item()})
        if not all(nn.utils.clip_grad_norm_(group["params"], 1.0).isfinite() for group in groups):
            raise WaygymError(f"fitting {name} failed: the gradient is not finite")
        optimiser.step()
        schedule.step()
