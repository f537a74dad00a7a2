"""The route problem's instance and solution, and the solver that joins a forecaster to a search."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..errors import WaygymError
from ..kernels import in_threads, kernel, working_clock
from ..solving import DEFAULT_BUDGET, Budget, Result
from .astar import Speeds, drive, search, trace
from .forecasts import Forecast, Forecaster
from .heuristics import Estimator, Heuristic, dijkstra, estimates_for
from .roads import Graph, Roads
from .traffic import Traffic
from .tree import EXPANDED, Tree, new_tree

ESTIMATES_AT_ONCE = 2**17


@dataclass(frozen=True, eq=False)
class Trips:
    """Queries that leave in one slot, and all that is known at its start. Nodes are positions."""

    past: Traffic
    sources: np.ndarray
    targets: np.ndarray
    clocks: np.ndarray
    """Seconds into the slot."""

    def __post_init__(self) -> None:
        roads, nodes = self.past.roads, np.concatenate([self.sources, self.targets])
        if not len(self.sources) == len(self.targets) == len(self.clocks) or not (self.clocks >= 0).all():
            raise WaygymError("each trip needs a source, a target and a clock of 0 or more")
        if nodes.dtype.kind not in "iu" or not ((nodes >= 0) & (nodes < len(roads))).all():
            raise WaygymError(f"trips take positions below {len(roads)}, not ids; see `Roads.position`")


@dataclass(frozen=True, eq=False)
class Routes:
    """One for each trip."""

    links: Sequence[np.ndarray]
    predicted_s: np.ndarray
    expanded: np.ndarray
    forecast_seconds: float = 0.0
    """The wall time that went into the forecast."""

    @classmethod
    def of(cls, roads: Roads, paths: "Routes | Sequence[Sequence[Hashable]]") -> "Routes":
        """A solver that has no more to tell may answer with just the nodes' ids along each route."""
        if isinstance(paths, Routes):
            return paths
        unknown = np.full(len(paths), np.nan)
        return cls([roads.links_along(path) for path in paths], unknown, unknown)


def seconds_to_each_link(graph: Graph, speeds: Speeds, links: np.ndarray, clock: float) -> np.ndarray:
    """How long after `clock` a car on this route enters each of its links."""
    return np.array([drive(graph, speeds, links[:end], clock) for end in range(len(links))])


Searcher = Callable[[Forecast, Estimator, Trips, int], Routes]
"""The last argument is the number of threads."""


def astar(forecast: Forecast, estimator: Estimator, trips: Trips, threads: int = 1) -> Routes:
    """A trip with no way to its target gets no links and an infinite time."""
    graph, nodes, count = trips.past.roads.graph, len(trips.past.roads), len(trips.sources)
    found = np.empty((3, count))

    def work(first: int, last: int) -> list[np.ndarray]:
        tree, routes, step = new_tree(nodes), [], max(ESTIMATES_AT_ONCE // nodes, 1)
        for begin in range(first, last, step):
            span = slice(begin, min(begin + step, last))
            targets = trips.targets[span]
            estimates = np.array([estimates_for(estimator, target, nodes) for target in targets.tolist()])
            links, found[:, span] = _search_each(
                graph, forecast.speeds, estimates, tree, trips.sources[span], targets, trips.clocks[span]
            )
            routes += [
                row[begins:].copy() for row, begins in zip(links, found[0, span].astype(int), strict=True)
            ]
        return routes

    return Routes([route for part in in_threads(work, count, threads) for route in part], found[1], found[2])


@dataclass(frozen=True)
class Router:
    """A solver. Any forecaster goes with any heuristic."""

    forecaster: Forecaster
    heuristic: Heuristic = dijkstra
    searcher: Searcher = astar

    def __call__(
        self, problem: Trips, *, seed: int = 0, budget: Budget = DEFAULT_BUDGET, start: Routes | None = None
    ) -> Result[Routes]:
        began = working_clock()
        forecast = Forecast.of(self.forecaster, problem.past)
        seconds = working_clock() - began
        routes = self.searcher(forecast, self.heuristic(forecast), problem, budget.threads)
        return Result(replace(routes, forecast_seconds=seconds))


@kernel
def _search_each(
    graph: Graph,
    speeds: Speeds,
    estimates: np.ndarray,
    tree: Tree,
    sources: np.ndarray,
    targets: np.ndarray,
    clocks: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Each route at the end of a row; and by trip, where it begins there, its seconds and its expansions."""
    links, found = np.empty(estimates.shape, np.int32), np.empty((3, len(sources)))
    for trip in range(len(sources)):
        search(graph, speeds, estimates[trip], tree, sources[trip], targets[trip], clocks[trip])
        begin = trace(graph, tree, targets[trip], links[trip])
        reached = tree.arrival[targets[trip]] < np.inf
        found[0, trip], found[2, trip] = begin, tree.counts[EXPANDED]
        found[1, trip] = drive(graph, speeds, links[trip, begin:], clocks[trip]) if reached else np.inf
    return links, found
