"""What a policy provides, so that one rollout and one trainer serve every problem.

A policy embeds each episode's graph once. At each step it then gives a logit to each of a list of choices,
from the choice's features and the embeddings of the nodes that it names.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from ..envs.batch import Batch
from .devices import torch_threads
from .rollout import roll_out


class Graph(NamedTuple):
    """The graphs of a batch, side by side as one."""

    nodes: np.ndarray  # (N, node features) float32
    links: np.ndarray  # (2, E) int32
    link_features: np.ndarray  # (E, link features) float32


class Choices(NamedTuple):
    """The choices of each unfinished episode, one episode after another."""

    counts: np.ndarray  # (rows,) 0 for a finished episode
    actions: np.ndarray  # (C,)
    nodes: np.ndarray  # (C, k) int32 rows of the embeddings
    features: np.ndarray  # (C, F) float32


class Reader(Protocol):
    """Turns the state of one batch into a policy's inputs."""

    graph: Graph

    def choices(self, first: int, last: int) -> Choices:
        """For these rows, as they stand now. It may be called from several threads at once."""
        ...


class Policy(nn.Module, ABC):
    settings: Any
    """A dataclass of plain values, from which the constructor builds the same network."""
    context_size: int
    """How many leading features describe the state alone. A learned baseline reads these."""

    @abstractmethod
    def read(self, batch: Batch) -> Reader: ...

    @abstractmethod
    def embed(self, nodes: Tensor, links: Tensor, link_features: Tensor) -> Tensor: ...

    @abstractmethod
    def forward(self, embeddings: Tensor, nodes: Tensor, features: Tensor) -> Tensor:
        """One logit per choice."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    @abstractmethod
    def options(self) -> Mapping[str, Any]:
        """Those of the environment that it expects."""

    def play(self, batch: Batch, rng: np.random.Generator | None = None) -> np.ndarray:
        with torch_threads(1):  # Each step's tensors are too small for more to help.
            return roll_out(self, batch, rng).rewards.sum(axis=0)
