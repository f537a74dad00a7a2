"""Method `lp`, the paper's learned planner."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import as_file, files

import numpy as np

from ...envs.dynamics import Batch
from ...problems.errors import require_choice
from ...problems.solving import DEFAULT_BUDGET, Budget, Result
from ...problems.transit import OBJECTIVES, Network, Problem
from ..policy import torch_threads
from ..rollout import roll_out
from .decoding import best_of
from .network import TransitPolicy


@dataclass(frozen=True)
class LearnedPlanner:
    """A solver. Its first network is the greedy one; a budget of K iterations adds K - 1 sampled ones."""

    policy: TransitPolicy | None = None
    """By default, the shipped policy for the objective nearest to the problem's alpha."""

    def __call__(
        self,
        problem: Problem,
        *,
        seed: int = 0,
        budget: Budget = DEFAULT_BUDGET,
        start: Network | None = None,
    ) -> Result[Network]:
        policy = self.policy_for(problem)

        def play(batch: Batch, rng: np.random.Generator, greedy: bool) -> None:
            roll_out(policy, batch, None if greedy else rng)

        with torch_threads(1):  # Each step's tensors are too small for more to help.
            return best_of(play, problem, seed, budget, start)

    def policy_for(self, problem: Problem) -> TransitPolicy:
        return self.policy or shipped_policy("passenger" if problem.alpha > 0.5 else "operator")


@cache
def shipped_policy(objective: str) -> TransitPolicy:
    """The same object at every call: copy it before training it further."""
    require_choice("objective", objective, OBJECTIVES)
    with as_file(files(__package__ or "") / f"{objective}.pt") as path:
        return TransitPolicy.load(path)
