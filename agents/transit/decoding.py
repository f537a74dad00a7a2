"""From a way of playing episodes to a solver, and to a move for other searches."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from ...envs.batch import Batch
from ...envs.playing import Player
from ...envs.transit import Scenario, TransitDynamics
from ...problems.search import Search
from ...problems.solving import DEFAULT_BUDGET, Budget, Result
from ...problems.transit import Network, Problem
from ...problems.transit.answers import cheapest, checked_start, feasible, legal_routes

TRIES_FOR_FEASIBLE = 64
PAIRS_PER_BATCH = 2**16  # Keeps a batch to about a second.


class Planner(ABC):
    """A solver that plays the environment.

    It returns the cheapest of as many networks as the budget has iterations or time for; with no limit, the
    first feasible one. It completes a start that has too few routes, and tries to beat one that has all.
    """

    name: str
    look_ahead = True

    @abstractmethod
    def play(self, batch: Batch, rng: np.random.Generator, greedy: bool) -> None: ...

    def __call__(
        self,
        problem: Problem,
        *,
        seed: int = 0,
        budget: Budget = DEFAULT_BUDGET,
        start: Network | None = None,
    ) -> Result[Network]:
        start, rng = checked_start(problem, start), np.random.default_rng(seed)
        rivals = [start] if len(start) == problem.limits.routes else []
        dynamics, scenario = (
            TransitDynamics(problem, look_ahead=self.look_ahead),
            Scenario(problem, () if rivals else start),
        )
        side_by_side = min(max(PAIRS_PER_BATCH // len(problem.city) ** 2, 1), 32) if budget.limited else 1

        def best_of(rows: int, greedy: bool) -> tuple[bool, float, Network]:
            batch = Batch.of(dynamics, [scenario] * rows, budget.threads)
            self.play(batch, rng, greedy)
            reports = [batch.report(row) for row in range(rows)]
            return min((not report["feasible"], report["cost"], report["routes"]) for report in reports)

        with Search(self.name, budget, TRIES_FOR_FEASIBLE) as search:
            infeasible, cost, routes = best_of(1, greedy=True)
            search.done = 1
            search.note(cost)
            for rows in search.slices(1, side_by_side, steps=1):
                if not (infeasible or budget.limited):
                    break
                infeasible, cost, routes = min((infeasible, cost, routes), best_of(rows, greedy=False))
                search.note(cost)
        return feasible(problem, search.result(cheapest(problem, [routes, *rivals]), search.done))

    def complete(
        self, problem: Problem, networks: Sequence[Network], rng: np.random.Generator
    ) -> list[Network]:
        """Sample the routes that each network lacks, and new ones for any that break a rule."""
        scenarios = [Scenario(problem, legal_routes(problem, network)) for network in networks]
        batch = Batch.of(TransitDynamics(problem, look_ahead=self.look_ahead), scenarios)
        self.play(batch, rng, greedy=False)
        return [batch.report(row)["routes"] for row in range(len(batch))]


class PlayerPlanner(Planner):
    """Any agent, as a solver."""

    name = "agent"

    def __init__(self, player: Player) -> None:
        self.player, self.look_ahead = player, player.options.get("look_ahead", False)

    def play(self, batch: Batch, rng: np.random.Generator, greedy: bool) -> None:
        self.player.play(batch, None if greedy else rng)
