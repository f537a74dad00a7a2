"""Method `lp`, the paper's learned planner."""

from functools import cache
from importlib.resources import as_file, files

import numpy as np

from ...envs.batch import Batch
from ...envs.playing import Player
from ...problems.errors import require_choice
from ...problems.transit import OBJECTIVES
from .decoding import Planner
from .network import TransitPolicy


class LearnedPlanner(Planner):
    """Its first network is the greedy one, and the others are sampled.

    With no `policy`, it takes the shipped one for the objective nearest to the problem's alpha.
    """

    name = "lp"

    def __init__(self, policy: Player | None = None) -> None:
        self.policy = policy

    def play(self, batch: Batch, rng: np.random.Generator, greedy: bool) -> None:
        policy = self.policy or nearest_policy(batch.scenarios[0].problem.alpha)
        policy.play(batch, None if greedy else rng)


def nearest_policy(alpha: float) -> TransitPolicy:
    return shipped_policy("passenger" if alpha > 0.5 else "operator")


@cache
def shipped_policy(objective: str) -> TransitPolicy:
    """The same object at every call: copy it before training it further."""
    require_choice("objective", objective, OBJECTIVES)
    with as_file(files(__package__ or "") / f"{objective}.pt") as path:
        return TransitPolicy.load(path)
