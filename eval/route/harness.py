"""Run route solvers on the past alone, and drive what they return through the real traffic."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from tqdm import tqdm

from ...problems.errors import WaygymError
from ...problems.kernels import kernel, working_clock
from ...problems.route import Oracle, Queries, Router, Routes, Traffic, Trips
from ...problems.route.astar import Speeds, drive
from ...problems.route.gaps import DAY_SECONDS
from ...problems.route.queries import CLASSES, departure_seconds
from ...problems.route.roads import Graph
from ...problems.solving import DEFAULT_BUDGET, Budget, Solver
from ..cells import NO_CELLS, Cells
from ..intervals import margin

TOLERANCE = 1e-6
DAYTIME_HOURS = (7, 18)
OUTCOME = np.dtype(
    [(name, float) for name in ("real_s", "predicted_s", "expanded", "search_s", "forecast_s")]
)
"""Of one query. Its slot's wall time of search is shared out evenly; that of the forecast is given whole."""


class Benchmark:
    """Queries and their fastest times."""

    def __init__(self, traffic: Traffic, queries: Queries, budget: Budget = DEFAULT_BUDGET) -> None:
        if not len(queries):
            raise WaygymError("there are no queries")
        for seconds in (queries.departures.min(), queries.departures.max()):
            departure_seconds(traffic, traffic.time(seconds))  # Checks it.
        self.traffic, self.queries, self.budget = traffic, queries, budget
        self.oracle_s = self.run(Router(Oracle(traffic)), "oracle")["real_s"]

    def select(self, rows: np.ndarray) -> "Benchmark":
        chosen = copy.copy(self)
        chosen.queries, chosen.oracle_s = self.queries[rows], self.oracle_s[rows]
        return chosen

    def within_data(self) -> "Benchmark":
        """Without the trips that would end after the last reading, where the truth is not known."""
        inside = self.queries.departures + self.oracle_s <= len(self.traffic) * self.traffic.slot_seconds
        if not inside.any():
            raise WaygymError(f"every trip would end after the last speed of {self.traffic.name}")
        return self.select(inside)

    def run(self, solver: Solver[Trips, Routes], name: str = "") -> np.ndarray:
        outcomes, quiet = np.zeros(len(self.queries), OUTCOME), not self.budget.show_progress
        with tqdm(desc=name, total=len(outcomes), unit=" queries", leave=False, disable=quiet) as bar:
            for rows, trips in self.queries.by_slot(self.traffic):
                began = working_clock()
                routes = Routes.of(self.traffic.roads, solver(trips, seed=0, budget=self.budget).solution)
                outcomes["search_s"][rows] = (working_clock() - began - routes.forecast_seconds) / len(rows)
                outcomes["real_s"][rows] = real_seconds(self.traffic, trips, routes)
                outcomes["predicted_s"][rows], outcomes["expanded"][rows] = (
                    routes.predicted_s,
                    routes.expanded,
                )
                outcomes["forecast_s"][rows] = routes.forecast_seconds
                bar.update(len(rows))
        return outcomes


def real_seconds(traffic: Traffic, trips: Trips, routes: Routes) -> np.ndarray:
    """Each route must lead from its trip's source to its target."""
    if len(routes.links) != len(trips.sources):
        raise WaygymError(f"a solver gave {len(routes.links)} routes for {len(trips.sources)} trips")
    ends = np.cumsum([0, *map(len, routes.links)])
    links, truth = np.concatenate(routes.links).astype(np.int64), traffic.truth(len(trips.past))
    seconds = _drive_each(traffic.roads.graph, truth, links, ends, trips.sources, trips.targets, trips.clocks)
    for trip in np.flatnonzero(np.isnan(seconds))[:1]:
        source, target = (traffic.roads.ids[nodes[trip]] for nodes in (trips.sources, trips.targets))
        way = f"from {source} to {target} in {traffic.name}"
        if len(routes.links[trip]):
            raise WaygymError(f"the solver's route does not lead {way}")
        raise WaygymError(f"no road leads {way}; choose other nodes, or add the missing links")
    return seconds


@dataclass(frozen=True, eq=False)
class Row:
    """A method's answers to the queries of one length class."""

    benchmark: Benchmark
    method: str
    length_class: str
    outcomes: np.ndarray
    reference: "Row | None" = None
    """Another method's row, to be compared with day by day."""

    @cached_property
    def excess(self) -> np.ndarray:
        fastest = self.benchmark.oracle_s
        return np.maximum(self.outcomes["real_s"] - fastest, 0) / np.where(fastest > 0, fastest, 1)

    def as_dict(self) -> dict[str, Any]:
        traffic, departures = self.benchmark.traffic, self.benchmark.queries.departures
        days, hours = np.divmod(departures / 3600, DAY_SECONDS / 3600)
        working = ~traffic.weekend(departures // traffic.slot_seconds)
        daytime = self.excess[working & (hours >= DAYTIME_HOURS[0]) & (hours < DAYTIME_HOURS[1])]
        lead = None if self.reference is None else self.excess - self.reference.excess
        return {
            "data": traffic.name,
            "simulated": traffic.simulated,
            "method": self.method,
            "length_class": self.length_class,
            "n": len(self.excess),
            "fr1": float((self.excess > TOLERANCE).mean()),
            "fr1_margin": margin(self.excess > TOLERANCE, days),
            "expanded_margin": margin(self.outcomes["expanded"], days),
            "fr2": float(self.excess.mean()),
            "fr2_margin": margin(self.excess, days),
            "fr2_daytime": float(daytime.mean()) if len(daytime) else None,
            "reference": self.reference and self.reference.method,
            "fr2_difference": None if lead is None else float(lead.mean()),
            "fr2_difference_margin": None if lead is None else margin(lead, days),
            **{name: float(self.outcomes[name].mean()) for name in ("expanded", "search_s", "forecast_s")},
        }


def evaluate(
    benchmark: Benchmark, solvers: Mapping[str, Solver[Trips, Routes]], cells: Cells = NO_CELLS
) -> list[Row]:
    """Each method is compared with `static` if that is among them, and else with the first."""

    def run(method: str) -> np.ndarray:
        cell = cells.get(
            lambda: benchmark.run(solvers[method], method).tolist(), benchmark.traffic.name, method
        )
        return np.array([*map(tuple, cell)], OUTCOME)

    outcomes = {method: run(method) for method in solvers}
    classes, reference = benchmark.queries.classes, "static" if "static" in solvers else next(iter(solvers))
    groups = {name: classes == index for index, name in enumerate(CLASSES) if index in classes}
    rows = []
    for method in solvers:
        for name, chosen in (groups | {"all": np.ones(len(classes), bool)}).items():
            part = benchmark.select(chosen)
            other = None if method == reference else Row(part, reference, name, outcomes[reference][chosen])
            rows.append(Row(part, method, name, outcomes[method][chosen], other))
    return rows


@kernel
def _drive_each(
    graph: Graph,
    truth: Speeds,
    links: np.ndarray,
    ends: np.ndarray,
    sources: np.ndarray,
    targets: np.ndarray,
    clocks: np.ndarray,
) -> np.ndarray:
    """NaN for a route that is none."""
    seconds = np.full(len(sources), np.nan)
    for trip in range(len(sources)):
        route, node = links[ends[trip] : ends[trip + 1]], sources[trip]
        for link in route:
            node = graph.head[link] if 0 <= link < len(graph.head) and graph.tail[link] == node else -1
        if node == targets[trip]:
            seconds[trip] = drive(graph, truth, route, clocks[trip])
    return seconds
