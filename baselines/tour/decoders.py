"""From step weights to a tour: by Viterbi, by exact search, or by the poster's integer program."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...problems.errors import WaygymError
from ...problems.search import Search
from ...problems.solving import Budget, InfeasibleError, Result
from ...problems.tour import Request, Tour
from .paths import MOST_WORK, best_path
from .walks import viterbi

Decoder = Callable[[np.ndarray, int, Budget], tuple[np.ndarray, bool]]
"""It gives the inner nodes of a tour from node 0 to the last node, and whether that is proved best."""
MOST_ILP_NODES = 300


def decode(
    decoder: Decoder, request: Request, pois: np.ndarray, weights: np.ndarray, budget: Budget
) -> Result[Tour]:
    """With `pois` to choose from, and weights between all POIs."""
    nodes = np.array(request.through(pois))
    inner, proved = decoder(weights[np.ix_(nodes, nodes)], request.length, budget)
    return Result(request.through(nodes[inner]), proved_optimal=proved)


def by_viterbi(weights: np.ndarray, length: int, budget: Budget) -> tuple[np.ndarray, bool]:
    return viterbi(weights, length), True


def by_search(weights: np.ndarray, length: int, budget: Budget) -> tuple[np.ndarray, bool]:
    """An iteration is a node looked at."""
    return best_path(weights, length, budget.iterations or MOST_WORK)


def by_ilp(weights: np.ndarray, length: int, budget: Budget) -> tuple[np.ndarray, bool]:
    """Sub-tours are ruled out by Miller, Tucker and Zemlin's order variables."""
    import pulp

    from ..highs import OPTIMAL, solve_model

    end, inner = len(weights) - 1, range(1, len(weights) - 1)
    if end >= MOST_ILP_NODES:
        raise WaygymError(f"the ILP takes at most {MOST_ILP_NODES} POIs; use the exact search")
    model: Any = pulp.LpProblem("tour", pulp.LpMaximize)
    pairs = [(a, b) for a in range(end) for b in range(1, end + 1) if a != b]
    steps = {(a, b): model.add_variable(f"step_{a}_{b}", 0, 1, "Integer") for a, b in pairs}
    order = {node: model.add_variable(f"order_{node}", 2, end + 1, "Integer") for node in inner}
    leaving = [pulp.lpSum(steps[a, b] for b in range(1, end + 1) if a != b) for a in range(end)]
    model += pulp.lpSum(float(weights[pair]) * step for pair, step in steps.items())
    model += pulp.lpSum(steps.values()) == length - 1
    model += leaving[0] == 1
    model += pulp.lpSum(steps[a, end] for a in range(end)) == 1
    for b in inner:
        model += pulp.lpSum(steps[a, b] for a in range(end) if a != b) == leaving[b]
        model += leaving[b] <= 1
        for a in inner:
            if a != b:
                model += order[a] - order[b] + 1 <= end * (1 - steps[a, b])
    with Search("ILP", budget, default_iterations=1) as search:
        status, found = solve_model(model, search, seed=0)
    if not found:
        raise InfeasibleError("the ILP stopped before it found a tour; allow more time")
    following, path = {a: b for (a, b), step in steps.items() if step.value() > 0.5}, [0]
    while following[path[-1]] != end:
        path.append(following[path[-1]])
    return np.array(path[1:], int), status == OPTIMAL
