"""The cheap learned heuristic: a small MLP on two nodes' embeddings, run in numba.

A node's embedding is its forecast times to and from the landmarks, so it follows the traffic.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from torch import Tensor, nn

from ...problems.kernels import kernel
from ...problems.route import Forecast
from ...problems.route.heuristics import Estimator, Places, place_among_landmarks

FEATURES = 10
LATER_SECONDS = (1200, 2400)


@dataclass(frozen=True)
class DistilledSettings:
    hidden: int = 16


class Scene(NamedTuple):
    """What the heuristic keeps of one forecast."""

    places: Places
    xy: np.ndarray  # (2, nodes) in seconds at the network's mean speed
    trends: np.ndarray  # how much longer the links take later on than at first


class Distilled(nn.Module):
    def __init__(self, settings: DistilledSettings) -> None:
        super().__init__()
        self.settings = settings
        self.hidden, self.out = nn.Linear(FEATURES, settings.hidden), nn.Linear(settings.hidden, 1)

    def forward(self, features: Tensor) -> Tensor:
        """The time still needed, in the unit that `compare` gives."""
        return 1 + self.out(self.hidden(features).relu())[:, 0]

    def heuristic(self, forecast: Forecast) -> Estimator:
        weights = tuple(weight.detach().cpu().numpy() for weight in self.parameters())
        return partial(_estimate, survey(forecast), weights)


def survey(forecast: Forecast) -> Scene:
    roads, kmh, early = forecast.past.roads, forecast.speeds.kmh, forecast.early_seconds
    rows = [min(seconds // forecast.past.slot_seconds, len(kmh) - 1) for seconds in LATER_SECONDS]
    trends = np.log((3.6 * roads.graph.metres / kmh[rows]).sum(axis=1) / early.sum())
    xy = roads.graph.xy * early.sum() / roads.graph.metres.sum()
    return Scene(place_among_landmarks(roads, early), xy.astype(np.float32), (10 * trends).astype(np.float32))


@kernel
def compare(scene: Scene, target: int) -> tuple[np.ndarray, np.ndarray]:
    """(FEATURES, nodes) on the way from each node to the target, and the seconds that are their unit."""
    coordinates, nodes, one = scene.places.coordinates, scene.xy.shape[1], np.float32(1)
    marks, out = len(coordinates) // 2, np.zeros((FEATURES, nodes), np.float32)
    best, second, total, least, detour, straight = out[0], out[1], out[2], out[3], out[4], out[5]
    least[:], detour[:] = np.inf, np.inf
    for mark in range(marks):
        to, back = coordinates[mark], coordinates[marks + mark]
        goal_to, goal_back = to[target], back[target]
        for node in range(nodes):
            bound = max(to[node] - goal_to, back[node] - goal_back)
            second[node] = max(second[node], min(best[node], bound))
            best[node], least[node] = max(best[node], bound), min(least[node], bound)
        for node in range(nodes):
            total[node] += abs(to[node] - goal_to)
            detour[node] = min(detour[node], to[node] - goal_back)
    unit, x, y = np.empty(nodes, np.float32), scene.xy[0], scene.xy[1]
    goal_x, goal_y = x[target], y[target]
    for node in range(nodes):
        straight[node] = np.sqrt((x[node] - goal_x) ** 2 + (y[node] - goal_y) ** 2)
        unit[node] = max(best[node], straight[node] * np.float32(0.5), np.float32(1e-3))
    for feature, usual, scale in ((0, 1.0, 3.0), (1, 0.9, 3.0), (2, 0.6 * marks, 3 / marks), (5, 1.0, 3.0)):
        row, shift, factor = out[feature], np.float32(usual), np.float32(scale)
        for node in range(nodes):
            row[node] = min(factor * (row[node] / unit[node] - shift), np.float32(4))
    for node in range(nodes):
        least[node] = max(least[node] / unit[node], -one - one)
        detour[node] = np.float32(3) * unit[node] / max(detour[node], unit[node]) - one
    for node in range(nodes):
        out[6, node] = np.sqrt(min(unit[node] / np.float32(600), np.float32(16))) - one
        out[7, node] = np.float32(200) / (unit[node] + np.float32(100))
    out[8], out[9] = scene.trends[0], scene.trends[1]
    return out, unit


@kernel
def _estimate(scene: Scene, weights: tuple, target: int) -> np.ndarray:
    (features, unit), (into, bias, out, last_bias) = compare(scene, target), weights
    factor, hidden = np.full(len(unit), 1 + last_bias[0], np.float32), np.empty(len(unit), np.float32)
    for neuron in range(len(bias)):
        hidden[:] = bias[neuron]
        for feature in range(FEATURES):
            row, weight = features[feature], into[neuron, feature]
            for node in range(len(unit)):
                hidden[node] += weight * row[node]
        weight = out[0, neuron]
        for node in range(len(unit)):
            factor[node] += weight * max(hidden[node], np.float32(0))
    for node in range(len(unit)):
        unit[node] *= max(factor[node], np.float32(0))
    unit[target] = 0
    return unit
