"""Method `lp`, the paper's learned planner."""

from functools import cache
from importlib.resources import as_file, files

import numpy as np

from ...envs.dynamics import Batch
from ...problems.errors import require_choice
from ...problems.transit import OBJECTIVES
from ..policy import torch_threads
from ..rollout import roll_out
from .decoding import Planner
from .network import TransitPolicy


class LearnedPlanner(Planner):
    """Its first network is the greedy one, and the others are sampled.

    With no `policy`, it takes the shipped one for the objective nearest to the problem's alpha.
    """

    name = "lp"

    def __init__(self, policy: TransitPolicy | None = None) -> None:
        self.policy = policy

    def play(self, batch: Batch, rng: np.random.Generator, greedy: bool) -> None:
        alpha = batch.scenarios[0].problem.alpha
        policy = self.policy or shipped_policy("passenger" if alpha > 0.5 else "operator")
        with torch_threads(1):  # Each step's tensors are too small for more to help.
            roll_out(policy, batch, None if greedy else rng)


@cache
def shipped_policy(objective: str) -> TransitPolicy:
    """The same object at every call: copy it before training it further."""
    require_choice("objective", objective, OBJECTIVES)
    with as_file(files(__package__ or "") / f"{objective}.pt") as path:
        return TransitPolicy.load(path)
