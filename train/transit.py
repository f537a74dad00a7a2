"""What a transit policy trains on."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ..agents.transit.network import PolicySettings, TransitPolicy
from ..envs.transit import TransitDynamics
from ..problems.errors import WaygymError, require_choice
from ..problems.imports import imported
from ..problems.transit import OBJECTIVES, City, CityGenerator, load_city
from .tasks import STREAMS, Instances

ALPHAS = {**OBJECTIVES, "both": (0.0, 1.0)}


@dataclass(frozen=True)
class TransitTask:
    """By default the paper's: generated cities of 20 stops, 10 routes of 2 to 12, alpha drawn per episode."""

    problem: ClassVar[str] = "transit"

    objective: str = "both"
    data: Any = None
    """A data set, a folder or a `City`, to train on that one city. Validation then measures the same city."""
    generator: Any = None
    """Your own function from a NumPy generator to a `City`, perhaps as `module:name`."""
    reward: Any = "step"
    """The environment's, or `module:name`. "final" has the same returns, but PPO learns badly from it."""
    time_unit: str | None = None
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
        fixed = (
            self.data,
            self.generator,
            self.stops,
            self.streets,
            self.routes,
            self.min_stops,
            self.max_stops,
        )
        if self.varied and any(setting is not None for setting in fixed):
            raise WaygymError("varied draws its own cities and limits; it cannot go with settings for them")
        if self.data is not None and self.generator is not None:
            raise WaygymError("give data or a generator of cities, not both")

    def new_policy(self) -> TransitPolicy:
        return TransitPolicy(self.policy)

    def training(self, rng: np.random.Generator, count: int) -> Instances:
        dynamics = self._varied_dynamics(rng) if self.varied else self._fixed_dynamics
        return dynamics, [dynamics.draw(rng, {}) for _ in range(count)]

    def observer_settings(self) -> dict[str, Any]:
        return {"options": {"look_ahead": True}}

    def checksums(self) -> dict[str, str]:
        city = self._city
        return {} if city is None else {city.name: city.sha256}

    def held_out(self, part: str) -> list[Instances]:
        rng = np.random.default_rng(STREAMS[part])
        if self.varied:
            return [self.training(rng, 4) for _ in range(48)]
        if self.data is not None:
            return [self.training(rng, 8 if self.objective == "both" else 1)]
        return [self.training(rng, 64) for _ in range(1 if part == "validation" else 8)]

    @cached_property
    def _city(self) -> City | None:
        return None if self.data is None else load_city(self.data, self.time_unit)

    @cached_property
    def _fixed_dynamics(self) -> TransitDynamics:
        city = self._city if self.generator is None else imported(self.generator)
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
            data,
            alpha=alpha,
            transfer_minutes=transfer_minutes,
            look_ahead=True,
            reward=imported(self.reward),
            **settings,
        )
