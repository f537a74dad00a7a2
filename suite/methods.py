"""The one table from method names to solvers. Each entry imports only what it needs."""

import os
from collections.abc import Callable
from typing import Any

from ..problems.errors import require_choice
from ..problems.solving import Solver

Checkpoint = str | os.PathLike[str] | None


def _random(_: Checkpoint) -> Solver:
    from ..agents.transit.uniform import design_at_random

    return design_at_random


def _lp(checkpoint: Checkpoint) -> Solver:
    from ..agents.transit.network import TransitPolicy
    from ..agents.transit.planner import LearnedPlanner

    return LearnedPlanner(None if checkpoint is None else TransitPolicy.load(checkpoint))


METHODS: dict[str, dict[str, Callable[[Checkpoint], Solver]]] = {
    "transit": {"random": _random, "lp": _lp},
}


def solver(problem: str, method: str, checkpoint: Checkpoint = None) -> Solver[Any, Any]:
    """A method that uses a policy takes it from `checkpoint`, a file or a run's folder, if one is given."""
    require_choice("problem", problem, METHODS)
    require_choice(f"{problem} method", method, METHODS[problem])
    return METHODS[problem][method](checkpoint)
