"""What the forecasters and the heuristics minimise."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ...problems.route import Traffic

LINKS_PER_BATCH = 1800
MOST_WAIT_SECONDS = 600.0
"""A crawl ends with its slot or soon after, so it costs a car far less than its pace suggests."""


def draw_pasts(training: Traffic, rng: np.random.Generator) -> tuple[list[Traffic], np.ndarray]:
    """A batch, and four leads. Most trips are short, so the first slots count most."""
    slots, horizon = training.learnable(), training.horizon
    nows = rng.integers(slots.start, slots.stop, np.clip(LINKS_PER_BATCH // training.roads.links, 1, 32))
    leads = np.array([0, 1, rng.integers(2, 4), rng.integers(4, max(horizon, 5))]).clip(max=horizon - 1)
    return [training.before(now) for now in nows], leads


def forecast_loss(
    delays: Tensor, training: Traffic, pasts: Sequence[Traffic], leads: np.ndarray, loss: str
) -> Tensor:
    """The paper's loss is its eq. 12. The other is the gamma deviance, whose best answer is the mean time."""
    slots = np.array([len(past) for past in pasts])[:, None] + leads

    def by_link(values: np.ndarray) -> Tensor:
        return delays.new_tensor(values.transpose(0, 2, 1).reshape(delays.shape))

    usual, real = training.usual(slots), training.speeds[slots]
    if loss == "paper":
        return ((by_link(usual) / delays - by_link(real)) / float(training.typical.mean())).square().mean()
    most = 1 + MOST_WAIT_SECONDS * training.typical / (3.6 * training.roads.graph.metres)
    return (by_link(np.minimum(usual / real, most)) / delays + delays.log()).mean()


def estimate_loss(estimates: Tensor, truth: Tensor, loss: str, too_high: float) -> Tensor:
    """The paper's loss is its eq. 16. The other is least when a share `too_high` of the estimates are."""
    if loss == "paper":
        return ((estimates - truth) / truth.mean()).square().mean()
    error = estimates / truth - 1
    return torch.maximum((1 - too_high) * error, -too_high * error).mean()
