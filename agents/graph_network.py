"""A GNN that reads the observations of any of the three environments."""

from collections.abc import Mapping

import torch
from gymnasium import spaces
from torch import Tensor, nn
from torch_geometric.nn import GINEConv

from .graphs import graphs_of


class GraphNetwork(nn.Module):
    """It scores an action by its node, or for transit by its pair of nodes. So its weights fit any size.

    A network of your own needs the same two signatures.
    """

    def __init__(self, observation_space: spaces.Dict, layers: int = 2, width: int = 32) -> None:
        super().__init__()
        shapes = {key: space.shape or () for key, space in observation_space.items()}
        example = graphs_of({key: torch.zeros(1, *shape) for key, shape in shapes.items()})
        self.read_nodes = nn.Linear(example.nodes.shape[-1], width)
        self.read_context = nn.Linear(example.context.shape[-1], width)
        self.messages = nn.ModuleList(
            GINEConv(nn.Linear(width, width), edge_dim=example.link_features.shape[-1]) for _ in range(layers)
        )
        self.broadcasts = nn.ModuleList(nn.Linear(2 * width, width) for _ in range(layers))
        self.value = nn.Sequential(nn.Linear(2 * width, width), nn.ReLU(), nn.Linear(width, 1))
        self.head = NodeHead(width) if example.pairs is None else PairHead(width, example.pairs.shape[-1])
        with torch.no_grad():  # Training starts from a nearly uniform policy.
            for weight in self.head.parameters():
                weight *= 0.1

    def forward(self, observations: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        """From float tensors with a leading axis of B to logits (B, actions) and values (B,)."""
        graphs = graphs_of(observations)
        context = self.read_context(graphs.context).relu()
        nodes = self.read_nodes(graphs.nodes)
        for message, broadcast in zip(self.messages, self.broadcasts, strict=True):
            heard = message(nodes.flatten(0, 1), graphs.links, graphs.link_features).view_as(nodes)
            nodes = nodes + (heard + broadcast(torch.cat([nodes.mean(1), context], dim=1))[:, None]).relu()
        summary = torch.cat([nodes.mean(1), context], dim=1)
        return self.head(nodes, summary, graphs.pairs), self.value(summary)[:, 0]


class NodeHead(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Linear(width, 1)

    def forward(self, nodes: Tensor, summary: Tensor, pairs: None) -> Tensor:
        return self.score(nodes)[..., 0]


class PairHead(nn.Module):
    """The halt, and then each end, near stop and far stop."""

    def __init__(self, width: int, pair_features: int) -> None:
        super().__init__()
        self.near, self.far = nn.Linear(width, 2 * (width // 2)), nn.Linear(width, width // 2)
        self.halt, self.weigh_pairs = nn.Linear(2 * width, 1), nn.Linear(2 * width, pair_features)

    def forward(self, nodes: Tensor, summary: Tensor, pairs: Tensor) -> Tensor:
        near = self.near(nodes).unflatten(2, (2, -1)).transpose(1, 2).flatten(1, 2)
        matches = (near @ self.far(nodes).mT).unflatten(1, (2, -1)).flatten(2)
        paths = pairs.flatten(1, 2) @ self.weigh_pairs(summary)[..., None]
        return torch.cat([self.halt(summary), (matches + paths.mT).flatten(1)], dim=1)
