"""What a heuristic is, and the admissible ones."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from ..errors import WaygymError
from ..kernels import kernel
from .forecasts import Forecast
from .roads import Roads
from .sweeps import sweep

Estimator = Callable[[int], np.ndarray]
"""From a target's position to the seconds that each node still needs."""
Heuristic = Callable[[Forecast], Estimator]
"""It prepares once for all the queries that share a forecast."""

LANDMARKS = 12
NO_WAY = 1e7  # Seconds. Unlike infinity, it cancels out.


def estimates_for(estimator: Estimator, target: int, nodes: int) -> np.ndarray:
    estimates = np.ascontiguousarray(estimator(target), np.float32)
    if estimates.shape != (nodes,) or not _all_finite(estimates):
        raise WaygymError(f"a heuristic must give a finite number for each of the {nodes} nodes")
    return estimates


def dijkstra(forecast: Forecast) -> Estimator:
    """No estimate at all."""
    return partial(_straight_seconds, forecast.past.roads.graph.xy, 0.0)


def euclidean(forecast: Forecast) -> Estimator:
    """The straight line at the best pace of any link, whose stated length may be below its own line."""
    roads = forecast.past.roads
    pace = 1 / max((roads.straight_metres / forecast.least_seconds).max(), 1e-9)
    return partial(_straight_seconds, roads.graph.xy, pace * (1 - 1e-6))


def landmark(forecast: Forecast) -> Estimator:
    """ALT (Goldberg and Harrelson 2005): the triangle inequality, on each link's least time."""
    return partial(landmark_bounds, place_among_landmarks(forecast.past.roads, forecast.least_seconds))


HEURISTICS: dict[str, Heuristic] = {"dijkstra": dijkstra, "euclidean": euclidean, "landmark": landmark}


class Places(NamedTuple):
    """An embedding in which no coordinate falls by more than the time of the drive."""

    coordinates: np.ndarray  # (2 * landmarks, nodes): the time to each, then minus the time from each
    rounding: float


def place_among_landmarks(roads: Roads, link_seconds: np.ndarray) -> Places:
    marks = _landmarks(roads)
    times = np.concatenate([sweep(roads, link_seconds, marks, True), -sweep(roads, link_seconds, marks)])
    longest = np.abs(times).max(where=np.isfinite(times), initial=0)
    return Places(times.clip(-NO_WAY, NO_WAY).astype(np.float32), 2.4e-7 * longest)


@kernel
def landmark_bounds(places: Places, target: int) -> np.ndarray:
    bounds = np.zeros(places.coordinates.shape[1], np.float32)
    for row in range(len(places.coordinates)):
        axis = places.coordinates[row]
        goal = axis[target] + np.float32(places.rounding)
        for node in range(len(bounds)):
            bound = axis[node] - goal
            bounds[node] = bound if bound > bounds[node] else bounds[node]
    return bounds


@lru_cache(maxsize=8)
def _landmarks(roads: Roads) -> np.ndarray:
    """In each of several directions, the farthest node of the largest strongly connected part."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    graph = roads.graph
    _, part = connected_components(
        csr_array((graph.metres, (graph.tail, graph.head)), (len(roads), len(roads))), connection="strong"
    )
    (core,) = np.nonzero(part == np.bincount(part).argmax())
    x, y = graph.xy[:, core] - np.median(graph.xy[:, core], axis=1, keepdims=True)
    sectors = np.array_split(np.argsort(np.arctan2(y, x), kind="stable"), min(LANDMARKS, len(core)))
    return core[[sector[np.hypot(x, y)[sector].argmax()] for sector in sectors]]


@kernel
def _straight_seconds(xy: np.ndarray, pace: float, target: int) -> np.ndarray:
    seconds, x, y = np.empty(xy.shape[1], np.float32), xy[0, target], xy[1, target]
    for node in range(len(seconds)):
        seconds[node] = pace * np.sqrt((xy[0, node] - x) ** 2 + (xy[1, node] - y) ** 2)
    return seconds


@kernel
def _all_finite(values: np.ndarray) -> bool:
    finite = True
    for index in range(len(values)):
        finite &= abs(values[index]) < np.inf
    return finite
