"""The paper's Tables 4 to 6: how good the forecasts and the heuristics are by themselves."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...problems.kernels import working_clock
from ...problems.route import Forecast, Forecaster, Router, Trips, dijkstra, euclidean
from ...problems.route.queries import CLASSES
from ...problems.route.routing import astar, seconds_to_each_link
from ..tables import text_table
from .harness import TOLERANCE, Benchmark, real_seconds

MINUTES_AHEAD = (5, 15, 30, 60)
NODE_ESTIMATES = 400_000
"""The K-paths heuristic is slow, so Tables 5 and 6 take only enough queries to need this many estimates."""


def forecast_errors(benchmark: Benchmark, forecasters: Mapping[str, Forecaster]) -> list[dict[str, Any]]:
    """The mean absolute error in km/h, over observed cells, of forecasts made at the queries' departures."""
    traffic, rows = benchmark.traffic, []
    leads = -(-60 * np.array(MINUTES_AHEAD) // traffic.slot_seconds) - 1
    slots = np.unique(benchmark.queries.departures // traffic.slot_seconds).astype(int)
    for method, forecaster in forecasters.items():
        errors, cells = np.zeros((2, len(leads)))
        for slot in slots[slots + leads[-1] < len(traffic)]:
            kmh = Forecast.of(forecaster, traffic.before(slot)).speeds.kmh
            error = np.abs(kmh[leads.clip(max=len(kmh) - 1)] - traffic.readings[slot + leads])
            errors, cells = errors + np.nansum(error, axis=1), cells + np.isfinite(error).sum(axis=1)
        means = np.divide(errors, cells, out=np.full(len(leads), np.nan), where=cells > 0).tolist()
        rows.append(
            {"data": traffic.name, "method": method, "mae": dict(zip(MINUTES_AHEAD, means, strict=True))}
        )
    return rows


def forecast_table(rows: Sequence[dict[str, Any]]) -> str:
    lines = [[row["data"], row["method"], *(f"{error:.2f}" for error in row["mae"].values())] for row in rows]
    return text_table(["data", "method", *(f"{minutes} min" for minutes in MINUTES_AHEAD)], lines, 2)


def heuristic_quality(benchmark: Benchmark, routers: Mapping[str, Router]) -> list[dict[str, Any]]:
    """By length class. The estimates that are judged are those at the nodes of each route found."""
    traffic, classes, rows = benchmark.traffic, benchmark.queries.classes, []
    classes = np.where(benchmark.oracle_s > 0, classes, -1)  # A trip that goes nowhere has no estimates.
    most, rng = max(NODE_ESTIMATES // len(traffic.roads) // len(CLASSES), 10), np.random.default_rng(0)
    for index in np.unique(classes[classes >= 0]):
        queries = benchmark.queries[rng.permutation(np.flatnonzero(classes == index))[:most]]
        for method, router in routers.items():
            parts = [_examine(benchmark, router, trips) for _, trips in queries.by_slot(traffic)]
            errors, optimal, expanded, seconds = map(np.concatenate, zip(*parts, strict=True))
            about = {
                "data": traffic.name,
                "method": method,
                "length_class": CLASSES[index],
                "n": len(queries),
            }
            figures = {
                "aee": errors / 60,
                "oe": errors > 0.01,
                "op": optimal,
                "expanded": expanded,
                "search_s": seconds,
            }
            rows.append(about | {name: float(values.mean()) for name, values in figures.items()})
    return sorted(rows, key=lambda row: [*routers].index(row["method"]))


def heuristic_table(rows: Sequence[dict[str, Any]]) -> str:
    lines = [
        [
            *(str(row[key]) for key in ("data", "method", "length_class", "n")),
            f"{row['aee']:.2f}",
            *(f"{row[key]:.1%}" for key in ("oe", "op")),
            f"{row['expanded']:.1f}",
            f"{1e3 * row['search_s']:.2f}",
        ]
        for row in rows
    ]
    header = ["data", "method", "class", "queries", "AEE", "OE", "OP", "expanded", "ms"]
    return (
        f"{text_table(header, lines, 3)}\n\n"
        "AEE: an estimate less the real fastest time, in minutes. OE: the share of estimates above it.\n"
        "OP: the share of routes that are fastest under the forecast. ms: wall time of a query's search."
    )


def _examine(benchmark: Benchmark, router: Router, trips: Trips) -> tuple[np.ndarray, ...]:
    traffic, past = benchmark.traffic, trips.past
    graph, forecast = traffic.roads.graph, Forecast.of(router.forecaster, past)
    began, estimates, estimator = working_clock(), {}, router.heuristic(forecast)

    def remembered(target: int) -> np.ndarray:
        return estimates.setdefault(target, estimator(target))

    routes = router.searcher(forecast, remembered, trips, 1)
    seconds = np.full(len(trips.sources), (working_clock() - began) / len(trips.sources))
    real_seconds(traffic, trips, routes)
    optimal = routes.predicted_s <= astar(forecast, euclidean(forecast), trips).predicted_s * (1 + TOLERANCE)

    truth, errors = Forecast(past, traffic.truth(len(past))), []
    for links, target, clock in zip(routes.links, trips.targets, trips.clocks, strict=True):
        nodes = graph.tail[links].astype(int)
        clocks = clock + seconds_to_each_link(graph, truth.speeds, links, clock)
        onward = Trips(past, nodes, np.full_like(nodes, target), clocks)
        errors.append(estimates[target][nodes] - astar(truth, dijkstra(truth), onward).predicted_s)
    return np.concatenate(errors), optimal, routes.expanded, seconds
