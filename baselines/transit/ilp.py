"""Method `ilp`: the least route time of a small city, exactly."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pulp

from ...problems.errors import WaygymError
from ...problems.search import Search
from ...problems.solving import DEFAULT_BUDGET, Budget, InfeasibleError, Result
from ...problems.transit import Network, Problem
from ...problems.transit.answers import cheapest, checked_start, feasible
from ..highs import INFEASIBLE, OPTIMAL, solve_model

MOST_PATHS, MOST_STOPS = 100_000, 60
Route = tuple[int, ...]


def solve_exactly(
    problem: Problem, *, seed: int = 0, budget: Budget = DEFAULT_BUDGET, start: Network | None = None
) -> Result[Network]:
    """Choose how often to run each legal route. An iteration is a node of HiGHS's branch and bound."""
    if problem.objective != "operator":
        raise WaygymError("ilp minimises route time only; choose the operator objective")
    start, routes = checked_start(problem, start), [*_legal_routes(problem)]
    if not routes:
        raise InfeasibleError(
            f"{problem.city.name} has no route between terminals that suits {problem.limits}"
        )
    with Search("ILP", budget, default_iterations=1) as search:
        model, runs = _formulate(problem, routes)
        status, found = solve_model(model, search, seed)
    if status == INFEASIBLE:
        raise InfeasibleError(f"no {problem.limits} can connect every stop of {problem.city.name}")
    if not (found or start):
        raise InfeasibleError("ilp stopped before it found a feasible network; allow more time")
    chosen = [route for route, count in runs.items() for _ in range(round(count.value()) if found else 0)]
    best = cheapest(problem, [problem.city.named(chosen), start])
    return feasible(problem, search.result(best, 1, status == OPTIMAL))


def _legal_routes(problem: Problem) -> Iterator[Route]:
    city, limits = problem.city, problem.limits
    neighbours = [np.flatnonzero(np.isfinite(row)).tolist() for row in city.minutes]
    waiting: list[Route] = [(stop,) for stop in np.flatnonzero(city.terminal).tolist()]
    for _ in range(MOST_PATHS if len(city) <= MOST_STOPS else 0):
        if not waiting:
            return
        path = waiting.pop()
        if len(path) >= limits.min_stops and city.terminal[path[-1]] and path[0] < path[-1]:
            yield path
        if len(path) < limits.max_stops:
            waiting += [(*path, stop) for stop in neighbours[path[-1]] if stop not in path]
    limit = f"{MOST_STOPS} stops and {MOST_PATHS:,} paths of up to max_stops"
    raise WaygymError(f"{city.name} is too large for ilp, which takes at most {limit}; use anneal")


def _formulate(problem: Problem, routes: list[Route]) -> tuple[Any, dict[Route, Any]]:
    """Stop 0 sends a unit to every other stop along a tree whose streets some chosen route must use."""
    minutes, count, stops = problem.city.minutes, problem.limits.routes, range(len(problem.city))
    model: Any = pulp.LpProblem("route_time", pulp.LpMinimize)
    runs = {route: model.add_variable(f"run_{k}", 0, count, "Integer") for k, route in enumerate(routes)}
    users = defaultdict(list)
    for route, run in runs.items():
        for a, b in pairwise(route):
            users[min(a, b), max(a, b)].append(run)
    model += pulp.lpSum((minutes[a, b] + minutes[b, a]) / 2 * pulp.lpSum(users[a, b]) for a, b in [*users])
    model += pulp.lpSum(runs.values()) == count

    arcs = [(a, b) for a, b in np.argwhere(np.isfinite(minutes)).tolist()]
    tree = {(a, b): model.add_variable(f"tree_{a}_{b}", 0, 1) for a, b in arcs}
    for a, b in arcs:
        if a < b:
            model += tree[a, b] + tree[b, a] <= pulp.lpSum(users[a, b])
    for target in stops[1:]:
        flow = {(a, b): model.add_variable(f"flow_{target}_{a}_{b}", 0, 1) for a, b in arcs}
        for arc in arcs:
            model += flow[arc] <= tree[arc]
        for stop in stops[1:]:
            model += pulp.lpSum(flow[a, b] - flow[b, a] for a, b in arcs if b == stop) == int(stop == target)
    return model, runs
