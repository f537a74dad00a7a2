"""What a tour policy trains on."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import torch

from ..agents.tour.policy import TourPolicy, TourSettings
from ..baselines.tour.bayes import Bayes, ExpectedScore, Weights
from ..envs.tour import TourDynamics
from ..problems.errors import require_choice
from ..problems.imports import imported
from ..problems.tour import Trajectories, load_trajectories
from ..problems.tour.features import FEATURES
from .tasks import Instances

MOST_VALIDATION_POIS = 50_000  # Of one city: its queries times its POIs.


@dataclass(frozen=True)
class TourTask:
    """The training splits of these cities, one city to a batch. Only `test` reads their test splits."""

    problem: ClassVar[str] = "tour"

    data: Any = ("generated",)
    """One city or a list of them, each as `load_trajectories` takes it."""
    generator: Any = None
    """The environment's `queries` for training, perhaps as `module:name`."""
    reward: Any = "bayes"
    """"pairs_f1" or "f1" against the real trajectory, or "bayes": the pairs-F1 that this model expects.

    A city has only hundreds of real trajectories, which a policy soon learns by heart. A function of your
    own, perhaps as `module:name`, serves too.
    """
    warm_up: bool = True
    """Start the problem's own policy from the log-linear model that best predicts the real trajectories."""
    policy: TourSettings = field(default_factory=TourSettings)

    def new_policy(self) -> TourPolicy:
        policy = TourPolicy(replace(self.policy, seen=self.weights.seen))
        if self.warm_up:
            policy.linear.data.copy_(torch.tensor(self.weights.plain[:, :FEATURES]))
        return policy

    def training(self, rng: np.random.Generator, count: int) -> Instances:
        sizes = np.array([len(dynamics.scenarios) for dynamics in self._training])
        dynamics = self._training[rng.choice(len(sizes), p=sizes / sizes.sum())]
        return dynamics, [dynamics.draw(rng, {}) for _ in range(count)]

    def observer_settings(self) -> dict[str, Any]:
        return {"options": {}, "seen": [mark for city in self.cities for mark in city.sights.marks]}

    def checksums(self) -> dict[str, str]:
        return {city.name: city.sha256 for city in self.cities}

    def held_out(self, part: str) -> list[Instances]:
        held_out = [self._dynamics(city, part) for city in self.cities]
        return [
            (each, each.scenarios[: MOST_VALIDATION_POIS // len(each.history.sights)]) for each in held_out
        ]

    @cached_property
    def cities(self) -> list[Trajectories]:
        return [*map(load_trajectories, self.data if isinstance(self.data, list | tuple) else [self.data])]

    @cached_property
    def weights(self) -> Weights:
        return Weights.fit(self.cities)

    @cached_property
    def _training(self) -> list[TourDynamics]:
        return [self._dynamics(city, "train") for city in self.cities]

    def _dynamics(self, city: Trajectories, split: str) -> TourDynamics:
        reward, queries = imported(self.reward), imported(self.generator) if split == "train" else None
        if isinstance(reward, str):
            require_choice("reward", reward, ("bayes", "pairs_f1", "f1"))
        if reward == "bayes":
            reward = ExpectedScore(Bayes(self.weights), city.training)
        return TourDynamics(city, split=split, reward=reward, queries=queries)
