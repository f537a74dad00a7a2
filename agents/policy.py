"""What a policy provides, so that one rollout and one trainer serve every problem.

A policy embeds each episode's graph once. At each step it then gives a logit to each of a list of choices,
from the choice's features and the embeddings of the nodes that it names.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from ..envs.dynamics import Batch
from ..problems.errors import WaygymError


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


def upload(groups: Sequence[Sequence[np.ndarray]], device: torch.device) -> list[Tensor]:
    """Join each group of int32 or float32 arrays along its first axis, and move them all in one transfer."""
    packed = np.concatenate([array.ravel().view(np.float32) for group in groups for array in group])
    pieces = torch.from_numpy(packed).to(device).split([sum(a.size for a in group) for group in groups])
    return [
        piece.view(getattr(torch, group[0].dtype.name)).view(-1, *group[0].shape[1:])
        for piece, group in zip(pieces, groups, strict=True)
    ]


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def choose_device(name: str) -> torch.device:
    """`auto` is CUDA where there is one."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, index = name.partition(":")
    present = {"cpu": 1, "cuda": torch.cuda.device_count()}.get(kind, 0)
    if (index or "0") not in map(str, range(present)):
        raise WaygymError(f"this machine has no device {name!r}; use auto, cpu or, with a GPU, cuda")
    return torch.device(name)
