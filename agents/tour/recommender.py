"""Answer a request by playing it in the environment."""

from dataclasses import dataclass

from ...envs.batch import Batch
from ...envs.playing import Player
from ...envs.tour import Scenario, TourDynamics
from ...problems.solving import DEFAULT_BUDGET, Budget, Result
from ...problems.tour import Request, Tour


@dataclass(frozen=True)
class Recommender:
    """A solver: the greedy policy, in an environment that holds only the request's history."""

    policy: Player

    def __call__(
        self, problem: Request, *, seed: int = 0, budget: Budget = DEFAULT_BUDGET, start: Tour | None = None
    ) -> Result[Tour]:
        dynamics = TourDynamics(problem.history, split=None)
        batch = Batch.of(dynamics, [Scenario(problem.start, problem.end, problem.length)])
        self.policy.play(batch)
        return Result(tuple(batch.state.tour[0, : problem.length].tolist()))
