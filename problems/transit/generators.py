"""Seeded random cities of any size."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..errors import WaygymError, require_choice
from ..kernels import kernel
from .city import City, check_size

KM_PER_MINUTE = 0.9  # The paper's 15 m/s.
DEMAND_RANGE = (60, 800)
KEEP_STREET = 0.7

Layout = tuple[np.ndarray, np.ndarray]
"""Positions in the unit square, (n, 2), and which pairs a street joins, (n, n)."""


@dataclass(frozen=True)
class CityGenerator:
    """Call it with a NumPy generator to get a city. The defaults are the paper's."""

    stops: int = 20
    streets: str = "mumford"
    """One of `PATTERNS`, or "mixed" for a pattern drawn per city."""
    side_km: float = 30.0
    demand_skew: float = 0.0
    """Makes some stops busier than others: the standard deviation of the log of a stop's weight."""
    terminal_share: float = 1.0
    """The chance that routes may end at a stop. They always may at a dead end."""

    def __post_init__(self) -> None:
        check_size(self.stops)
        require_choice("street pattern", self.streets, [*PATTERNS, "mixed"])
        if not 0 < self.side_km < math.inf:
            raise WaygymError(f"side_km must be above 0 and finite, not {self.side_km}")
        if not (0 <= self.demand_skew <= 10 and 0 <= self.terminal_share <= 1):
            raise WaygymError("demand_skew must be from 0 to 10, and terminal_share from 0 to 1")

    def __call__(self, rng: np.random.Generator) -> City:
        n = self.stops
        pattern = [*PATTERNS][rng.integers(len(PATTERNS))] if self.streets == "mixed" else self.streets
        xy, joined = PATTERNS[pattern](n, rng)
        xy *= self.side_km
        minutes, demand = _street_minutes(xy, joined), rng.uniform(*DEMAND_RANGE, (n, n))
        _mirror(demand)
        if self.demand_skew:
            weights = rng.lognormal(0, self.demand_skew, n)
            demand *= np.outer(weights, weights)
        terminal = None
        if self.terminal_share < 1:
            terminal = (rng.random(n) < self.terminal_share) | (np.isfinite(minutes).sum(axis=1) == 1)
            terminal[[0, -1]] = True
        return City(minutes, demand, xy, terminal=terminal, name=f"generated ({pattern} streets)")


def _mumford(n: int, rng: np.random.Generator) -> Layout:
    """A spanning tree, then the shortest other links up to the count that the Mumford cities suggest."""
    xy = rng.random((n, 2))
    distances = _distances(xy)
    joined = spanning_tree(distances)
    extra = math.floor(3.616 * n - 34.204) - (n - 1)
    if extra > 0:
        distances[joined] = distances.flat[:: n + 1] = np.inf
        joined |= distances <= np.partition(distances.ravel(), 2 * extra - 1)[2 * extra - 1]
    return xy, joined


def _nearest(n: int, rng: np.random.Generator) -> Layout:
    """Each stop joins its four nearest."""
    xy = rng.random((n, 2))
    distances = _distances(xy)
    joined = spanning_tree(distances)
    np.put_along_axis(joined, distances.argsort(axis=1)[:, 1:5], True, axis=1)
    return xy, joined


def _grid(n: int, rng: np.random.Generator) -> Layout:
    """Slightly uneven blocks, with some streets missing."""
    width = math.ceil(math.sqrt(n))
    cells = np.column_stack(np.divmod(np.arange(n), width)).astype(float)
    xy = (cells + rng.uniform(0.3, 0.7, (n, 2))) / width
    return xy, _thin(_distances(cells) == 1, rng)


def _radial(n: int, rng: np.random.Generator) -> Layout:
    """Rings and spokes around a centre, with some streets missing."""
    spokes = math.ceil(math.sqrt(2 * n))
    outer = np.arange(1, n)
    ring, spoke = np.divmod(outer - 1, spokes)
    radius = (ring + rng.uniform(0.8, 1.2, n - 1)) / (2 * ring[-1] + 2.4)
    angle = 2 * np.pi * (spoke + rng.uniform(-0.2, 0.2, n - 1)) / spokes
    xy = np.full((n, 2), 0.5)
    xy[1:] += radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    planned = np.zeros((n, n), bool)
    planned[outer, np.maximum(outer - spokes, 0)] = True
    clockwise = outer - spoke + (spoke + 1) % spokes
    planned[outer[clockwise < n], clockwise[clockwise < n]] = True
    return xy, _thin(planned | planned.T, rng)


PATTERNS: dict[str, Callable[[int, np.random.Generator], Layout]] = {
    "mumford": _mumford,
    "nearest": _nearest,
    "grid": _grid,
    "radial": _radial,
}


def _thin(planned: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Drop some of the planned streets, but never cut the city in two."""
    lots = rng.random(planned.shape)
    _mirror(lots)
    lots[~planned] = np.inf
    return spanning_tree(lots) | (lots < KEEP_STREET)


@kernel
def spanning_tree(lengths: np.ndarray) -> np.ndarray:
    """Which pairs the minimum spanning tree joins, by Prim's algorithm."""
    n = len(lengths)
    joined = np.zeros((n, n), np.bool_)
    inside, anchor = np.zeros(n, np.bool_), np.zeros(n, np.int64)
    newest = 0
    for _ in range(n - 1):
        inside[newest] = True
        closest = -1
        for stop in range(n):
            if inside[stop]:
                continue
            if lengths[stop, newest] < lengths[stop, anchor[stop]]:
                anchor[stop] = newest
            if closest < 0 or lengths[stop, anchor[stop]] < lengths[closest, anchor[closest]]:
                closest = stop
        joined[closest, anchor[closest]] = joined[anchor[closest], closest] = True
        newest = closest
    return joined


@kernel
def _distances(xy: np.ndarray) -> np.ndarray:
    distances = np.empty((len(xy), len(xy)))
    for i in range(len(xy)):
        for j in range(len(xy)):
            distances[i, j] = math.sqrt((xy[i, 0] - xy[j, 0]) ** 2 + (xy[i, 1] - xy[j, 1]) ** 2)
    return distances


@kernel
def _street_minutes(xy: np.ndarray, joined: np.ndarray) -> np.ndarray:
    minutes = _distances(xy)
    for i in range(len(xy)):
        for j in range(len(xy)):
            minutes[i, j] = minutes[i, j] / KM_PER_MINUTE if joined[i, j] or joined[j, i] else np.inf
    return minutes


@kernel
def _mirror(matrix: np.ndarray) -> None:
    for i in range(len(matrix)):
        for j in range(i):
            matrix[i, j] = matrix[j, i]
