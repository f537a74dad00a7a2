"""STGCN (Yu et al. 2018): two blocks of a graph convolution between gated convolutions in time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor, nn
from torch_geometric.nn import ChebConv
from torch_geometric.utils import to_undirected

from ...problems.route import Traffic
from .inputs import RECENT_SLOTS
from .speed_model import SpeedModel

TAPS = 3


@dataclass(frozen=True)
class StgcnSettings:
    leads: int
    width: int = 16


class Stgcn(SpeedModel):
    """It reads and forecasts delays against the profile, and gives all leads at once."""

    def __init__(self, settings: StgcnSettings) -> None:
        super().__init__()
        self.settings, width = settings, settings.width
        self.blocks = nn.ModuleList(Block(inputs, width) for inputs in (2, width))
        left = RECENT_SLOTS - 4 * (TAPS - 1)
        self.head = nn.Sequential(GatedInTime(width, 2 * width, left), nn.Linear(2 * width, settings.leads))

    def forward(self, pasts: Sequence[Traffic], leads: np.ndarray) -> Tensor:
        series, turns = self.tensor([_recent(past) for past in pasts]), to_undirected(self.turns(pasts))
        for block in self.blocks:
            series = block(series, turns)
        return self.head(series)[:, 0, np.minimum(leads, self.settings.leads - 1)].clamp(-3, 3).exp()


class GatedInTime(nn.Module):
    def __init__(self, inputs: int, outputs: int, taps: int = TAPS) -> None:
        super().__init__()
        self.taps, self.filter = taps, nn.Linear(taps * inputs, 2 * outputs)

    def forward(self, series: Tensor) -> Tensor:
        return nn.functional.glu(self.filter(series.unfold(1, self.taps, 1).flatten(2)))


class Block(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.before, self.after = GatedInTime(inputs, width), GatedInTime(width, width)
        self.across, self.norm = ChebConv(width, width, K=3), nn.LayerNorm(width)

    def forward(self, series: Tensor, turns: Tensor) -> Tensor:
        series = self.before(series)
        across = self.across(series.transpose(0, 1), turns).transpose(0, 1)
        return self.norm(self.after((series + across).relu()))


def _recent(past: Traffic) -> np.ndarray:
    slots = np.arange(len(past) - RECENT_SLOTS, len(past)).clip(0)
    return np.array([np.log(past.delays(slots)), ~np.isnan(past.readings[slots])]).T
