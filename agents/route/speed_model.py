"""What the neural forecasters share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...problems.route import Traffic


class SpeedModel(nn.Module, ABC):
    settings: Any

    @abstractmethod
    def forward(self, pasts: Sequence[Traffic], leads: np.ndarray) -> Tensor:
        """(pasts * links, leads): each link's time over its time at the profile's speed."""

    @torch.no_grad()
    def forecast(self, past: Traffic) -> np.ndarray:
        """A `Forecaster`."""
        delays = self([past], np.arange(past.horizon)).cpu().numpy().T
        return past.usual(past.ahead()) / delays

    def tensor(self, arrays: Sequence[np.ndarray]) -> Tensor:
        """Join one array per past along the links."""
        joined = np.empty((sum(map(len, arrays)), *arrays[0].shape[1:]), np.float32)
        return torch.from_numpy(np.concatenate(arrays, out=joined)).to(next(self.parameters()).device)

    def turns(self, pasts: Sequence[Traffic]) -> Tensor:
        """The graph whose nodes are the links, once for each past."""
        roads = pasts[0].roads
        turns = np.hstack([roads.turns + copy * roads.links for copy in range(len(pasts))])
        return torch.from_numpy(turns).to(next(self.parameters()).device)


def link_attributes(traffic: Traffic) -> np.ndarray:
    return np.column_stack([np.log(traffic.roads.graph.metres / 500), 2 * np.log(traffic.typical / 50)])
