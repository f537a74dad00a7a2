"""What a transit policy trains on."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..agents.transit.network import PolicySettings, TransitPolicy
from ..envs.transit import TransitDynamics
from ..problems.errors import WaygymError, require_choice
from ..problems.transit import OBJECTIVES, CityGenerator, load_city
from .reinforce import VALIDATION_STREAM, Instances

ALPHAS = {**OBJECTIVES, "both": (0.0, 1.0)}


@dataclass(frozen=True)
class TransitTask:
    """By default the paper's: generated cities of 20 stops, 10 routes of 2 to 12, alpha drawn per episode."""

    objective: str = "both"
    data: str | None = None
    """A data set or a folder, to train on that one city. Validation then measures the same city."""
    time_unit: str = "minutes"
    stops: int | None = None
    streets: str | None = None
    routes: int | None = None
    min_stops: int | None = None
    max_stops: int | None = None
    transfer_minutes: float | None = None
    varied: bool = False
    """Draw the size, streets, scale, demand, terminals and limits anew for each batch."""
    policy: PolicySettings = field(default_factory=PolicySettings)

    def __post_init__(self) -> None:
        require_choice("objective", self.objective, ALPHAS)
        fixed = (self.data, self.stops, self.streets, self.routes, self.min_stops, self.max_stops)
        if self.varied and any(setting is not None for setting in fixed):
            raise WaygymError("varied draws its own cities and limits; it cannot go with settings for them")

    def new_policy(self) -> TransitPolicy:
        return TransitPolicy(self.policy)

    def training(self, rng: np.random.Generator, count: int) -> Instances:
        dynamics = self._varied_dynamics(rng) if self.varied else self._fixed_dynamics
        return dynamics, [dynamics.draw(rng, {}) for _ in range(count)]

    def validation(self) -> list[Instances]:
        rng = np.random.default_rng(VALIDATION_STREAM)
        if self.varied:
            return [self.training(rng, 4) for _ in range(48)]
        return [self.training(rng, 64 if self.data is None else 8 if self.objective == "both" else 1)]

    @cached_property
    def _fixed_dynamics(self) -> TransitDynamics:
        city = None if self.data is None else load_city(self.data, self.time_unit)
        limits = {"routes": self.routes, "min_stops": self.min_stops, "max_stops": self.max_stops}
        return self._dynamics(city, stops=self.stops, streets=self.streets, **limits)

    def _varied_dynamics(self, rng: np.random.Generator) -> TransitDynamics:
        n = round(math.exp(rng.uniform(math.log(15), math.log(130))))
        cities = CityGenerator(
            n,
            streets="mumford" if rng.random() < 0.6 else "mixed",
            side_km=rng.uniform(2.5, 6.7) * math.sqrt(n),
            demand_skew=rng.uniform(0, 1) if rng.random() < 0.3 else 0.0,
            terminal_share=rng.uniform(0.5, 1) if rng.random() < 0.15 else 1.0,
        )
        max_stops = round(rng.uniform(1.8, 3.8) * math.sqrt(n))
        min_stops = 2 if rng.random() < 0.4 else max(2, round(rng.uniform(0.25, 0.55) * max_stops))
        routes = round(rng.uniform(3, 12) * n / max_stops)
        return self._dynamics(cities, routes=routes, min_stops=min_stops, max_stops=max_stops)

    def _dynamics(self, data: Any, **settings: Any) -> TransitDynamics:
        alpha, transfer_minutes = ALPHAS[self.objective], self.transfer_minutes
        return TransitDynamics(
            data, alpha=alpha, transfer_minutes=transfer_minutes, look_ahead=True, **settings
        )
