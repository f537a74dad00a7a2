"""What the expansion policy trains on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...agents.route.policy import ExpansionPolicy, ExpansionSettings
from ...envs.route import RouteDynamics
from ...problems.route import Oracle, Traffic, load_traffic
from ..reinforce import VALIDATION_STREAM, Instances


@dataclass(frozen=True)
class RouteTask:
    """Queries on the validation days.

    The search is given the true speeds, so that any excess time is the policy's doing and not the forecast's.
    """

    data: str | None = None
    split_days: Sequence[int] | None = None
    simulate_days: int | None = None
    class_km: Sequence[float] | None = None
    excess_weight: float = 1000.0
    policy: ExpansionSettings = field(default_factory=ExpansionSettings)

    def new_policy(self) -> ExpansionPolicy:
        return ExpansionPolicy(self.policy)

    def training(self, rng: np.random.Generator, count: int) -> Instances:
        return self._dynamics, [self._dynamics.draw(rng, {}) for _ in range(count)]

    def validation(self) -> list[Instances]:
        rng = np.random.default_rng(VALIDATION_STREAM)
        return [self.training(rng, 128) for _ in range(4)]

    @cached_property
    def traffic(self) -> Traffic:
        return load_traffic(self.data, split_days=self.split_days, simulate_days=self.simulate_days)

    @cached_property
    def _dynamics(self) -> RouteDynamics:
        known = self.traffic.before(self.traffic.slots("validation").stop)
        return RouteDynamics(
            known,
            forecaster=Oracle(known),
            heuristic=self.policy.heuristic,
            table=self.policy.table,
            excess_weight=self.excess_weight,
            class_km=self.class_km,
        )
