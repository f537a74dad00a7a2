"""Run transit solvers, and score what they return from the routes alone."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from tqdm import tqdm

from ...problems.kernels import working_clock
from ...problems.solving import DEFAULT_BUDGET, Budget, InfeasibleError, Result, Solver
from ...problems.transit import Network, Problem, Score, score
from ..cells import NO_CELLS, Cells
from ..intervals import margin
from .published import METRICS, published

TARGETS = {"passenger": "att", "operator": "rtt"}
"""The metric that each objective minimises."""


@dataclass(frozen=True)
class Outcome:
    """One run of a solver."""

    result: Result[Network]
    score: Score
    seconds: float

    @property
    def routes(self) -> Network:
        return self.result.solution

    def as_dict(self) -> dict[str, Any]:
        effort = {
            name: getattr(self.result, name) for name in ("candidates", "interrupted", "proved_optimal")
        }
        return {"routes": self.routes, **asdict(self.score), "seconds": self.seconds, **effort}


@dataclass(frozen=True)
class Row:
    """A method's runs on one problem, one per seed."""

    problem: Problem
    method: str
    outcomes: Sequence[Outcome]
    lower_bound: float | None = None

    def values(self, name: str) -> np.ndarray:
        return np.array([outcome.as_dict()[name] for outcome in self.outcomes])

    def spread(self, name: str) -> float | None:
        """The standard deviation over seeds."""
        values = self.values(name)
        return float(values.std(ddof=1)) if len(values) > 1 and np.isfinite(values).all() else None

    @property
    def gap(self) -> float | None:
        """By what fraction the objective's metric lies above the lower bound."""
        if not (self.lower_bound and self.values("feasible").all()):
            return None
        return max(float(self.values(TARGETS[self.problem.objective]).mean()) / self.lower_bound - 1, 0.0)

    def as_dict(self) -> dict[str, Any]:
        """Numbers are means over the seeds, and `routes` is the cheapest network."""
        best = min(self.outcomes, key=lambda outcome: (not outcome.score.feasible, outcome.score.cost))
        return {
            **self.problem.as_dict(),
            "method": self.method,
            "n": len(self.outcomes),
            "feasible": bool(self.values("feasible").all()),
            **{name: float(self.values(name).mean()) for name in (*METRICS, "cost", "seconds", "candidates")},
            "feasible_share": float(self.values("feasible").mean()),
            **{f"{name}_margin": margin(self.values(name)) for name in ("att", "rtt")},
            "att_sd": self.spread("att"),
            "rtt_sd": self.spread("rtt"),
            "lower_bound": self.lower_bound,
            "gap": self.gap,
            "paper": published(self.problem, self.method),
            "routes": best.routes,
        }


def run_solver(
    solver: Solver[Problem, Network],
    problem: Problem,
    seed: int = 0,
    budget: Budget = DEFAULT_BUDGET,
    start: Network | None = None,
    allow_failure: bool = False,
) -> Outcome:
    """With `allow_failure`, a solver that finds nothing feasible is scored on its best attempt."""
    began = working_clock()
    try:
        result = solver(problem, seed=seed, budget=budget, start=start)
    except InfeasibleError as error:
        if not allow_failure:
            raise
        result = error.result or Result((), 0)
    seconds = working_clock() - began
    routes = problem.city.named(map(problem.city.positions, result.solution))
    return Outcome(replace(result, solution=routes), score(problem, routes), seconds)


def evaluate(
    problems: Iterable[Problem],
    solvers: Mapping[str, Solver[Problem, Network]],
    seeds: Sequence[int] = (0,),
    budget: Budget = DEFAULT_BUDGET,
    *,
    bound: Callable[[Problem], float | None] = lambda _: None,
    jobs: int = 1,
    cells: Cells = NO_CELLS,
) -> list[Row]:
    """Each method on each problem, with `jobs` runs at a time."""
    bounds = {problem: bound(problem) for problem in problems}
    runs = [*product(bounds, solvers, seeds)]

    def solve(problem: Problem, method: str, seed: int) -> dict[str, Any]:
        quiet = Budget(budget.seconds, budget.iterations, budget.threads)
        outcome = run_solver(solvers[method], problem, seed, quiet, allow_failure=True)
        if outcome.result.interrupted:  # A run cut short has no place in a comparison.
            raise KeyboardInterrupt
        return asdict(outcome.result) | {"seconds": outcome.seconds}

    def run(problem: Problem, method: str, seed: int) -> Outcome:
        cell = dict(
            cells.get(
                lambda: solve(problem, method, seed), problem.city.name, problem.objective, method, seed
            )
        )
        routes, seconds = tuple(map(tuple, cell.pop("solution"))), cell.pop("seconds")
        return Outcome(Result(routes, **cell), score(problem, routes), seconds)

    with ThreadPoolExecutor(jobs) as pool:
        finished = (pool.map if jobs > 1 else map)(lambda cell: run(*cell), runs)
        bar = tqdm(finished, total=len(runs), unit=" runs", leave=False, disable=not budget.show_progress)
        outcomes = dict(zip(runs, bar, strict=True))
    return [
        Row(problem, method, [outcomes[problem, method, seed] for seed in seeds], bounds[problem])
        for problem, method in product(bounds, solvers)
    ]
