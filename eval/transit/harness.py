"""Run transit solvers, and score what they return from the routes alone."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

import numpy as np
from tqdm import tqdm

from ...problems.solving import DEFAULT_BUDGET, Budget, Solver
from ...problems.transit import Network, Problem, Score, score
from .published import METRICS, published


@dataclass(frozen=True)
class Outcome:
    """One run of a solver."""

    routes: Network
    score: Score
    seconds: float
    candidates: int

    def as_dict(self) -> dict[str, Any]:
        return {
            "routes": self.routes,
            **asdict(self.score),
            "seconds": self.seconds,
            "candidates": self.candidates,
        }


@dataclass(frozen=True)
class Row:
    """A method's runs on one problem, one per seed."""

    problem: Problem
    method: str
    outcomes: Sequence[Outcome]

    def values(self, name: str) -> np.ndarray:
        return np.array([outcome.as_dict()[name] for outcome in self.outcomes])

    def spread(self, name: str) -> float | None:
        """The standard deviation over seeds."""
        values = self.values(name)
        return float(values.std(ddof=1)) if len(values) > 1 and np.isfinite(values).all() else None

    def as_dict(self) -> dict[str, Any]:
        """Numbers are means over the seeds, and `routes` is the cheapest network."""
        best = min(self.outcomes, key=lambda outcome: (not outcome.score.feasible, outcome.score.cost))
        return {
            **self.problem.as_dict(),
            "method": self.method,
            "n": len(self.outcomes),
            "feasible": bool(self.values("feasible").all()),
            **{name: float(self.values(name).mean()) for name in (*METRICS, "cost", "seconds", "candidates")},
            "att_sd": self.spread("att"),
            "rtt_sd": self.spread("rtt"),
            "paper": published(self.problem, self.method),
            "routes": best.routes,
        }


def run_solver(
    solver: Solver[Problem, Network],
    problem: Problem,
    seed: int = 0,
    budget: Budget = DEFAULT_BUDGET,
    start: Network | None = None,
) -> Outcome:
    began = time.perf_counter()
    result = solver(problem, seed=seed, budget=budget, start=start)
    seconds = time.perf_counter() - began
    return Outcome(result.solution, score(problem, result.solution), seconds, result.candidates)


def evaluate(
    problems: Iterable[Problem],
    solvers: Mapping[str, Solver[Problem, Network]],
    seeds: Sequence[int] = (0,),
    budget: Budget = DEFAULT_BUDGET,
    show_progress: bool = False,
) -> list[Row]:
    cells = tqdm([*product(problems, solvers)], unit=" rows", leave=False, disable=not show_progress)
    return [
        Row(problem, method, [run_solver(solvers[method], problem, seed, budget) for seed in seeds])
        for problem, method in cells
    ]
