"""How a planner, which may be a neural one, helps a search: as its start, or as one of its moves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...problems.kernels import working_clock
from ...problems.solving import DEFAULT_BUDGET, Budget, InfeasibleError, Result, Solver
from ...problems.transit import Network, Problem
from ...problems.transit.answers import feasible

Completer = Callable[[Problem, Sequence[Network], np.random.Generator], list[Network]]
"""Adds to each network the routes that it lacks."""


@dataclass(frozen=True)
class StartedBy:
    """A solver: `search`, from the best of `samples` networks of `planner`, whose time is in the budget."""

    planner: Solver[Problem, Network]
    search: Solver[Problem, Network]
    samples: int = 1

    def __call__(
        self,
        problem: Problem,
        *,
        seed: int = 0,
        budget: Budget = DEFAULT_BUDGET,
        start: Network | None = None,
    ) -> Result[Network]:
        began = working_clock()
        share = replace(budget, seconds=budget.seconds and budget.seconds / 3, iterations=self.samples)
        try:
            planned = self.planner(problem, seed=seed, budget=share, start=start)
        except InfeasibleError as error:  # The search may still mend it.
            if error.result is None:
                raise
            planned = error.result
        if planned.interrupted:
            return feasible(problem, planned)
        left = budget.seconds and max(budget.seconds - (working_clock() - began), 1e-9)
        result = self.search(problem, seed=seed, budget=replace(budget, seconds=left), start=planned.solution)
        return replace(result, candidates=result.candidates + planned.candidates)


def redraw(
    complete: Completer,
    problem: Problem,
    networks: Sequence[Network],
    rng: np.random.Generator,
    kept: int = 0,
) -> list[Network]:
    """Take one route, not among the first `kept`, from each network, and have it drawn anew."""
    dropped = rng.integers(kept, problem.limits.routes, len(networks))
    rest = [network[:index] + network[index + 1 :] for network, index in zip(networks, dropped, strict=True)]
    return complete(problem, rest, rng)
