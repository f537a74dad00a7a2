"""NASF's heuristic (Wu et al. 2019, section 5.3): a BiGRU over each of the K shortest paths."""

import zlib
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from ...problems.route import Forecast, Roads
from ...problems.route.heuristics import NO_WAY, Estimator
from .nasf import Nasf
from .short_paths import Paths, short_paths, spell_out
from .speed_model import link_attributes

CATEGORY_CODES, NODES_AT_ONCE = 64, 512


@dataclass(frozen=True)
class KPathsSettings:
    representation: int
    """The width of the forecaster's representation of a link."""
    paths: int = 7
    width: int = 16


class Links(NamedTuple):
    features: Tensor
    seconds: Tensor


class KPaths(nn.Module):
    """Its output scales a path's forecast time, since a GRU learns badly to add up a hundred links."""

    def __init__(self, settings: KPathsSettings) -> None:
        super().__init__()
        self.settings, width = settings, settings.width
        self.category = nn.Embedding(CATEGORY_CODES, width)
        self.read_link = nn.Linear(settings.representation + 3, width)
        self.along = nn.GRU(width, width, batch_first=True, bidirectional=True)
        self.head = nn.Sequential(nn.Linear(2 * width + 2, 2 * width), nn.ReLU(), nn.Linear(2 * width, 1))

    def describe(self, forecast: Forecast, representation: Tensor) -> Links:
        seconds = representation.new_tensor(forecast.early_seconds)
        attributes = representation.new_tensor(link_attributes(forecast.past))
        names, which = np.unique(forecast.past.roads.category, return_inverse=True)
        codes = np.array([zlib.crc32(name.encode()) % CATEGORY_CODES for name in names])[which]
        features = self.read_link(
            torch.cat([representation, attributes, (seconds / 60).log()[:, None]], dim=1)
        )
        return Links((features + self.category(torch.tensor(codes, device=features.device))).tanh(), seconds)

    def forward(self, links: Links, paths: Paths, nodes: np.ndarray) -> Tensor:
        """The least estimate over each node's paths. Each node must have one."""
        count, device = self.settings.paths, links.seconds.device
        chosen = nodes[:, None] * count + np.arange(count)
        chosen = np.where(paths.length[chosen] > 0, chosen, chosen[:, :1]).ravel()
        steps, lengths = (
            torch.tensor(spell_out(paths, chosen), device=device),
            torch.tensor(paths.length[chosen]),
        )
        packed = pack_padded_sequence(steps, lengths, batch_first=True, enforce_sorted=False)
        states, _ = pad_packed_sequence(
            self.along(packed._replace(data=links.features[packed.data]))[0], True
        )
        lengths = lengths.to(device)
        ends = torch.stack([states[:, 0], states[torch.arange(len(steps)), lengths - 1]], dim=1)
        inside = torch.arange(steps.shape[1], device=device) < lengths[:, None]
        seconds = (links.seconds[steps] * inside).sum(dim=1)
        size = torch.stack([(seconds / 600).log(), (seconds / lengths / 60).log()], dim=1)
        factor = self.head(torch.cat([ends.unflatten(2, (2, -1)).sum(dim=2).flatten(1), size], dim=1))
        return (seconds * factor[:, 0].exp()).view(len(nodes), count).amin(dim=1)

    @torch.no_grad()
    def heuristic(self, nasf: Nasf, forecast: Forecast) -> Estimator:
        _, representation = nasf.encode([forecast.past], np.arange(1))
        return partial(self._estimate, forecast.past.roads, self.describe(forecast, representation))

    @torch.no_grad()
    def _estimate(self, roads: Roads, links: Links, target: int) -> np.ndarray:
        paths, estimates = short_paths(roads, target, self.settings.paths), np.full(len(roads), NO_WAY)
        lengths = paths.length[:: self.settings.paths]
        nodes = np.argsort(lengths)[(lengths == 0).sum() :]  # Paths of like lengths need little padding.
        for first in range(0, len(nodes), NODES_AT_ONCE):
            some = nodes[first : first + NODES_AT_ONCE]
            estimates[some] = self(links, paths, some).cpu().numpy()
        estimates[target] = 0
        return estimates
