"""Score any network from nothing but its routes."""

from dataclasses import dataclass

import numpy as np

from ..kernels import kernel
from .city import City, Network, NetworkLike
from .cost import Routes, Terms, Totals, find_faults, total_up
from .problem import Problem
from .tables import Tables
from .trips import NO_PATH, add_rides, clear_trips, relax, transfer_percentages


@dataclass(frozen=True)
class Score:
    cost: float
    att: float
    """Average trip time in minutes, transfer penalties included; inf if some demand has no path."""
    rtt: float
    """The routes' one-way times, summed, in minutes."""
    feasible: bool
    d0: float
    """Percent of demand whose quickest trip has no transfer. `d1` and `d2` have one and two."""
    d1: float
    d2: float
    dun: float
    """Percent of demand with three or more transfers, or no path."""
    violations: tuple[str, ...]
    """Each broken rule, in words."""


def score(problem: Problem, network: NetworkLike) -> Score:
    """The metrics of a network of stop ids, feasible or not."""
    city = problem.city
    routes = pack(city, network)
    trips = np.empty_like(city.minutes)
    totals = measure(city.tables, routes, trips, problem.terms)
    violations = () if totals.feasible else _violations(problem, routes, trips)
    return Score(*totals, *transfer_percentages(trips, city.tables.demand), violations)


def pack(city: City, network: NetworkLike, count: int = 0, width: int = 0) -> Routes:
    """With room for at least `count` routes of `width` stops."""
    routes = [city.positions(route) for route in network]
    lengths = np.array([len(route) for route in routes] + [0] * (count - len(routes)), np.int64)
    stops = np.zeros((len(lengths), lengths.max(initial=width)), np.int16)
    for row, route in zip(stops, routes, strict=False):
        row[: len(route)] = route
    return Routes(stops, lengths)


def unpack(city: City, network: Routes) -> Network:
    routes = zip(network.stops[:, : network.lengths.max()].tolist(), network.lengths.tolist(), strict=True)
    return city.named(route[:length] for route, length in routes if length)


def route_violations(problem: Problem, routes: Routes) -> list[str]:
    """The rules that single routes break."""
    limits, terms, found = problem.limits, problem.terms, []
    for number, (stops, length) in enumerate(zip(*routes, strict=True), start=1):
        faults = find_faults(problem.city.tables, stops[:length], terms)
        complaints = (
            f"has {length} stops, not {limits.min_stops} to {limits.max_stops}",
            "visits a stop twice",
            "hops between stops that no street joins",
            "ends at a stop that is not a terminal",
        )
        found += [f"route {number} {text}" for text, count in zip(complaints, faults, strict=True) if count]
    return found


def _violations(problem: Problem, routes: Routes, trips: np.ndarray) -> tuple[str, ...]:
    found = route_violations(problem, routes)
    if len(routes.lengths) != problem.limits.routes:
        found.append(f"there are {len(routes.lengths)} routes, not {problem.limits.routes}")
    reached = trips < NO_PATH
    if not reached.all():
        hub = reached.sum(axis=1).argmax()
        ids = problem.city.ids
        found.append(f"the network does not connect stop {ids[reached[hub].argmin()]} to stop {ids[hub]}")
    return tuple(found)


@kernel
def measure(tables: Tables, network: Routes, trips: np.ndarray, terms: Terms) -> Totals:
    n = len(trips)
    hop_minutes = np.empty((n, n))
    for i in range(n):
        for j in range(n):
            street = tables.minutes[i, j]
            hop_minutes[i, j] = street if street < np.inf else tables.drive[i, j]
    clear_trips(trips)
    for index in range(len(network.lengths)):
        add_rides(trips, network.stops[index, : network.lengths[index]], hop_minutes, terms.transfer_minutes)
    for via in range(n):
        relax(trips, via)
    return total_up(tables, network, trips, terms)
