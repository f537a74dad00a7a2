"""Answer queries by playing them in the environment."""

from dataclasses import dataclass

import numpy as np

from ...envs.batch import Batch
from ...envs.playing import Player
from ...envs.route import RouteDynamics, Scenario
from ...envs.route.dynamics import TABLE
from ...problems.route import Forecast, Routes, Trips
from ...problems.route.heuristics import Estimator
from ...problems.route.tree import EXPANDED

SPEEDS_AT_ONCE = 2**26


@dataclass(frozen=True)
class Steered:
    """A `Searcher` in which the greedy policy picks each expansion. Its environment holds only the past."""

    policy: Player

    def __call__(self, forecast: Forecast, estimator: Estimator, trips: Trips, threads: int = 1) -> Routes:
        dynamics = RouteDynamics(trips.past, table=self.policy.options.get("table", TABLE))
        queries = zip(trips.sources.tolist(), trips.targets.tolist(), trips.clocks.tolist(), strict=True)
        scenarios = [Scenario(*query, forecast, estimator) for query in queries]
        rows = max(SPEEDS_AT_ONCE // (trips.past.horizon * trips.past.roads.links), 1)
        links, predicted_s, expanded = [], [], []
        for first in range(0, len(scenarios), rows):
            batch = Batch.of(dynamics, scenarios[first : first + rows])
            self.policy.play(batch)
            state = batch.state
            links += [
                route[begin:].copy() for route, begin in zip(state.route, state.query["begin"], strict=True)
            ]
            predicted_s.append(state.query["predicted_s"])
            expanded.append(state.trees.counts[:, EXPANDED])
        return Routes(links, np.concatenate(predicted_s), np.concatenate(expanded))
