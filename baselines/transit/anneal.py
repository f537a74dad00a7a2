"""Method `anneal`: population annealing on street-following moves."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...problems.errors import WaygymError
from ...problems.search import Search
from ...problems.solving import DEFAULT_BUDGET, Budget, Result
from ...problems.transit import Network, Problem, score
from ...problems.transit.answers import cheapest, checked_start, feasible, legal_routes
from ...problems.transit.cost import LEAST_WEIGHT, weigh
from ...problems.transit.scoring import pack, route_violations
from .edits import Prices
from .hybrids import Completer, redraw
from .parts import count_parts
from .population import Population

ATTEMPTS_PER_SLOT = 4000  # By default.
PART_PRICE = 1e3  # Far above any cost of a connected network.
CONNECTING_ROUNDS, CONNECTING_ATTEMPTS, CONNECTING_TEMPERATURE = 500, 20_000, 0.15
HOT, COLD = 2.5, 0.15  # In small changes.
WARMING, POLISHING = 0.02, 0.02  # The budget's first and last shares.
ATTEMPTS_PER_REDRAW = 20_000


@dataclass(frozen=True)
class Annealer:
    """A solver. An iteration is one attempt at a move."""

    keep: Network = ()
    """Routes that the network must have. They count toward its routes."""
    complete: Completer | None = None
    """If given, it redraws a route now and then, as one more move."""

    def __call__(
        self,
        problem: Problem,
        *,
        seed: int = 0,
        budget: Budget = DEFAULT_BUDGET,
        start: Network | None = None,
    ) -> Result[Network]:
        kept, start = self._first_routes(problem, start)
        default = min(max(ATTEMPTS_PER_SLOT * _slots(problem), 10**6), int(1e10 / len(problem.city) ** 1.5))
        with Search("anneal", budget, default) as search:
            population = Population(problem, kept, budget.threads, np.random.default_rng(seed))
            first = best = population.completed(start)
            if kept < problem.limits.routes:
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
        problem, terms, threads = population.problem, population.problem.terms, search.budget.threads
        att, rtt = weigh(terms, 1 / terms.longest_drive, 0.0, 0.0), weigh(terms, 0.0, 1.0, 0.0)
        # Trips with no weight are not even worked out at first. A short second cooling settles ties.
        prices = Prices(att * (problem.alpha > 0), rtt, PART_PRICE)
        first = _temperatures(problem, prices.att, rtt)
        second = _temperatures(
            problem, att * (problem.alpha == 0), rtt * (1 if problem.alpha == 1 else LEAST_WEIGHT)
        )
        population.restart(network, _energy(problem, network))
        search.note(population.lowest)
        temperature, grown, polishing, redraws = first[0], False, False, 0
        most = threads * max(int(2e9 / len(problem.city) ** 2), 1000)
        for attempts in search.slices(threads * 10, most, steps=500):
            if search.share >= WARMING and not grown:
                population.grow(_replicas(problem, search))
                grown = True
            if search.share >= 1 - POLISHING and not polishing:
                population.rejudge(partial(_energy, problem))
                prices, polishing = Prices(att, rtt, PART_PRICE), True
            (hot, cold), left = (
                (second, (1 - search.share) / POLISHING) if polishing else (first, 1 - search.share)
            )
            warmer, temperature = temperature, cold * (hot / cold) ** left
            population.resample(1 / temperature - 1 / warmer)
            population.walk(prices, temperature, attempts)
            if self.complete and search.done >= redraws * ATTEMPTS_PER_REDRAW:
                _offer_redraw(population, redraws % len(population), self.complete, temperature)
                redraws += 1
            search.note(population.lowest)
        return population.best


def _temperatures(problem: Problem, att_price: float, rtt_price: float) -> tuple[float, float]:
    """The first and the last, from what one small change is worth.

    That is a third of a street, and a transfer for a fifth of the pairs that one place on a route serves:
    the pair of a typical passenger at first, and the median pair at last.
    """
    city = problem.city
    street = city.minutes[np.isfinite(city.minutes)].mean()
    pairs = (city.tables.demand + city.tables.demand.T)[np.triu_indices(len(city), 1)]
    transfers = att_price * len(pairs) / _slots(problem) / 5 * max(problem.transfer_minutes, street / 2)
    hot = HOT * (transfers * (pairs**2).sum() + rtt_price * street / 3)
    return hot, COLD * (transfers * np.median(pairs[pairs > 0]) + rtt_price * street / 3)


def _replicas(problem: Problem, search: Search) -> int:
    """More replicas beat a longer walk once each has had time to settle. Each thread gets as many."""
    attempts, threads = search.done / search.share, search.budget.threads
    return threads * max(int(math.sqrt(attempts / 2) / _slots(problem) / threads), 1)


def _slots(problem: Problem) -> int:
    """The places for stops on all routes."""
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
