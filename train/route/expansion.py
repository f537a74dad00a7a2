"""What the expansion policy trains on."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ...agents.route.policy import ExpansionPolicy, ExpansionSettings
from ...envs.route import RouteDynamics
from ...problems.imports import imported
from ...problems.route import Oracle, Traffic, load_traffic
from ..tasks import STREAMS, Instances


@dataclass(frozen=True)
class RouteTask:
    """Queries on the validation days.

    The search is given the true speeds, so that any excess time is the policy's doing and not the forecast's.
    """

    problem: ClassVar[str] = "route"

    data: Any = None
    generator: Any = None
    """The environment's `queries`, perhaps as `module:name`. They must leave on the validation days."""
    reward: Any = "search"
    """The environment's, or `module:name`."""
    split_days: Sequence[int] | None = None
    simulate_days: int | None = None
    class_km: Sequence[float] | None = None
    excess_weight: float = 1000.0
    policy: ExpansionSettings = field(default_factory=ExpansionSettings)

    def new_policy(self) -> ExpansionPolicy:
        return ExpansionPolicy(replace(self.policy, seen=self.traffic.extent))

    def observer_settings(self) -> dict[str, Any]:
        return {"options": self.policy.options, "seen": self.traffic.extent}

    def checksums(self) -> dict[str, str]:
        return {self.traffic.name: self.traffic.sha256}

    def training(self, rng: np.random.Generator, count: int) -> Instances:
        return self._training, [self._training.draw(rng, {}) for _ in range(count)]

    def held_out(self, part: str) -> list[Instances]:
        """The validation queries are drawn like those of training. The test ones leave on the test days."""
        rng = np.random.default_rng(STREAMS[part])
        dynamics = self._training if part == "validation" else self._dynamics(part, None)
        return [(dynamics, [dynamics.draw(rng, {}) for _ in range(128)]) for _ in range(4)]

    @cached_property
    def traffic(self) -> Traffic:
        return load_traffic(self.data, split_days=self.split_days, simulate_days=self.simulate_days)

    @cached_property
    def _training(self) -> RouteDynamics:
        return self._dynamics("validation", imported(self.generator))

    def _dynamics(self, days: str, queries: Any) -> RouteDynamics:
        known = self.traffic.before(self.traffic.slots(days).stop)
        return RouteDynamics(
            known,
            forecaster=Oracle(known),
            heuristic=self.policy.heuristic,
            table=self.policy.table,
            excess_weight=self.excess_weight,
            class_km=self.class_km,
            reward=imported(self.reward),
            queries=queries,
            days=days,
        )
