"""The rules of `FastestRoute-v0`, for a batch of searches."""

import math
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from ...problems.errors import WaygymError, require_choice, require_count
from ...problems.route import Forecast, Forecaster, Heuristic, Queries, load_traffic
from ...problems.route.astar import REOPENING, Speeds
from ...problems.route.forecasts import FORECASTERS
from ...problems.route.heuristics import HEURISTICS, Estimator, estimates_for
from ...problems.route.queries import Pairs, hourly_departures
from ...problems.route.sweeps import sweep
from ...problems.route.tree import EXPANDED
from ..dynamics import DrawQuery, Observation, RowByRow, Scorer, scorer_among
from . import play
from .state import FEATURE_LIMIT, NODE_FEATURES, PROGRESS_FEATURES, Prices, State, new_state, tree_of

MOST_CACHED_SPEEDS = 2**26
TABLE, MOST_TABLE_ROWS = 8, 4096
_shared_pairs = lru_cache(maxsize=4)(Pairs)  # For many environments on one network.


class Scenario(NamedTuple):
    source: int
    target: int
    clock: float
    """Seconds into the forecast's first slot."""
    forecast: Forecast
    estimator: Estimator

    @property
    def departure(self) -> datetime:
        past = self.forecast.past
        return past.time(len(past) * past.slot_seconds + self.clock)


class RouteDynamics(RowByRow[State]):
    """`FastestRouteEnv` describes the settings."""

    def __init__(
        self,
        data: Any = None,
        *,
        forecaster: Forecaster | str = "historical",
        heuristic: Heuristic | str = "euclidean",
        table: int = TABLE,
        excess_weight: float = 100.0,
        reward: str | Scorer = "search",
        queries: DrawQuery | None = None,
        days: str = "validation",
        class_km: Sequence[float] | None = None,
        split_days: Sequence[int] | None = None,
        simulate_days: int | None = None,
    ) -> None:
        require_count("table", table, 2)
        require_choice("days", days, ("validation", "test"))
        if table > MOST_TABLE_ROWS or not 0 <= excess_weight < math.inf:
            raise WaygymError(
                f"table may be at most {MOST_TABLE_ROWS}, and excess_weight finite and 0 or more"
            )
        self.scorer, self.queries = scorer_among(reward, ["search"]), queries
        self.forecaster: Forecaster = chosen("forecaster", forecaster, FORECASTERS)
        self.heuristic: Heuristic = chosen("heuristic", heuristic, HEURISTICS)
        self.traffic = load_traffic(data, split_days=split_days, simulate_days=simulate_days)
        self.table, self.days, self.class_km = table, days, class_km
        self.roads = self.traffic.roads
        root = math.sqrt(len(self.roads))
        worst = (REOPENING + 1) * root + excess_weight * play.MOST_EXCESS
        self.prices = Prices(1 / root, float(excess_weight), worst + 1)
        self.action_space = spaces.Discrete(table)
        self.observation_space = spaces.Dict(
            open=spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, (table, NODE_FEATURES)),
            progress=spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, (PROGRESS_FEATURES,)),
            action_mask=spaces.MultiBinary(table),
        )
        self._outlooks: dict[int, tuple[Forecast, Estimator]] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_truth"} | {"_outlooks": {}}

    def draw(self, rng: np.random.Generator, options: Mapping[str, Any]) -> Scenario:
        departures, classes = self._departures, self._pairs
        hour, length, pair = rng.random(3).tolist()
        departure, pairs = departures[int(hour * len(departures))], classes[int(length * len(classes))]
        source, target = pairs[int(pair * len(pairs))].tolist()
        if options := options or (self.queries and self.queries(rng)) or {}:
            source, target, departure = self._asked_for(options, source, target, departure)
        slot, clock = divmod(departure, self.traffic.slot_seconds)
        return Scenario(source, target, clock, *self._outlook(int(slot)))

    def allocate(self, rows: int) -> State:
        return new_state(rows, len(self.roads), self.roads.links, self.traffic.horizon, self.table)

    def start(self, state: State, row: int, scenario: Scenario) -> dict[str, Any]:
        source, target, clock, forecast, estimator = scenario
        slot, day_slots = len(forecast.past), self.traffic.day_slots
        trip = (source, target, slot, clock, 2 * math.pi * slot / day_slots, self.traffic.weekend(slot))
        estimates = estimates_for(estimator, target, len(self.roads))
        play.start(self.roads.graph, state, row, forecast.speeds.kmh, estimates, trip)
        return {"data": self.traffic.name}

    def step(self, state: State, actions: np.ndarray, first: int, last: int) -> None:
        play.step(self.roads.graph, self._truth, self.prices, state, actions, first, last)

    def observe(self, state: State) -> Observation:
        return {"action_mask": state.mask, "open": state.table, "progress": state.progress}

    def report(self, state: State, row: int, scenario: Scenario) -> dict[str, Any]:
        *_, begin, predicted_s, real_s, oracle_s, forfeited = state.query.item(row)
        return {
            "path": () if forfeited else self.roads.named(scenario.source, state.route[row, begin:]),
            "predicted_s": predicted_s,
            "real_s": real_s,
            "oracle_s": math.inf if forfeited else oracle_s,
            "expanded": state.trees.counts.item(row, EXPANDED),
            "invalid_action": forfeited,
        }

    def render(self, state: State, row: int, scenario: Scenario) -> np.ndarray:
        from ...problems.pictures import frame_of
        from ...problems.route.drawing import draw_searches

        tree = tree_of(state.trees, row)
        heading = f"{self.traffic.name}, {scenario.departure:%a %d %b %Y %H:%M}"
        return frame_of(draw_searches(self.roads, {heading: tree}, scenario.source, scenario.target))

    @cached_property
    def _truth(self) -> Speeds:
        return self.traffic.truth()

    @cached_property
    def _departures(self) -> list[float]:
        return hourly_departures(self.traffic, self.days).tolist()

    @cached_property
    def _pairs(self) -> list[np.ndarray]:
        class_km = None if self.class_km is None else tuple(self.class_km)
        return [*_shared_pairs(self.roads, class_km).by_class.values()]

    def _asked_for(
        self, options: Mapping[str, Any], source: int, target: int, departure: float
    ) -> tuple[int, int, float]:
        ids = self.roads.ids
        asked = {"source": ids[source], "target": ids[target], "departure": self.traffic.time(departure)}
        for option in options:
            require_choice("reset option", option, asked)
        asked |= options
        query = Queries.one(self.traffic, **asked)
        if sweep(self.roads, self.roads.graph.metres, query.sources)[0, query.targets[0]] == np.inf:
            raise WaygymError(f"no road leads from {asked['source']} to {asked['target']}")
        return query.sources.item(), query.targets.item(), query.departures.item()

    def _outlook(self, slot: int) -> tuple[Forecast, Estimator]:
        if slot not in self._outlooks:
            if len(self._outlooks) * self.traffic.horizon * self.roads.links > MOST_CACHED_SPEEDS:
                self._outlooks.popitem()
            forecast = Forecast.of(self.forecaster, self.traffic.before(slot), self.traffic.horizon)
            self._outlooks[slot] = forecast, self.heuristic(forecast)
        return self._outlooks[slot]


def chosen(what: str, choice: Any, named: Mapping[str, Any]) -> Any:
    if callable(choice):
        return choice
    require_choice(what, choice, named)
    return named[choice]
