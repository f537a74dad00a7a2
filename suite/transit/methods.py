"""From a transit method to its solver."""

import os
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from ...problems.errors import WaygymError
from ...problems.solving import Solver
from ..own import own_method

NAMES = ("random", "lp", "phh", "nihh", "pbco", "nibco", "nea", "anneal", "ilp")
USE_A_POLICY = ("lp", "nihh", "nibco", "nea")
PLAIN = {
    "random": "agents.transit.uniform:RandomPlanner",
    "phh": "baselines.transit.hyper_heuristic:HyperHeuristic",
    "pbco": "baselines.transit.bee_colony:BeeColony",
}
FROM_POLICY = {"nihh": "phh", "nibco": "pbco"}


@dataclass(frozen=True)
class TransitMethods:
    checkpoint: str | os.PathLike[str] | None = None
    """A policy's file or a run's folder, for a method that would use a shipped policy."""
    keep: Any = ()
    """Routes that `anneal` must keep."""
    network: Any = None
    """The user's own, for a checkpoint that was trained with it."""

    def solver(self, method: Any) -> Solver[Any, Any]:
        if self.keep and method != "anneal":
            raise WaygymError(f"only anneal can keep routes fixed, not {method}")
        if method not in NAMES:
            return self._own(method)
        if method in PLAIN:
            return resolve_name(f"waygym.{PLAIN[method]}")()
        if method == "anneal":
            from ...baselines.transit.anneal import Annealer

            return Annealer(keep=self.keep)
        if method == "ilp":
            from ...baselines.transit.ilp import solve_exactly

            return solve_exactly
        return self._with_policy(method)

    def _with_policy(self, method: str) -> Solver[Any, Any]:
        from ...agents.loading import load_policy
        from ...agents.transit.planner import LearnedPlanner
        from ...baselines.transit.bee_colony import BeeColony
        from ...baselines.transit.hybrids import StartedBy

        own = None if self.checkpoint is None else load_policy(self.checkpoint, "transit", self.network)
        planner = LearnedPlanner(own)
        if method == "nea":
            return StartedBy(planner, BeeColony(complete=planner.complete), samples=100)
        return planner if method == "lp" else StartedBy(planner, self.solver(FROM_POLICY[method]))

    def _own(self, method: Any) -> Solver[Any, Any]:
        from ...agents.transit.decoding import PlayerPlanner
        from ...envs.playing import Player

        own = own_method("transit", method, NAMES, self.network)
        return PlayerPlanner(own) if isinstance(own, Player) else own
