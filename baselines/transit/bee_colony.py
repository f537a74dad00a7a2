"""Method `pbco`: Nikolic and Teodorovic's bee colony optimisation."""

from dataclasses import dataclass

import numpy as np

from ...problems.errors import require_count
from ...problems.kernels import kernel, leaf
from ...problems.search import Search
from ...problems.solving import DEFAULT_BUDGET, Budget, Result
from ...problems.transit import Network, Problem, score
from ...problems.transit.answers import cheapest, checked_start, feasible
from ...problems.transit.cost import Routes
from ...problems.transit.scoring import pack, unpack
from ...problems.transit.tables import Tables
from ..dice import below, new_dice, uniform, weighted
from .hybrids import Completer, redraw
from .judging import Judge, copy_network, copy_route, judge_cost, new_judge, same_route, write_path
from .repair import new_bench, repair

PAPER_ITERATIONS = 400
SHORTEN = 0.2


@dataclass(frozen=True)
class BeeColony:
    """A solver. An iteration is `passes` passes; in a pass each bee mutates, then the good ones recruit."""

    bees: int = 10
    passes: int = 5
    mutations: int = 2
    complete: Completer | None = None
    """If given, it draws the new routes of the bees that would replace theirs by a shortest path."""

    def __post_init__(self) -> None:
        for name, least in {"bees": 2, "passes": 1, "mutations": 1}.items():
            require_count(name, getattr(self, name), least)

    def __call__(
        self,
        problem: Problem,
        *,
        seed: int = 0,
        budget: Budget = DEFAULT_BUDGET,
        start: Network | None = None,
    ) -> Result[Network]:
        with Search("bee colony", budget, PAPER_ITERATIONS) as search:
            colony = Colony(problem, checked_start(problem, start), self.bees, np.random.default_rng(seed))
            search.note(colony.best_cost)
            for _ in search.slices(1, 1):
                for _ in range(self.passes):
                    replacing, nudging = np.array_split(colony.rng.permutation(self.bees), 2)
                    for _ in range(self.mutations * (not search.stopped)):
                        if self.complete:
                            colony.redraw(replacing, self.complete)
                        else:
                            colony.mutate(replacing, replace=True)
                        colony.mutate(nudging, replace=False)
                    colony.recruit()
                search.note(colony.best_cost)
            colony.mend(search)
        return feasible(problem, search.result(colony.best, colony.candidates))


class Colony:
    def __init__(self, problem: Problem, start: Network, bees: int, rng: np.random.Generator) -> None:
        self.problem, self.rng, self.dice, self.judge = problem, rng, new_dice(rng), new_judge(problem)
        self.networks = [self._packed(start) for _ in range(bees)]
        self.saved, tables = self._packed(start), problem.city.tables
        self.path_demand = _path_demand(tables, tables.demand) * tables.terminal
        _construct(self.judge, self.saved, len(start))
        for network in self.networks:
            copy_network(self.saved, network)
        self.best = unpack(problem.city, self.saved)
        first = score(problem, self.best)
        self.best_cost, self.best_is_feasible = first.cost, first.feasible
        self.costs, self.candidates = np.full(bees, first.cost), 0

    def mutate(self, bees: np.ndarray, replace: bool) -> None:
        for bee in bees:
            network = self.networks[bee]
            index = _mutate(self.judge.tables, network, self.saved, self.path_demand, self.dice, replace)
            if index >= 0 and not self._offer(bee, network):
                copy_route(self.saved, index, network, index)

    def redraw(self, bees: np.ndarray, complete: Completer) -> None:
        networks = [unpack(self.problem.city, self.networks[bee]) for bee in bees]
        for bee, redrawn in zip(bees, redraw(complete, self.problem, networks, self.rng), strict=True):
            if self._offer(bee, packed := self._packed(redrawn)):
                self.networks[bee] = packed

    def recruit(self) -> None:
        quality = (self.costs.max() - self.costs) / (np.ptp(self.costs) or 1)
        recruits = self.rng.random(len(quality)) < 1 - np.exp(-quality)
        for bee in np.flatnonzero(~recruits) if recruits.any() else ():
            leader = weighted(self.dice, quality * recruits)
            copy_network(self.networks[leader], self.networks[bee])
            self.costs[bee] = self.costs[leader]

    def mend(self, search: Search) -> None:
        """The bees know the rules only as penalties, so their best may still break one."""
        if not self.best_is_feasible:
            network = self._packed(self.best)
            repair(self.judge, new_bench(network, self.dice), search)
            self.best = cheapest(self.problem, [self.best, unpack(self.problem.city, network)])

    def _offer(self, bee: int, network: Routes) -> bool:
        """Whether the network is cheaper than the bee's, which then takes its cost."""
        self.candidates += 1
        cost, is_feasible = judge_cost(self.judge, network, self.costs[bee])
        if cost >= self.costs[bee]:
            return False
        self.costs[bee] = cost
        if (not is_feasible, cost) < (not self.best_is_feasible, self.best_cost):
            self.best, self.best_cost, self.best_is_feasible = (
                unpack(self.problem.city, network),
                cost,
                is_feasible,
            )
        return True

    def _packed(self, network: Network) -> Routes:
        return pack(self.problem.city, network, self.problem.limits.routes, len(self.problem.city))


@leaf
def _mutate(
    tables: Tables, network: Routes, saved: Routes, path_demand: np.ndarray, dice: np.ndarray, replace: bool
) -> int:
    """Change one route at a random end, after saving it. Returns its index, or -1 if nothing changed."""
    index = below(dice, len(network.lengths))
    route, length = network.stops[index], network.lengths[index]
    copy_route(network, index, saved, index)
    for place in range(length * below(dice, 2)):
        route[place] = saved.stops[index, length - 1 - place]
    if replace:
        write_path(tables, route[0], weighted(dice, path_demand[route[0]]), network, index)
    elif length > 2 and uniform(dice) < SHORTEN:
        network.lengths[index] -= 1
    elif length < len(route):
        free = 0
        for stop in tables.neighbours[route[length - 1], : tables.degree[route[length - 1]]]:
            present = False
            for place in range(length):
                present |= route[place] == stop
            free += not present
            if not present and below(dice, free) == 0:
                route[length], network.lengths[index] = stop, length + 1
    return -1 if same_route(network, index, saved, index) else index


@kernel
def _construct(judge: Judge, network: Routes, first: int) -> None:
    """Fill the routes from `first` on, each with the shortest path that serves the most unserved demand."""
    tables, terminal, n = judge.tables, judge.tables.terminal, len(judge.trips)
    unserved, used = tables.demand.copy(), np.zeros((n, n), np.bool_)
    for index in range(len(network.lengths)):
        if index >= first:
            served, most, origin, target = _path_demand(tables, unserved), -np.inf, 0, 0
            for near in range(n):
                for listed in range(1, n):
                    far = int(tables.tree_stops[near, listed])
                    merit = served[near, far] - used[near, far] + 2 * (terminal[near] and terminal[far])
                    if tables.tree_lengths[near, listed] <= judge.terms.max_stops and merit > most:
                        most, origin, target = merit, near, far
            used[origin, target] = used[target, origin] = True
            write_path(tables, origin, target, network, index)
        route = network.stops[index, : network.lengths[index]]
        for a in route:
            for b in route:
                unserved[a, b] = 0.0


@kernel
def _path_demand(tables: Tables, demand: np.ndarray) -> np.ndarray:
    """For each stored path, the demand between all its stops."""
    n = len(demand)
    served, path = np.zeros((n, n)), np.empty(n, np.int64)
    for near in range(n):
        path[0] = near
        for listed in range(1, n):
            far, length = tables.tree_stops[near, listed], tables.tree_lengths[near, listed]
            path[length - 1], served[near, far] = far, served[near, path[length - 2]]
            for stop in path[: length - 1]:
                served[near, far] += demand[stop, far] + demand[far, stop]
    return served
