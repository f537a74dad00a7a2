"""The transit policy: graph attention over the streets, then an extend head and a halt head."""

import math
import os
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag
from torch_geometric.nn import GATv2Conv

from ...envs.batch import Batch
from ..checkpoints import read_policy
from ..layers import require_shared
from ..policy import Policy
from .reader import CONTEXT, FEATURES, HALTS, TransitReader
from .survey import STOP_FEATURES, STREET_FEATURES

LOGIT_SCALE = 10.0  # Good moves differ by little, so the softmax must be able to sharpen quickly.


@dataclass(frozen=True)
class PolicySettings:
    layers: int = 3
    width: int = 32
    heads: int = 4
    hidden: int = 64
    opening_reach: int = 2
    """The most stops that a route begins with."""
    reach: int = 6
    """The most stops that one later step adds. This bounds a step's work in a large city."""


class TransitPolicy(Policy):
    """Its weights fit a city of any size."""

    context_size = CONTEXT

    def __init__(self, settings: PolicySettings | None = None) -> None:
        super().__init__()
        self.settings = settings = settings or PolicySettings()
        width, hidden, heads = settings.width, settings.hidden, settings.heads
        require_shared(width, heads)
        self.read_stops = nn.Linear(STOP_FEATURES, width)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(settings.layers))
        self.attention = nn.ModuleList(
            GATv2Conv(width, width // heads, heads, edge_dim=STREET_FEATURES, add_self_loops=False)
            for _ in range(settings.layers)
        )
        self.as_route_ends = nn.Linear(width, 2 * hidden)
        self.read_choice = nn.Linear(FEATURES, hidden, bias=False)
        self.trunk = nn.Linear(hidden, hidden // 2)
        self.extend_head = nn.Linear(hidden // 2, 1)
        self.halt_head = nn.Linear(hidden // 2, 1)
        with torch.no_grad():  # Training starts from a nearly uniform policy, led by the features.
            for layer in (self.as_route_ends, self.extend_head, self.halt_head):
                layer.weight *= 0.1
                layer.bias.zero_()
            self.halt_head.bias.fill_(math.log(10) / LOGIT_SCALE)  # One halt competes with many extensions.

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "TransitPolicy":
        return read_policy(path, cls, PolicySettings)

    @property
    def options(self) -> dict[str, Any]:
        return {"look_ahead": True}

    def read(self, batch: Batch) -> TransitReader:
        return TransitReader(batch, self.settings.opening_reach, self.settings.reach)

    def embed(self, nodes: Tensor, links: Tensor, link_features: Tensor) -> Tensor:
        stops, links = self.read_stops(nodes), links.long()
        for norm, attend in zip(self.norms, self.attention, strict=True):
            stops = stops + attend(norm(stops), links, link_features).relu()
        return self.as_route_ends(stops).view(-1, self.settings.hidden)

    def forward(self, embeddings: Tensor, nodes: Tensor, features: Tensor) -> Tensor:
        ends = embedding_bag(nodes, embeddings, mode="sum")
        hidden = self.trunk(ends.addmm(features, self.read_choice.weight.T).relu_()).relu_()
        logits = torch.where(
            features[:, HALTS] > 0, self.halt_head(hidden)[:, 0], self.extend_head(hidden)[:, 0]
        )
        return LOGIT_SCALE * logits
