"""PersTour and PersTour-L (Lim et al. 2015): the POIs of most profit to one user."""

from dataclasses import dataclass

import numpy as np

from ...problems.errors import WaygymError
from ...problems.kernels import inner_leaf, kernel
from ...problems.solving import DEFAULT_BUDGET, Budget, Result
from ...problems.tour import Request, Tour, Trajectories
from .attributes import candidates
from .decoders import by_search, decode

SECONDS_PER_KM = 900.0
MOST_STEPS, SLACK = 200_000, 1e-9


class Appeal:
    """Each POI's profit to the request's user, and the seconds that each step would take them."""

    def __init__(self, request: Request) -> None:
        history, pois = request.history, len(request.history.sights)
        visits, category = history.visits, history.sights.category
        timed = visits.seconds > 0
        stays = np.bincount(visits.poi[timed], minlength=pois)
        usual = np.bincount(visits.poi, visits.seconds, pois) / np.maximum(stays, 1)
        theirs = timed & np.repeat(visits.user == request.user, history.lengths)
        kinds, size = category[visits.poi[theirs]], len(history.sights.categories)
        times = np.bincount(kinds, minlength=size)
        interest = np.bincount(kinds, visits.seconds[theirs] / usual[visits.poi[theirs]], size) / np.maximum(
            times, 1
        )
        photos = np.bincount(visits.poi, visits.photos, pois)
        self.pois = candidates(request, stays > 0)
        self.profit = (interest[category] + photos / max(photos.max(), 1)) / 2
        self.seconds = SECONDS_PER_KM * history.sights.km + usual * np.where(times > 0, interest, 1)[category]


def pers_tour_l(
    problem: Request, *, seed: int = 0, budget: Budget = DEFAULT_BUDGET, start: Tour | None = None
) -> Result[Tour]:
    """A solver. The profit leaves the order open, so it takes the shortest walk."""
    appeal = Appeal(problem)
    best = appeal.pois[np.argsort(-appeal.profit[appeal.pois], kind="stable")[: problem.length - 2]]
    return decode(by_search, problem, best, -problem.history.sights.km, budget)


@dataclass(frozen=True)
class PersTour:
    """A solver for a tour of any length within a time. An iteration is a step of its branch and bound.

    The time is `hours`; or else what the held-out trajectory would take, or else PersTour-L's tour.
    """

    city: Trajectories
    hours: float | None = None

    def __call__(
        self, problem: Request, *, seed: int = 0, budget: Budget = DEFAULT_BUDGET, start: Tour | None = None
    ) -> Result[Tour]:
        appeal, held_out = Appeal(problem), problem.held_out
        if self.hours is None:
            model = np.array(pers_tour_l(problem).solution) if held_out is None else self.city[held_out]
            allowed = appeal.seconds[model[:-1], model[1:]].sum()
        elif not (allowed := 3600 * self.hours) >= (direct := appeal.seconds[problem.start, problem.end]):
            raise WaygymError(f"the walk to the end and the stay there alone take {direct / 3600:.2f} hours")
        nodes = np.array(problem.through(appeal.pois))
        seconds, steps = appeal.seconds[np.ix_(nodes, nodes)], budget.iterations or MOST_STEPS
        inner, proved = orienteer(appeal.profit[nodes], seconds, allowed + 1e-6, steps)
        return Result(problem.through(nodes[inner]), proved_optimal=proved)


@kernel
def orienteer(profit: np.ndarray, seconds: np.ndarray, allowed: float, steps: int) -> tuple[np.ndarray, bool]:
    """The inner nodes of the most profitable path from node 0 to the last, and whether that is proved."""
    end = len(profit) - 1
    least = np.array(
        [np.delete(seconds[:end, node], node).min() if 0 < node < end else 1.0 for node in range(end)]
    )
    by_yield = 1 + np.argsort(-profit[1:end] / (least[1:] + SLACK))
    path, spent, gained = np.zeros(end + 1, np.int64), np.zeros(end + 1), np.zeros(end + 1)
    merits, used = np.empty((end, end)), np.zeros(end, np.bool_)
    best, most, depth, fresh = path[:0].copy(), 0.0, 0, True
    while depth >= 0 and steps > 0:
        here, left = path[depth], allowed - spent[depth]
        if fresh:
            steps, used[here] = steps - 1, True
            if gained[depth] > most + SLACK:
                best, most = path[1 : depth + 1].copy(), gained[depth]
            for node in range(end):
                fits = not used[node] and seconds[here, node] + seconds[node, end] <= left
                merits[depth, node] = profit[node] / (seconds[here, node] + 1) if fits else -1.0
            room = left - seconds[end, end]
            if gained[depth] + _knapsack(profit, least, by_yield, merits[depth], room) <= most + SLACK:
                merits[depth] = -1.0
        step = merits[depth].argmax()
        fresh = merits[depth, step] >= 0
        if fresh:
            merits[depth, step], depth = -1.0, depth + 1
            path[depth], gained[depth] = step, gained[depth - 1] + profit[step]
            spent[depth] = spent[depth - 1] + seconds[here, step]
        else:
            used[here], depth = False, depth - 1
    return best, depth < 0


@inner_leaf
def _knapsack(
    profit: np.ndarray, least: np.ndarray, by_yield: np.ndarray, merits: np.ndarray, room: float
) -> float:
    """A bound on the profit still to be had, if each node in reach took only its least seconds."""
    total = 0.0
    for rank in range(len(by_yield)):
        node: int = by_yield[rank]
        if merits[node] >= 0:
            if least[node] > room:
                return total + profit[node] * max(room, 0.0) / least[node]
            total, room = total + profit[node], room - least[node]
    return total
