"""Method `agent`: a GNN that picks the node to expand. It is waygym's extension; the paper uses no RL."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import as_file, files
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...envs.batch import Batch
from ...envs.route.state import NODE_FEATURES, PROGRESS_FEATURES, State
from ...problems.kernels import kernel
from ...problems.route import Traffic
from ..checkpoints import read_policy
from ..layers import attend, attention_layers, correcting_head
from ..policy import Choices, Graph, Policy
from .speed_model import link_attributes

FEATURES = PROGRESS_FEATURES + NODE_FEATURES + 1
KEY_LEAD = PROGRESS_FEATURES
# The key's own terms need sharp logits, where a lead of 0.2% of the trip costs 1. The rest must learn gently.
LINEAR_SCALE, HEAD_SCALE = 50.0, 3.0


@dataclass(frozen=True)
class ExpansionSettings:
    table: int = 64
    heuristic: str = "landmark"
    """The key that it is trained to improve on."""
    layers: int = 2
    width: int = 16
    hidden: int = 32
    seen: Sequence[int] = ()
    """`Traffic.extent` of the days on which it was trained."""

    @property
    def options(self) -> dict[str, Any]:
        """Of the environment in which it answers queries."""
        return {"table": self.table, "heuristic": self.heuristic, "forecaster": "nasf"}


class ExpansionPolicy(Policy):
    """Graph attention embeds the junctions once; a head then scores each row. It fits any road network."""

    context_size = PROGRESS_FEATURES

    def __init__(self, settings: ExpansionSettings | None = None) -> None:
        super().__init__()
        self.settings = settings = settings or ExpansionSettings()
        width, hidden = settings.width, settings.hidden
        self.read_junctions = nn.Linear(3, width)
        self.attention = attention_layers(settings.layers, width)
        self.as_rows, self.read_row = nn.Linear(width, hidden), nn.Linear(FEATURES, hidden, bias=False)
        self.head = correcting_head(hidden)
        self.linear = nn.Parameter(-torch.eye(FEATURES)[KEY_LEAD])  # Training starts from A*.

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "ExpansionPolicy":
        return read_policy(path, cls, ExpansionSettings)

    @property
    def options(self) -> dict[str, Any]:
        return self.settings.options

    def read(self, batch: Batch) -> "TableReader":
        return TableReader(batch.state, batch.scenarios[0].forecast.past)

    def embed(self, nodes: Tensor, links: Tensor, link_features: Tensor) -> Tensor:
        return self.as_rows(attend(self.attention, self.read_junctions(nodes), links, link_features))

    def forward(self, embeddings: Tensor, nodes: Tensor, features: Tensor) -> Tensor:
        hidden = embeddings.index_select(0, nodes[:, 0]).addmm(features, self.read_row.weight.T)
        return LINEAR_SCALE * (features @ self.linear) + HEAD_SCALE * self.head(hidden)[:, 0]


@cache
def shipped_policy() -> ExpansionPolicy:
    """The same object at every call: copy it before training it further."""
    with as_file(files(__package__ or "") / "agent.pt") as path:
        return ExpansionPolicy.load(path)


class TableReader:
    """All the episodes of a batch share one road network."""

    def __init__(self, state: State, traffic: Traffic) -> None:
        roads, attributes = traffic.roads.graph, link_attributes(traffic)
        attributes[:, 0] -= attributes[:, 0].mean()
        degree = np.diff(roads.first.astype(int))
        means = [
            np.bincount(roads.tail, column, len(degree)) / np.maximum(degree, 1) for column in attributes.T
        ]
        nodes = np.column_stack([degree - 3, *means]).astype(np.float32)
        # A junction hears of the roads that lie ahead of it.
        self.graph = Graph(nodes, np.array([roads.head, roads.tail], np.int32), attributes.astype(np.float32))
        self.state = state

    def choices(self, first: int, last: int) -> Choices:
        return Choices(*_list_rows(self.state, first, last))


@kernel
def _list_rows(state: State, first: int, last: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    counts = np.array([0 if state.done[row] else state.mask[row].sum() for row in range(first, last)])
    actions, nodes = np.empty(counts.sum(), np.int64), np.empty((counts.sum(), 1), np.int32)
    features, choice = np.empty((counts.sum(), FEATURES), np.float32), 0
    for row in range(first, last):
        for index in range(counts[row - first]):
            actions[choice], nodes[choice, 0] = index, state.trees.heap[row, state.places[row, index]]
            for feature in range(PROGRESS_FEATURES):
                features[choice, feature] = state.progress[row, feature]
            for feature in range(NODE_FEATURES):
                features[choice, PROGRESS_FEATURES + feature] = state.table[row, index, feature]
            features[choice, -1] = index / state.table.shape[1]
            choice += 1
    return counts, actions, nodes, features
