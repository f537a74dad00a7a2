"""The settings of `TransitDesign-v0`, and the link between Python objects and the kernels' state."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces

from ...problems.errors import WaygymError, require_choice
from ...problems.transit import City, CityGenerator, Network, Problem, load_city
from ...problems.transit.city import NetworkLike
from ...problems.transit.cost import Routes
from ...problems.transit.loading import CitySource
from ...problems.transit.problem import check_attainable, usual_limits
from ...problems.transit.scoring import pack, route_violations, unpack
from ...problems.transit.tables import Tables
from ..dynamics import Observation, RowByRow, Scorer, scorer_among
from .moves import LookAhead
from .observation import observation_space
from .play import advance, begin
from .state import MOVE, OUTCOME, TALLY, Episode, State, View

DEFAULT_ALPHA = 0.5


@dataclass(frozen=True, eq=False)
class Scenario:
    problem: Problem
    start: Network = ()
    """Routes that stand before the first step."""

    def __post_init__(self) -> None:
        if len(self.start) >= self.problem.limits.routes:
            raise WaygymError(f"{len(self.start)} start routes leave none of {self.problem.limits} to design")
        if self.start and (violations := route_violations(self.problem, self.packed_start)):
            raise WaygymError(f"start {violations[0]}")

    @cached_property
    def packed_start(self) -> Routes:
        return pack(self.problem.city, self.start)


class TransitDynamics(RowByRow[State]):
    """`TransitDesignEnv` describes the settings."""

    def __init__(
        self,
        data: CitySource | Problem | Callable[[np.random.Generator], City] | None = None,
        *,
        stops: int | None = None,
        streets: str | None = None,
        time_unit: str | None = None,
        routes: int | None = None,
        min_stops: int | None = None,
        max_stops: int | None = None,
        alpha: float | tuple[float, float] | None = None,
        transfer_minutes: float | None = None,
        reward: str | Scorer = "final",
        look_ahead: bool = False,
        start: NetworkLike = (),
    ) -> None:
        self.scorer = scorer_among(reward, ["final", "step"])
        generated = {
            key: value for key, value in [("stops", stops), ("streets", streets)] if value is not None
        }
        if data is None:
            data = CityGenerator(**generated)
        elif generated:
            raise WaygymError("stops and streets describe generated cities; they cannot go with data")
        if isinstance(data, Problem):
            usual, self.cities = data, data.city
        else:
            self.cities = data if callable(data) else load_city(data, time_unit)
            city = self._city(np.random.default_rng(0))
            usual = Problem(city, usual_limits(city), DEFAULT_ALPHA)

        self._example = usual.city
        self.limits = usual.limits.but(routes, min_stops, max_stops)
        self.alpha_range = _alpha_range(usual.alpha if alpha is None else alpha)
        self.transfer_minutes = usual.transfer_minutes if transfer_minutes is None else transfer_minutes
        self.step_rewards, self.start_routes = reward == "step", _frozen(start)
        self.look_ahead: LookAhead = True if look_ahead else None
        check_attainable(usual.city, self.limits)
        for bound in self.alpha_range:  # Bad settings fail now, not at some later reset.
            Scenario(Problem(usual.city, self.limits, bound, self.transfer_minutes), self.start_routes)
        self.observation_space = observation_space(len(usual.city))
        self.action_space = spaces.Discrete(1 + 2 * len(usual.city) ** 2)

    def draw(self, rng: np.random.Generator, options: Mapping[str, Any]) -> Scenario:
        for key in options:
            require_choice("reset option", key, ["alpha", "start"])
        city, (low, high) = self._city(rng), self.alpha_range
        if len(city) != len(self._example):
            raise WaygymError(
                f"data made cities of {len(self._example)} and {len(city)} stops; keep one size"
            )
        alpha = options.get("alpha", low if low == high else rng.uniform(low, high))
        start = _frozen(options["start"]) if "start" in options else self.start_routes
        return Scenario(Problem(city, self.limits, alpha, self.transfer_minutes), start)

    def allocate(self, rows: int) -> State:
        n, routes = len(self._example), self.limits.routes

        def blank(dtype: Any, *shape: int) -> np.ndarray:
            return np.zeros((rows, *shape), dtype)

        episodes = Episode(
            Tables(*(blank(table.dtype, *table.shape) for table in self._example.tables)),
            Routes(blank(np.int16, routes, min(self.limits.max_stops, n)), blank(np.int64, routes)),
            trips=blank(float, n, n),
            part=blank(np.int16, n),
            moves=blank(MOVE, 2 * n * n),
            openings=blank(MOVE, n * n),
            tally=blank(TALLY),
        )
        view = {key: blank(space.dtype, *space.shape or ()) for key, space in self.observation_space.items()}
        return State(episodes, View(**view), blank(float), blank(bool), blank(OUTCOME))

    def start(self, state: State, row: int, scenario: Scenario) -> dict[str, Any]:
        episodes, problem = state.episodes, scenario.problem
        for batched, table in zip(episodes.tables, problem.city.tables, strict=True):
            batched[row] = table
        settings = (*problem.terms, self.step_rewards)
        episodes.tally[row] = settings + (0,) * (len(TALLY.names or ()) - len(settings))
        episodes.network.lengths[row] = 0
        if scenario.start:
            stops, lengths = scenario.packed_start
            episodes.network.stops[row, : len(stops), : stops.shape[1]] = stops
            episodes.network.lengths[row, : len(lengths)] = lengths
        begin(state, row, problem.city.xy, self.look_ahead)
        return {"data": problem.city.name, "alpha": float(problem.alpha)}

    def step(self, state: State, actions: np.ndarray, first: int, last: int) -> None:
        advance(state, actions, first, last, self.look_ahead)

    def observe(self, state: State) -> Observation:
        return state.seen._asdict()

    def report(self, state: State, row: int, scenario: Scenario) -> dict[str, Any]:
        metrics = zip(OUTCOME.names or (), state.outcome[row].item(), strict=True)
        return dict(metrics, routes=_network(state, row, scenario))

    def render(self, state: State, row: int, scenario: Scenario) -> np.ndarray:
        from ...problems.transit.drawing import draw_frame  # Loads matplotlib.

        in_progress = None if state.done[row] else int(state.episodes.tally[row]["route"])
        return draw_frame(scenario.problem, _network(state, row, scenario), in_progress)

    def _city(self, rng: np.random.Generator) -> City:
        city = self.cities(rng) if callable(self.cities) else self.cities
        if not isinstance(city, City):
            raise WaygymError(f"a generator of cities must return a City, not {type(city).__name__}")
        return city


def _network(state: State, row: int, scenario: Scenario) -> Network:
    stops, lengths = state.episodes.network
    return unpack(scenario.problem.city, Routes(stops[row], lengths[row]))


def _frozen(network: NetworkLike) -> Network:
    return tuple(tuple(route) for route in network)


def _alpha_range(alpha: Any) -> tuple[float, float]:
    try:
        low, high = np.broadcast_to(np.asarray(alpha, float), 2).tolist()
    except (TypeError, ValueError):
        raise WaygymError(f"alpha must be a number or a pair (low, high), not {alpha!r}") from None
    return min(low, high), max(low, high)
