"""Leave one trajectory out at a time, ask each solver its query, and score the answer."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ...problems.errors import WaygymError, require_choice
from ...problems.kernels import working_clock
from ...problems.solving import DEFAULT_BUDGET, Budget, Solver
from ...problems.tour import Request, Tour, Trajectories, f1, pairs_f1
from ..cells import NO_CELLS, Cells
from ..intervals import margin
from .published import LEFT_OUT, poster_name, published

SUBSETS = ("all", "poster", "test")
OUTCOME = np.dtype(
    [(name, float) for name in ("f1", "pairs_f1", "repeats", "other_length", "unproved", "seconds")]
)


def select(city: Trajectories, subset: str = "all", limit: int | None = None) -> np.ndarray:
    """The trajectories of three or more POIs: all, the poster's, or the test split's; or a fixed sample."""
    require_choice("subset", subset, SUBSETS)
    chosen = city.long[city.in_split("test")[city.long]] if subset == "test" else city.long
    if subset == "poster":
        chosen = chosen[~np.isin(city.ids[chosen], LEFT_OUT.get(poster_name(city), ()))]
    if not len(chosen):
        raise WaygymError(f"{city.name} has no trajectory of three or more POIs in the subset {subset!r}")
    return np.sort(np.random.default_rng(0).permutation(chosen)[:limit])


@dataclass(frozen=True, eq=False)
class Row:
    city: Trajectories
    held_out: np.ndarray
    method: str
    tours: list[Tour]
    outcomes: np.ndarray
    reference: "Row | None" = None
    """Another method's row, to be compared with trajectory by trajectory."""

    def as_dict(self) -> dict[str, Any]:
        """`_sd` is the population's, as in the poster. Intervals count a user as one draw."""
        users, as_in_poster = self.city.visits.user[self.held_out], select(self.city, "poster")
        entry = {
            "data": self.city.name,
            "simulated": self.city.simulated,
            "method": self.method,
            "n": len(users),
        }
        entry |= {name: float(self.outcomes[name].mean()) for name in OUTCOME.names or ()}
        for name in ("f1", "pairs_f1"):
            lead = None if self.reference is None else self.outcomes[name] - self.reference.outcomes[name]
            entry[f"{name}_sd"] = float(self.outcomes[name].std())
            entry[f"{name}_margin"] = margin(self.outcomes[name], users)
            entry[f"{name}_difference"] = None if lead is None else float(lead.mean())
            entry[f"{name}_difference_margin"] = None if lead is None else margin(lead, users)
        return entry | {
            "reference": self.reference and self.reference.method,
            "paper": published(poster_name(self.city), self.method),
            "as_in_paper": np.array_equal(self.held_out, as_in_poster),
        }


def evaluate(
    city: Trajectories,
    solvers: Mapping[str, Solver[Request, Tour]],
    held_out: np.ndarray | None = None,
    seed: int = 0,
    budget: Budget = DEFAULT_BUDGET,
    cells: Cells = NO_CELLS,
) -> list[Row]:
    """Each method is compared with `rank` if that is among them, and else with the first."""
    held_out, each = select(city) if held_out is None else held_out, Budget(budget.seconds, budget.iterations)

    def fold(index: int) -> list[tuple[Tour, tuple[float, ...]]]:
        request = city.hold_out(index)
        return [
            cells.get(partial(_answer, solver, request, city[index], seed, each), city.name, index, method)
            for method, solver in solvers.items()
        ]

    with threadpool_limits(1), ThreadPoolExecutor(budget.threads) as pool:
        answers = (pool.map if budget.threads > 1 else map)(fold, held_out)
        folds = [*tqdm(answers, city.name, len(held_out), leave=False, disable=not budget.show_progress)]
    rows = {}
    for method, answers in zip(solvers, zip(*folds, strict=True), strict=True):
        tours, outcomes = zip(*answers, strict=True)
        rows[method] = Row(
            city, held_out, method, [*map(tuple, tours)], np.array([*map(tuple, outcomes)], OUTCOME)
        )
    reference = rows.get("rank", next(iter(rows.values())))
    return [row if row is reference else replace(row, reference=reference) for row in rows.values()]


def _answer(
    solver: Solver[Request, Tour], request: Request, truth: np.ndarray, seed: int, budget: Budget
) -> tuple[Tour, tuple[float, ...]]:
    began = working_clock()
    result = solver(request, seed=seed, budget=budget)
    seconds, tour = working_clock() - began, np.array(request.checked(result.solution))
    if result.interrupted:
        raise KeyboardInterrupt
    faults = (len(set(tour)) < len(tour), len(tour) != request.length, result.proved_optimal is False)
    return tuple(tour.tolist()), (f1(truth, tour), pairs_f1(truth, tour), *faults, seconds)
