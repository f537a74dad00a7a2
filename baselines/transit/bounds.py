"""Figures that no feasible network can beat."""

import numpy as np

from ...problems.kernels import inner, kernel
from ...problems.transit import Problem
from ...problems.transit.generators import spanning_tree
from ...problems.transit.tables import Tables

SEARCH_STEPS = 5_000_000


def lower_bound(problem: Problem) -> float | None:
    """On ATT for the passenger's objective, and on route time for the operator's."""
    return {"passenger": att_bound, "operator": rtt_bound}.get(problem.objective, lambda _: None)(problem)


def att_bound(problem: Problem) -> float:
    """Every trip takes at least its drive, and the pairs that the routes have no room for must transfer."""
    tables, limits = problem.city.tables, problem.limits
    pairs = np.sort((tables.demand + tables.demand.T)[np.triu_indices(len(problem.city), 1)])[::-1]
    direct = limits.routes * limits.max_stops * (limits.max_stops - 1) // 2
    return float((tables.demand * tables.drive).sum() + problem.transfer_minutes * pairs[direct:].sum())


def rtt_bound(problem: Problem) -> float:
    """Split each street's time at a cut. The routes span the city, so the parts above the cut add up to at
    least their minimum spanning tree; and each route pays at least the cheapest legal one's parts below it.
    """
    city, limits = problem.city, problem.limits
    minutes = (city.minutes + city.minutes.T) / 2
    tree = minutes[np.triu(spanning_tree(minutes))]
    cuts = {0.0, np.inf, *np.quantile(minutes[np.isfinite(minutes)], np.linspace(0, 0.5, 11), method="lower")}
    nearest = city.tables.neighbours[:, : city.tables.degree.max()]
    streets = np.take_along_axis(minutes, nearest, axis=1)
    return max(
        float(np.maximum(tree - cut, 0).sum())
        + limits.routes * _cheapest_path(city.tables, np.minimum(streets, cut), limits.min_stops - 1)
        for cut in cuts
    )


@kernel
def _cheapest_path(tables: Tables, prices: np.ndarray, streets: int) -> float:
    """Of so many streets, with `prices` by neighbour slot; or a bound on it, if the search is too long."""
    n = len(prices)
    walks = _cheapest_walks(tables, prices, streets)
    stops, slots, spent = (
        np.zeros(streets + 1, np.int64),
        np.zeros(streets + 1, np.int64),
        np.zeros(streets + 1),
    )
    taken, best, steps = np.zeros(n, np.bool_), np.inf, 0
    for origin in range(n):
        depth, stops[0], slots[0], taken[origin] = 0, origin, 0, True
        while depth >= 0:
            steps += 1
            if steps > SEARCH_STEPS:
                return walks[streets].min()
            stop, slot = stops[depth], slots[depth]
            slots[depth] += 1
            if depth == streets or slot == tables.degree[stop]:
                best = spent[depth] if depth == streets else best
                taken[stop], depth = False, depth - 1
            elif (
                not taken[tables.neighbours[stop, slot]]
                and spent[depth] + walks[streets - depth, stop, slot] < best
            ):
                depth += 1
                stops[depth], slots[depth] = tables.neighbours[stop, slot], 0
                spent[depth], taken[stops[depth]] = spent[depth - 1] + prices[stop, slot], True
    return best


@inner
def _cheapest_walks(tables: Tables, prices: np.ndarray, streets: int) -> np.ndarray:
    """[k, stop, slot]: the least price of k streets that begin with this one and never turn straight back."""
    walks = np.full((streets + 1, *prices.shape), np.inf)
    for count in range(1, streets + 1):
        for stop in range(len(prices)):
            for slot in range(tables.degree[stop]):
                reached, rest = tables.neighbours[stop, slot], np.inf if count > 1 else 0.0
                for onward in range(tables.degree[reached]):
                    if tables.neighbours[reached, onward] != stop:
                        rest = min(rest, walks[count - 1, reached, onward])
                walks[count, stop, slot] = prices[stop, slot] + rest
    return walks
