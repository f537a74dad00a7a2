"""A GNN that picks the next POI. It is waygym's extension; the poster uses no RL."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import as_file, files
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn

from ...baselines.tour.bayes import SHIPPED
from ...envs.batch import Batch
from ...envs.tour import TourDynamics
from ...envs.tour.play import PLACED, PROGRESS_FEATURES, State
from ...problems.errors import WaygymError
from ...problems.tour import Sights, Trajectories
from ...problems.tour.features import ALIKE, DISTANCE, FEATURES, WHOLE, tables_of
from ..checkpoints import read_policy
from ..layers import attend, attention_layers, correcting_head
from ..policy import Choices, Graph, Policy

NEIGHBOURS = 5
HEAD_SCALE = 0.3  # The head learns gently, so as not to undo the warm-up.
INVERSE_LEFT = 1  # In the progress.


@dataclass(frozen=True)
class TourSettings:
    seen: Sequence[int] = ()
    """The marks of the cities on which it was trained and chosen."""
    layers: int = 2
    width: int = 16
    hidden: int = 32


class TourPolicy(Policy):
    """Graph attention over near POIs embeds each for the query. A head then corrects a log-linear model.

    Its weights fit any city.
    """

    context_size = PROGRESS_FEATURES

    def __init__(self, settings: TourSettings | None = None) -> None:
        super().__init__()
        self.settings = settings = settings or TourSettings()
        width, hidden = settings.width, settings.hidden
        self.read_pois = nn.Linear(FEATURES, width)
        self.attention = attention_layers(settings.layers, width)
        self.as_choices = nn.Linear(width, hidden)
        self.read_choice = nn.Linear(PROGRESS_FEATURES + FEATURES, hidden, bias=False)
        self.head = correcting_head(hidden)
        self.linear = nn.Parameter(torch.zeros(2, FEATURES))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "TourPolicy":
        return read_policy(path, cls, TourSettings)

    @property
    def options(self) -> dict[str, Any]:
        return {}

    def read(self, batch: Batch) -> "TourReader":
        return TourReader(batch.state, cast(TourDynamics, batch.dynamics).history)

    def embed(self, nodes: Tensor, links: Tensor, link_features: Tensor) -> Tensor:
        return self.as_choices(attend(self.attention, self.read_pois(nodes), links, link_features))

    def forward(self, embeddings: Tensor, nodes: Tensor, features: Tensor) -> Tensor:
        hidden = embeddings.index_select(0, nodes[:, 0]).addmm(features, self.read_choice.weight.T)
        steady, nearing = (features[:, PROGRESS_FEATURES:] @ self.linear.T).unbind(1)
        return steady + nearing * features[:, INVERSE_LEFT] + HEAD_SCALE * self.head(hidden)[:, 0]


def shipped_policy(sights: Sights) -> TourPolicy:
    """The one that has seen most cities, but not this one."""
    for name in SHIPPED:
        with as_file(files(__package__ or "") / f"{name}.pt") as path:
            if not sights.among((policy := TourPolicy.load(path)).settings.seen):
                return policy
    raise WaygymError(f"all the shipped policies have seen {sights.name}")


class TourReader:
    """Rollouts of one scenario share a graph. Its links hold no counts, as those would leak."""

    def __init__(self, state: State, history: Trajectories) -> None:
        _, examples, self.graph_of = np.unique(
            state.query[:, :PLACED], axis=0, return_index=True, return_inverse=True
        )
        links, about = _neighbours(history)
        self.state, pois = state, len(history.sights)
        links = np.hstack([links + pois * copy for copy in range(len(examples))]).astype(np.int32)
        self.graph = Graph(
            state.pois[examples].reshape(-1, FEATURES), links, np.tile(about, (len(examples), 1))
        )

    def choices(self, first: int, last: int) -> Choices:
        state = self.state
        legal = (state.mask[first:last] > 0) & ~state.done[first:last, None]
        rows, pois = np.nonzero(legal)
        rows += first
        nodes = (self.graph_of[rows] * legal.shape[1] + pois).astype(np.int32)[:, None]
        return Choices(
            legal.sum(axis=1), pois, nodes, np.hstack([state.progress[rows], state.pois[rows, pois]])
        )


def _neighbours(history: Trajectories) -> tuple[np.ndarray, np.ndarray]:
    """Links to each POI from its nearest, with their distance and whether they share a category."""
    nearest = history.sights.nearest[:, : NEIGHBOURS + 1]
    links = np.array([nearest.ravel(), np.repeat(np.arange(len(nearest)), nearest.shape[1])])
    return links, tables_of(history).pair[WHOLE, links[0], links[1]][:, [DISTANCE, ALIKE]]
