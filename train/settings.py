"""The trainer's settings. They load no torch, so that the command line can list them quickly."""

import math
from dataclasses import dataclass

from ..problems.errors import WaygymError, require_choice, require_count

BASELINES = ("shared", "unscaled", "value")


@dataclass(frozen=True)
class TrainSettings:
    episodes: int = 20_000
    """Rollouts in all, rounded up to whole batches."""
    batch_size: int = 32
    """Rollouts per update."""
    baseline: str = "shared"
    """"shared" and "unscaled" compare rollouts of one instance; "value" learns to predict the return."""
    rollouts: int = 8
    """Per instance, under those two baselines."""
    learning_rate: float = 3e-3
    """Adam's at the start. It falls along a cosine to a twentieth."""
    entropy: float = 0.0
    """The bonus per decision and nat, where an advantage has a standard deviation of 1."""
    validate_every: int = 2_000
    """Episodes between validations, each of which writes a checkpoint."""
    seed: int = 0

    def __post_init__(self) -> None:
        for name, least in {
            "episodes": 1,
            "batch_size": 1,
            "rollouts": 2,
            "validate_every": 1,
            "seed": 0,
        }.items():
            require_count(name, getattr(self, name), least)
        require_choice("baseline", self.baseline, BASELINES)
        if self.baseline != "value" and self.batch_size % self.rollouts:
            raise WaygymError(f"batch_size {self.batch_size} must be a multiple of rollouts {self.rollouts}")
        if not (0 < self.learning_rate < math.inf and 0 <= self.entropy < math.inf):
            raise WaygymError("learning_rate must be above 0, entropy 0 or more, and both finite")
