"""From a way of playing episodes to a solver."""

import math
from collections.abc import Callable

import numpy as np

from ...envs.dynamics import Batch
from ...envs.transit import Scenario, TransitDynamics
from ...problems.solving import Budget, Result
from ...problems.transit import Network, Problem

Player = Callable[[Batch, np.random.Generator, bool], object]
"""Plays a batch to its end: its one best way if the flag is set, else by sampling."""

TRIES_FOR_FEASIBLE = 64
PAIRS_PER_BATCH = 2**16  # Keeps a batch to about a second, and so the overrun of a time budget.


def best_of(
    play: Player, problem: Problem, seed: int, budget: Budget, start: Network | None
) -> Result[Network]:
    """The cheapest of the networks that the budget allows; with no limit, the first feasible one."""
    time_is_up, rng = budget.start_clock(), np.random.default_rng(seed)
    dynamics, scenario = TransitDynamics(problem, look_ahead=True), Scenario(problem, start or ())
    most = budget.iterations or (math.inf if budget.seconds else TRIES_FOR_FEASIBLE)
    side_by_side = min(max(PAIRS_PER_BATCH // len(problem.city) ** 2, 1), 32) if budget.limited else 1
    best, played = [], 0
    while True:
        rows = int(min(side_by_side, most - played)) if played else 1
        batch = Batch.of(dynamics, [scenario] * rows, budget.threads)
        play(batch, rng, played == 0)
        played += rows
        reports = [*best, *map(batch.report, range(rows))]
        best = [min(reports, key=lambda report: (not report["feasible"], report["cost"]))]
        if played >= most or time_is_up() or (best[0]["feasible"] and not budget.limited):
            return Result(best[0]["routes"], played)
