"""The trainers' settings. They load no torch, so that the command line can list them quickly."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar

from ..problems.errors import WaygymError, require_choice, require_count

BASELINES = ("shared", "unscaled", "value")


@dataclass(frozen=True)
class Settings:
    """What both algorithms take."""

    algo: ClassVar[str]

    episodes: int = 20_000
    """In all, rounded up to whole updates."""
    learning_rate: float = 3e-3
    """Adam's at the start. It falls along a cosine to a twentieth."""
    entropy: float = 0.0
    """The bonus per decision and nat, where an advantage has a standard deviation of 1."""
    validate_every: int = 2_000
    """Episodes between validations, each of which writes a checkpoint."""
    network: Any = None
    """"graph" for `GraphNetwork`, or your own of that kind, perhaps as `module:name`.

    With None, REINFORCE trains the problem's own policy and PPO trains "graph".
    """
    test: bool = False
    """At the end, score the best policy and the masked random one on the test instances."""
    seed: int = 0

    def __post_init__(self) -> None:
        self._require_counts(episodes=1, validate_every=1, seed=0)
        self._require_numbers(math.inf, "learning_rate", "entropy")
        if not self.learning_rate:
            raise WaygymError("learning_rate must be above 0")

    def rate_after(self, episodes: int) -> float:
        cosine = (1 + math.cos(math.pi * episodes / self.episodes)) / 2
        return self.learning_rate * (0.05 + 0.95 * cosine)

    def _require_counts(self, **least: int) -> None:
        for name in least:
            require_count(name, getattr(self, name), least[name])

    def _require_numbers(self, most: float, *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            if not (isinstance(value, Real) and 0 <= float(value) <= most and math.isfinite(value)):
                span = "finite and 0 or more" if most == math.inf else f"from 0 to {most:g}"
                raise WaygymError(f"{name} must be {span}, not {value!r}")


@dataclass(frozen=True)
class ReinforceSettings(Settings):
    algo = "reinforce"

    batch_size: int = 32
    """Episodes per update."""
    baseline: str | None = None
    """"shared" and "unscaled" compare rollouts of one instance; "value" learns to predict the return.

    None is the one that suits the problem.
    """
    rollouts: int = 8
    """Per instance, under those two baselines."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_counts(batch_size=1, rollouts=2)
        require_choice("baseline", self.baseline or "shared", BASELINES)
        if self.baseline != "value" and self.batch_size % self.rollouts:
            raise WaygymError(f"batch_size {self.batch_size} must be a multiple of rollouts {self.rollouts}")


@dataclass(frozen=True)
class PpoSettings(Settings):
    algo = "ppo"

    envs: int = 64
    steps: int = 32
    """Of each environment, between updates."""
    minibatch: int = 512
    """Steps per gradient step."""
    epochs: int = 2
    clip: float = 0.2
    gamma: float = 1.0
    gae_lambda: float = 0.95

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_counts(envs=1, steps=2, minibatch=2, epochs=1)
        self._require_numbers(1, "clip", "gamma", "gae_lambda")
        if self.envs * self.steps % self.minibatch == 1:
            raise WaygymError(
                f"minibatch {self.minibatch} leaves one of {self.envs * self.steps} steps by itself"
            )


ALGORITHMS: dict[str, type[Settings]] = {kind.algo: kind for kind in (ReinforceSettings, PpoSettings)}
DEFAULTS: dict[tuple[str, str], dict[str, Any]] = {
    ("transit", "reinforce"): {"baseline": "shared"},
    ("transit", "ppo"): {"episodes": 10_000, "validate_every": 1_000, "minibatch": 128, "epochs": 1},
    ("route", "reinforce"): {"baseline": "unscaled"},
    ("route", "ppo"): {"episodes": 10_000, "validate_every": 1_000},
    ("tour", "reinforce"): {"baseline": "shared", "batch_size": 512, "rollouts": 16, "validate_every": 2_500},
    ("tour", "ppo"): {"validate_every": 2_500},
}
"""What suits a problem better than the classes' defaults. The commands and sweeps start from these."""
