"""The route solvers. Each uses one core."""

import math
from collections.abc import Iterator
from typing import Any

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra as scipy_dijkstra

from ...problems.route import Forecast, Trips, euclidean, historical, landmark, load_traffic
from ...problems.route.queries import Pairs
from ...problems.route.routing import astar
from ..route.methods import RouteMethods
from . import Options
from .timing import Measure, median_seconds

LARGE_TOWN, PAIRS_PER_CLASS = "town-7500", 60


def measures(_: str, options: Options) -> Iterator[Measure]:
    """Trips of all classes that leave at 8:00. Our rates include each heuristic's work on the forecast."""
    traffic, seconds = load_traffic(options.streets or LARGE_TOWN, simulate_days=5), options.seconds
    past = traffic.before(traffic.slots("test").start + traffic.day_slots // 3)
    pairs = np.concatenate(
        [pool[:PAIRS_PER_CLASS] for pool in Pairs(traffic.roads, (1, 5, 10)).by_class.values()]
    )
    trips = Trips(past, pairs[:, 0].copy(), pairs[:, 1].copy(), np.zeros(len(pairs)))
    forecast = Forecast.of(historical, past)
    peers = {
        "networkx's static A*": len(pairs) / median_seconds(_by_networkx(forecast, pairs), seconds),
        "SciPy's static Dijkstra": len(pairs) / median_seconds(_by_scipy(forecast, pairs), seconds),
    }
    # The distilled heuristic's weights fit any network, so the town's serve.
    distilled = RouteMethods(load_traffic()).solver("nasf").heuristic
    for name, heuristic in (
        ("Euclidean A*", euclidean),
        ("landmark A*", landmark),
        ("distilled A*", distilled),
    ):
        rate = len(pairs) / median_seconds(lambda h=heuristic: astar(forecast, h(forecast), trips), seconds)
        for peer, peer_rate in peers.items():
            yield Measure(f"{name}, {traffic.roads.links:,} links", rate, "queries/s", peer, peer_rate)


def _by_networkx(forecast: Forecast, pairs: np.ndarray) -> Any:
    roads, times = forecast.past.roads, forecast.early_seconds
    graph, xy = (
        nx.DiGraph(),
        [*map(tuple, (roads.graph.xy.T / (roads.straight_metres / times).max()).tolist())],
    )
    graph.add_weighted_edges_from(
        zip(roads.graph.tail.tolist(), roads.graph.head.tolist(), times.tolist(), strict=True)
    )
    return lambda: [
        nx.astar_path(graph, a, b, lambda u, v: math.dist(xy[u], xy[v])) for a, b in pairs.tolist()
    ]


def _by_scipy(forecast: Forecast, pairs: np.ndarray) -> Any:
    graph = forecast.past.roads.graph
    matrix = csr_array((forecast.early_seconds, graph.head.astype(np.int32), graph.first.astype(np.int32)))
    matrix.resize(graph.xy.shape[1], graph.xy.shape[1])
    return lambda: [
        scipy_dijkstra(matrix, indices=source, return_predecessors=True) for source in pairs[:, 0]
    ]
