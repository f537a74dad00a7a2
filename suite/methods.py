"""The one table from method names to solvers. Each entry imports only what it needs."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..problems.errors import WaygymError, require_choice
from ..problems.solving import Solver
from .route.methods import RouteMethods
from .tour.methods import TourMethods


@dataclass(frozen=True)
class Options:
    checkpoint: str | os.PathLike[str] | None = None
    """A policy's file or a run's folder, for a method that would use a shipped policy."""
    keep: Any = ()
    """Routes that `anneal` must keep."""


def _random(_: Options) -> Any:
    from ..agents.transit.uniform import RandomPlanner

    return RandomPlanner()


def _lp(options: Options) -> Any:
    from ..agents.transit.network import TransitPolicy
    from ..agents.transit.planner import LearnedPlanner

    return LearnedPlanner(None if options.checkpoint is None else TransitPolicy.load(options.checkpoint))


def _phh(_: Options) -> Solver:
    from ..baselines.transit.hyper_heuristic import HyperHeuristic

    return HyperHeuristic()


def _pbco(_: Options) -> Solver:
    from ..baselines.transit.bee_colony import BeeColony

    return BeeColony()


def _from_policy(search: Callable[[Options], Solver]) -> Callable[[Options], Solver]:
    def build(options: Options) -> Solver:
        from ..baselines.transit.hybrids import StartedBy

        return StartedBy(_lp(options), search(options))

    return build


def _nea(options: Options) -> Solver:
    from ..baselines.transit.bee_colony import BeeColony
    from ..baselines.transit.hybrids import StartedBy

    planner = _lp(options)
    return StartedBy(planner, BeeColony(complete=planner.complete), samples=100)


def _anneal(options: Options) -> Solver:
    from ..baselines.transit.anneal import Annealer

    return Annealer(keep=options.keep)


def _ilp(_: Options) -> Solver:
    from ..baselines.transit.ilp import solve_exactly

    return solve_exactly


METHODS: dict[str, dict[str, Callable[[Options], Solver]]] = {
    "transit": {
        "random": _random,
        "lp": _lp,
        "phh": _phh,
        "nihh": _from_policy(_phh),
        "pbco": _pbco,
        "nibco": _from_policy(_pbco),
        "nea": _nea,
        "anneal": _anneal,
        "ilp": _ilp,
    },
}
USE_A_POLICY = ("lp", "nihh", "nibco", "nea")


def solver(problem: str, method: str, **options: Any) -> Solver[Any, Any]:
    """`options` are the arguments of `Options` for transit, of `RouteMethods`, or of `TourMethods`."""
    require_choice("problem", problem, [*METHODS, "route", "tour"])
    if problem != "transit":
        return (RouteMethods if problem == "route" else TourMethods)(**options).solver(method)
    require_choice(f"{problem} method", method, METHODS[problem])
    if options.get("keep") and method != "anneal":
        raise WaygymError(f"only anneal can keep routes fixed, not {method}")
    return METHODS[problem][method](Options(**options))
