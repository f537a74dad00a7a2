"""Method `anneal`: population annealing on street-following moves."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ...problems.errors import WaygymError
from ...problems.search import Search
from ...problems.solving import DEFAULT_BUDGET, Budget, Result
from ...problems.transit import Network, Problem, score
from ...problems.transit.answers import cheapest, checked_start, feasible, legal_routes
from ...problems.transit.cost import weigh
from ...problems.transit.scoring import pack, route_violations
from .edits import Prices
from .hybrids import Completer, redraw
from .parts import count_parts
from .population import TUNE, Population

ATTEMPTS_PER_STOP = 4000  # By default, for each stop that the routes may have.
PART_PRICE = 1e3  # Far above any cost of a connected network.
CONNECTING_ROUNDS, CONNECTING_ATTEMPTS, CONNECTING_TEMPERATURE = 500, 20_000, 0.15
WARMING = 0.02  # Shares of the budget.
ATTEMPTS_PER_REDRAW = 20_000


@dataclass(frozen=True)
class Annealer:
    """A solver. An iteration is one attempt at a move."""

    keep: Network = ()
    """Routes that the network must have. They count toward its routes."""
    complete: Completer | None = None
    """If given, it redraws a route now and then, as one more move."""

    def __call__(
        self, problem: Problem, *, seed: int = 0, budget: Budget = DEFAULT_BUDGET, start: Network | None = None
    ) -> Result[Network]:
        limits = problem.limits
        kept, start = self._first_routes(problem, start)
        slots = limits.routes * min(limits.max_stops, len(problem.city))
        with Search("anneal", budget, min(ATTEMPTS_PER_STOP * slots, int(1e10 / len(problem.city) ** 1.5))) as search:
            population = Population(problem, kept, budget.threads, np.random.default_rng(seed))
            first = best = population.completed(start)
            if kept < limits.routes:
                first = _connect(population, first, search)
                best = self._cool(population, first, search)
        return feasible(problem, search.result(cheapest(problem, [best, first]), population.candidates))

    def _first_routes(self, problem: Problem, start: Network | None) -> tuple[int, Network]:
        """How many are kept, and those followed by the start's other legal routes."""
        keep = checked_start(problem, self.keep)
        if violations := route_violations(problem, pack(problem.city, keep)):
            raise WaygymError(f"kept {violations[0]}")

        def one_way(routes: Network) -> Counter:
            return Counter(min(route, route[::-1], key=str) for route in routes)

        others = one_way(legal_routes(problem, checked_start(problem, start))) - one_way(keep)
        return len(keep), (*keep, *others.elements())[: problem.limits.routes]

    def _cool(self, population: Population, network: Network, search: Search) -> Network:
        problem, threads = population.problem, search.budget.threads
        exact = Prices(weigh(problem.terms, 1 / problem.city.longest_drive, 0.0, 0.0), weigh(problem.terms, 0.0, 1.0, 0.0), PART_PRICE)
        # Until the polish, an objective with no weight is not even worked out.
        prices = exact._replace(att=exact.att * (problem.alpha > 0), rtt=exact.rtt * (problem.alpha < 1))
        hot, cold = (factor * typical_step(problem, prices) for factor in (TUNE['hot'], TUNE['cold']))
        population.restart(network, _energy(problem, network))
        search.note(population.lowest)
        temperature, grown, polishing, redraws = hot, False, False, 0
        most = threads * max(int(2e9 / len(problem.city) ** 2), 1000)
        for attempts in search.slices(threads * 10, most):
            if search.share >= 1 - TUNE['polish'] and not polishing:
                prices, temperature, polishing = exact, 0.0, True
                population.restart(population.best, population.lowest)
            elif search.share >= WARMING and not polishing:
                if not grown:
                    population.grow(int(TUNE['R']) or _replicas(problem, search))
                    grown = True
                cooler = hot * (cold / hot) ** search.share
                population.resample(1 / cooler - 1 / temperature)
                temperature = cooler
            population.walk(prices, temperature, attempts)
            if self.complete and search.done >= redraws * ATTEMPTS_PER_REDRAW:
                _offer_redraw(population, redraws % len(population), self.complete, temperature)
                redraws += 1
            search.note(population.lowest)
        return population.best


def typical_step(problem: Problem, prices: Prices) -> float:
    """What one small change is worth: a transfer for one pair of stops, and a third of a street."""
    city = problem.city
    street = city.minutes[np.isfinite(city.minutes)].mean()
    pair = ((city.tables.demand + city.tables.demand.T) ** 2).sum() / 2
    return prices.att * pair * max(problem.transfer_minutes, street / 2) + prices.rtt * street / 3


def _replicas(problem: Problem, search: Search) -> int:
    """More replicas beat a longer walk once each has had time to settle. Each thread gets as many."""
    attempts, threads = search.done / search.share, search.budget.threads
    return threads * max(int(math.sqrt(attempts / 2) / _slots(problem) / threads), 1)


def _slots(problem: Problem) -> int:
    return problem.limits.routes * min(problem.limits.max_stops, len(problem.city))


def _connect(population: Population, network: Network, search: Search) -> Network:
    """Anneal on the count of parts alone, until there is one."""
    problem = population.problem
    population.restart(network, count_parts(problem.city, network))
    for _ in range(CONNECTING_ROUNDS):
        if population.lowest == 1:
            break
        population.walk(Prices(0.0, 0.0, 1.0), CONNECTING_TEMPERATURE, CONNECTING_ATTEMPTS)
        if search.stopped:
            break
    return population.best


def _energy(problem: Problem, network: Network) -> float:
    return score(problem, network).cost + PART_PRICE * (count_parts(problem.city, network) - 1)


def _offer_redraw(population: Population, replica: int, complete: Completer, temperature: float) -> None:
    problem, old = population.problem, population.network(replica)
    (new,) = redraw(complete, problem, [old], population.rng, population.kept)
    after = score(problem, new)
    rise = after.cost - score(problem, old).cost
    population.candidates += 1
    if after.feasible and rise <= temperature * population.rng.exponential():
        population.replace(replica, new, rise)
