"""The cost of a network: the paper's equation 4, normalised. `docs/transit.md` gives the formula."""

from typing import NamedTuple

import numpy as np

from ..kernels import inner_leaf, leaf, pasted
from .tables import Tables, two_way
from .trips import NO_PATH, trip_minutes

VIOLATION_WEIGHT = 5.0
VIOLATION_STEP = 0.1  # Added for each kind of violation present, so that even the slightest one hurts.
LEAST_WEIGHT = 1e-10  # Stands in for a weight of 0, so that the other objective breaks ties.
UNSERVED_TRIP = 2.0  # In longest drives.


class Terms(NamedTuple):
    alpha: float
    transfer_minutes: float
    longest_drive: float
    routes: int
    min_stops: int
    max_stops: int


class Routes(NamedTuple):
    stops: np.ndarray  # (routes, width) array positions of stops
    lengths: np.ndarray  # (routes,) 0 for a route not yet begun


class Faults(NamedTuple):
    """How often one route breaks each rule."""

    length: int  # stops short of the minimum or past the maximum
    repeats: int
    skips: int  # hops with no street
    ends: int  # ends at a stop that is not a terminal


class Totals(NamedTuple):
    cost: float
    att: float  # inf if some demand has no path
    rtt: float
    feasible: bool


@pasted
def route_at(network: Routes, index: int) -> np.ndarray:
    return network.stops[index, : network.lengths[index]]


@inner_leaf
def total_up(tables: Tables, network: Routes, trips: np.ndarray, terms: Terms) -> Totals:
    rtt, length_faults, other_faults = 0.0, 0, 0
    for index in range(len(network.lengths)):
        route = network.stops[index, : network.lengths[index]]
        faults = find_faults(tables, route, terms)
        rtt += route_minutes(tables, route)
        length_faults += faults.length
        other_faults += faults.repeats + faults.skips + faults.ends
    surplus = len(network.lengths) - terms.routes
    length_faults += max(-surplus, 0) * terms.min_stops
    other_faults += max(surplus, 0) * terms.min_stops

    served_minutes, unserved, unserved_pairs = _ride(trips, tables.demand, terms.transfer_minutes)
    if unserved_pairs == 0:  # Stops that nobody travels between must be connected too.
        for trip in trips[0]:
            other_faults += trip >= NO_PATH

    least_stops = terms.routes * terms.min_stops
    violation = 0.0
    for share in (unserved_pairs, length_faults / least_stops, other_faults / least_stops):
        violation += share + VIOLATION_STEP * (share > 0)
    passenger = served_minutes / terms.longest_drive + UNSERVED_TRIP * unserved
    cost = weigh(terms, passenger, rtt, violation)
    return Totals(cost, np.inf if unserved_pairs else served_minutes, rtt, violation == 0)


@inner_leaf
def cost_ceiling(tables: Tables, terms: Terms) -> float:
    """More than the cost of any `terms.routes` routes that follow the streets and are not too long."""
    n = len(tables.minutes)
    longest_street = 0.0
    for i in range(n):
        for slot in range(tables.degree[i]):
            longest_street = max(longest_street, tables.minutes[i, tables.neighbours[i, slot]])
    longest_trip = (n - 1) * (longest_street + terms.transfer_minutes) / terms.longest_drive
    rtt = terms.routes * (min(terms.max_stops, n) - 1) * longest_street
    other_faults = (2 * terms.routes + n) / (terms.routes * terms.min_stops)
    return weigh(terms, max(longest_trip, UNSERVED_TRIP), rtt, 2 + other_faults + 3 * VIOLATION_STEP)


@leaf
def find_faults(tables: Tables, route: np.ndarray, terms: Terms) -> Faults:
    repeats = skips = ends = 0
    for index in range(1, len(route)):
        stop, repeated = route[index], False
        for earlier in range(index):
            repeated |= route[earlier] == stop
        repeats += repeated
        skips += stop != route[index - 1] and tables.minutes[route[index - 1], stop] == np.inf
    if len(route):
        ends = (not tables.terminal[route[0]]) + (not tables.terminal[route[-1]])
    return Faults(max(terms.min_stops - len(route), len(route) - terms.max_stops, 0), repeats, skips, ends)


@inner_leaf
def route_minutes(tables: Tables, route: np.ndarray) -> float:
    """One way. A hop with no street is timed by the quickest streets."""
    total = 0.0
    for index in range(1, len(route)):
        a, b = route[index - 1], route[index]
        street = two_way(tables.minutes, a, b)
        total += street if street < np.inf else two_way(tables.drive, a, b)
    return total


@inner_leaf
def _ride(trips: np.ndarray, demand: np.ndarray, transfer_minutes: float) -> tuple[float, float, float]:
    """Demand-weighted minutes of the served trips; the unserved share of the demand, and of its pairs."""
    minutes = unserved = pairs = unserved_pairs = 0.0
    for i in range(len(trips)):
        for j in range(len(trips)):
            riders, served = demand[i, j], trips[i, j] < NO_PATH
            minutes += riders * trip_minutes(trips[i, j], transfer_minutes) * served
            unserved += riders * (not served)
            pairs += riders > 0
            unserved_pairs += (riders > 0) & (not served)
    return minutes, unserved, unserved_pairs / pairs


@leaf
def weigh(terms: Terms, passenger: float, rtt: float, violation: float) -> float:
    operator = 2 * rtt / (terms.routes * terms.longest_drive)
    alpha, beta = max(terms.alpha, LEAST_WEIGHT), max(1 - terms.alpha, LEAST_WEIGHT)
    return alpha * passenger + beta * operator + VIOLATION_WEIGHT * violation
