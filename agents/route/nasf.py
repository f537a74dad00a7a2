"""NASF's forecaster (Wu et al. 2019, section 5.2)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric.nn import GATv2Conv

from ...problems.errors import require_choice
from ...problems.route import Traffic
from .inputs import AHEAD_FEATURES, CONTEXT_FEATURES, HELD, LONG_TERM, SHORT_TERM, read_inputs
from .speed_model import SpeedModel, link_attributes

TAPS = 4  # Of each of three convolutions, whose dilations are 1, 4 and 16.
LINKS_AT_ONCE = 2048


@dataclass(frozen=True)
class NasfSettings:
    links: int
    """Each learns an embedding of its own."""
    short_term: bool = True
    """The GRU over the last slots."""
    long_term: bool = True
    """The dilated causal convolution, and the same hours of earlier days."""
    attention: str = "directed"
    """"directed" attends upstream and downstream apart, "undirected" together, and "none" not at all."""
    width: int = 16
    hidden: int = 48
    heads: int = 2

    def __post_init__(self) -> None:
        require_choice("attention", self.attention, ("directed", "undirected", "none"))


class Nasf(SpeedModel):
    """It forecasts a link's expected time: a blend of the reading that stands and of a new one."""

    def __init__(self, settings: NasfSettings) -> None:
        super().__init__()
        self.settings, width, hidden = settings, settings.width, settings.hidden
        self.trend = nn.GRU(2, width, batch_first=True)
        self.patterns = nn.ModuleList(nn.Linear(TAPS * inputs, 8) for inputs in (2, 8, 8))
        self.identity = nn.Parameter(torch.zeros(settings.links, 8))
        self.read_link = nn.Linear(width + 8 + 8 + 2 + CONTEXT_FEATURES, 2 * width)
        self.attention = nn.ModuleList(
            GATv2Conv(2 * width, width // settings.heads, settings.heads, add_self_loops=False)
            for _ in range({"directed": 2, "undirected": 1, "none": 0}[settings.attention])
        )
        self.represent = nn.Linear((2 + len(self.attention)) * width, hidden)
        self.read_ahead = nn.Linear(AHEAD_FEATURES, hidden, bias=False)
        self.head = nn.Sequential(
            nn.ReLU(), nn.Linear(hidden, hidden // 2), nn.ReLU(), nn.Linear(hidden // 2, 2)
        )

    def forward(self, pasts: Sequence[Traffic], leads: np.ndarray) -> Tensor:
        return self.encode(pasts, leads)[0]

    def encode(self, pasts: Sequence[Traffic], leads: np.ndarray) -> tuple[Tensor, Tensor]:
        """The delays, and each link's representation, which the K-paths heuristic reads."""
        inputs = zip(*(read_inputs(past, leads) for past in pasts), strict=True)
        recent, older, ahead, context = map(self.tensor, inputs)
        if not self.settings.short_term:
            ahead[..., SHORT_TERM] = context[:, -2:] = 0
        if not self.settings.long_term:
            ahead[..., LONG_TERM] = 0
        attributes = self.tensor([link_attributes(pasts[0])] * len(pasts))
        identity = self.identity.repeat(len(pasts), 1)
        own = [_in_blocks(self._short_term, recent), self._long_term(older), identity, attributes, context]
        links = self.represent(self._attend(self.read_link(torch.cat(own, dim=1)).relu(), self.turns(pasts)))
        return _in_blocks(self._delays, links, ahead), links

    def _delays(self, links: Tensor, ahead: Tensor) -> Tensor:
        stands, fresh = self.head(links[:, None] + self.read_ahead(ahead)).unbind(-1)
        return torch.lerp(fresh.clamp(-3, 3).exp(), ahead[..., HELD].exp(), stands.sigmoid())

    def _short_term(self, recent: Tensor) -> Tensor:
        if not self.settings.short_term:
            return recent.new_zeros(len(recent), self.settings.width)
        return self.trend(recent)[1][0]

    def _long_term(self, older: Tensor) -> Tensor:
        """Only the last output of the causal stack is used, so each layer works out just the taps of that."""
        if not self.settings.long_term:
            return older.new_zeros(len(older), 8)
        for layer in self.patterns:
            older = layer(older.reshape(len(older), older.shape[1] // TAPS, -1)).relu()
        return older[:, 0]

    def _attend(self, links: Tensor, turns: Tensor) -> Tensor:
        sides = [turns, turns.flip(0)]
        if self.settings.attention == "undirected":
            sides = [torch.cat(sides, dim=1)]
        heard = [attend(links, side).relu() for attend, side in zip(self.attention, sides, strict=False)]
        return torch.cat([links, *heard], dim=1)


def _in_blocks(layer: Callable[..., Tensor], *inputs: Tensor) -> Tensor:
    """A block of links stays in the cache, where a large network's would not."""
    return torch.cat([*map(layer, *(tensor.split(LINKS_AT_ONCE) for tensor in inputs))])
