"""Method `agent`."""

from dataclasses import dataclass
from importlib.resources import as_file, files

from ...baselines.tour.bayes import SHIPPED
from ...envs.dynamics import Batch
from ...envs.tour import Scenario, TourDynamics
from ...problems.errors import WaygymError
from ...problems.solving import DEFAULT_BUDGET, Budget, Result
from ...problems.tour import Request, Sights, Tour
from ..policy import torch_threads
from ..rollout import roll_out
from .policy import TourPolicy


@dataclass(frozen=True)
class Recommender:
    """A solver: the greedy policy, in an environment that holds only the request's history."""

    policy: TourPolicy

    def __call__(
        self, problem: Request, *, seed: int = 0, budget: Budget = DEFAULT_BUDGET, start: Tour | None = None
    ) -> Result[Tour]:
        dynamics = TourDynamics(problem.history, split=None)
        batch = Batch.of(dynamics, [Scenario(problem.start, problem.end, problem.length)])
        with torch_threads(1):
            roll_out(self.policy, batch)
        return Result(tuple(batch.state.tour[0, : problem.length].tolist()))


def shipped_policy(sights: Sights) -> TourPolicy:
    """The one that has seen most cities, but not this one."""
    for name in SHIPPED:
        with as_file(files(__package__ or "") / f"{name}.pt") as path:
            if not sights.among((policy := TourPolicy.load(path)).settings.seen):
                return policy
    raise WaygymError(f"all the shipped policies have seen {sights.name}")
