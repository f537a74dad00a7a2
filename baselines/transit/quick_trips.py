"""Trip times for a search that changes one or two routes many times over.

`leave_out` finds the trips of the network without those routes, once. `time_saved` then finds what any
version of them takes off those trips, and touches only the trips that they improve. Times are one- or
two-byte ticks, with a penalty for every boarding; the largest value stands for no path.
"""

from typing import NamedTuple

import numpy as np

from ...problems.kernels import inner_leaf, leaf
from ...problems.transit import Problem
from ...problems.transit.cost import Routes, route_at
from ...problems.transit.trips import MICROSECONDS_PER_MINUTE
from ..lanes import (
    BLOCK_BYTES,
    lanes_below,
    lanes_of,
    least,
    load,
    lowest_bit,
    padded,
    plus,
    store,
    weighted_gap,
)


class Ticks(NamedTuple):
    """The city, in whole numbers."""

    street: np.ndarray  # (n, n)
    drive: np.ndarray  # (n, n)
    arrivals: np.ndarray  # (n, padded n) float32 demand, indexed [to, from]
    round_trips: np.ndarray  # the same, plus its transpose
    boarding: int
    no_path: int
    symmetric: bool
    minutes: float  # of ATT, per tick and unit of `arrivals`
    horizon: float  # the minutes of `no_path`


class Trips(NamedTuple):
    """One thread's workspace. The matrices are (n, padded n)."""

    outward: np.ndarray  # without the routes in focus, [from, to]
    inward: np.ndarray  # the same, [to, from]
    boarded: np.ndarray  # with them, [from, to], for trips that begin on one
    improved: np.ndarray  # with them, [to, from]; between calls, equal to `inward`
    stops: np.ndarray  # (n,) those of the routes in focus
    marked: np.ndarray  # (n,) all False between calls


def to_ticks(problem: Problem) -> Ticks:
    """Exact where the times have a common unit that is coarse enough; else rounded to 16 bits."""
    city, limits, transfer = problem.city, problem.limits, problem.transfer_minutes
    times = np.append(city.minutes[np.isfinite(city.minutes)], transfer)
    common = (
        np.gcd.reduce(np.rint(times * MICROSECONDS_PER_MINUTE).astype(np.int64)) / MICROSECONDS_PER_MINUTE
    )
    # Trips past the horizon all look alike to the search. A dense network built for passengers has none.
    dense = problem.alpha == 1 and limits.routes * limits.max_stops >= 2 * len(city)
    short_horizon, long_horizon = (
        3 * city.longest_drive + 8 * transfer,
        8 * city.longest_drive + 16 * transfer,
    )
    dtype = np.uint8 if dense and short_horizon <= 255 * common else np.uint16
    no_path = int(np.iinfo(dtype).max)
    tick = max(common, long_horizon / no_path) if dtype is np.uint16 else common

    def whole(minutes: np.ndarray) -> np.ndarray:
        return np.minimum(np.rint(minutes / tick), no_path).astype(dtype)

    # A power of two keeps whole-number demand exact, and so ties between networks too.
    scale = 2.0 ** -np.frexp(city.demand.max())[1]
    lanes = BLOCK_BYTES // np.dtype(dtype).itemsize
    arrivals, round_trips = (padded(city.demand.shape, np.float32, lanes) for _ in range(2))
    arrivals[:, : len(city)] = city.demand.T * scale
    round_trips[:, : len(city)] = (city.demand + city.demand.T) * scale
    street = whole(city.minutes)
    symmetric, minutes = np.array_equal(street, street.T), float(tick / (city.demand.sum() * scale))
    return Ticks(
        street,
        whole(city.tables.drive),
        arrivals,
        round_trips,
        round(transfer / tick),
        no_path,
        symmetric,
        minutes,
        float(no_path * tick),
    )


def new_trips(ticks: Ticks) -> Trips:
    n, dtype = len(ticks.street), ticks.street.dtype
    outward, inward, boarded, improved = (
        padded((n, n), dtype, BLOCK_BYTES // dtype.itemsize) for _ in range(4)
    )
    inward = outward if ticks.symmetric else inward
    return Trips(outward, inward, boarded, improved, np.zeros(n, np.int64), np.zeros(n, bool))


@leaf
def leave_out(trips: Trips, ticks: Ticks, network: Routes, first: int, second: int) -> None:
    outward, n = trips.outward, len(trips.stops)
    for i in range(n):
        for block in range(0, len(outward), lanes_of(outward)):
            store(outward, i, block, plus(load(outward, i, block), ticks.no_path))
        outward[i, i] = 0
    for block in range(0, n, lanes_of(outward)):
        # Each round finds the trips with one more transfer, at least. That beats Floyd-Warshall's n rounds.
        changed = True
        while changed:
            changed = False
            for index in range(len(network.lengths)):
                if index != first and index != second:
                    changed |= _ride(outward, outward, ticks, route_at(network, index), block)
    if not ticks.symmetric:
        for i in range(n):
            for j in range(n):
                trips.inward[i, j] = outward[j, i]
    for i in range(n):
        for block in range(0, len(outward), lanes_of(outward)):
            store(trips.improved, i, block, load(trips.inward, i, block))


@leaf
def board(trips: Trips, ticks: Ticks, focus: Routes) -> tuple[int, float]:
    """The first step: the trips that begin by riding a route in focus.

    Returns the count of their stops, and the minutes of ATT saved on those trips and their returns.
    """
    count, saved = 0, 0.0
    for index in range(len(focus.lengths)):
        route = route_at(focus, index)
        for stop in route:
            if not trips.marked[stop]:
                trips.marked[stop], trips.stops[count] = True, stop
                count += 1
                for block in range(0, len(trips.boarded), lanes_of(trips.boarded)):
                    store(trips.boarded, stop, block, load(trips.outward, stop, block))
        for block in range(0, len(trips.stops), lanes_of(trips.boarded)):
            _ride(trips.outward, trips.boarded, ticks, route, block)
    for stop in trips.stops[:count]:
        trips.marked[stop] = False
        for block in range(0, len(trips.boarded), lanes_of(trips.boarded)):
            before, after = load(trips.outward, stop, block), load(trips.boarded, stop, block)
            saved += weighted_gap(ticks.round_trips, stop, block, before, after)
    return count, saved * ticks.minutes


@leaf
def time_saved(trips: Trips, ticks: Ticks, count: int) -> float:
    """The second step: the minutes of ATT saved on all trips."""
    stops = trips.stops[:count]
    _close(trips.boarded, stops)
    for stop in stops:
        _spread(trips, stop)
    return _collect(trips, ticks) * ticks.minutes


@inner_leaf
def _ride(onward: np.ndarray, boarded: np.ndarray, ticks: Ticks, route: np.ndarray, block: int) -> bool:
    """Offer each stop the trips that ride the route either way, get off and go on. Says if any is quicker."""
    quicker = 0
    for end, step in ((0, 1), (len(route) - 1, -1)):
        after = np.uint32(route[end])
        aboard = load(onward, after, block)
        for count in range(1, len(route)):
            stop = np.uint32(route[np.uint32(end + step * count)])
            aboard = plus(aboard, ticks.street[stop, after])
            known, offered = load(boarded, stop, block), plus(aboard, ticks.boarding)
            quicker |= lanes_below(offered, known)
            aboard, after = least(aboard, load(onward, stop, block)), stop
            store(boarded, stop, block, least(known, offered))
    return quicker != 0


@inner_leaf
def _close(matrix: np.ndarray, stops: np.ndarray) -> None:
    """Floyd-Warshall on the rows of these stops, by way of these stops."""
    for via in stops:
        for block in range(0, len(matrix), lanes_of(matrix)):
            onward = load(matrix, via, block)
            for stop in stops:
                through = plus(onward, matrix[np.uint32(stop), np.uint32(via)])
                store(matrix, stop, block, least(load(matrix, stop, block), through))


@inner_leaf
def _spread(trips: Trips, stop: int) -> None:
    """Where boarding here is the quicker way to a destination, offer it to trips from everywhere."""
    boarded, improved, lanes = trips.boarded, trips.improved, lanes_of(trips.boarded)
    for targets in range(0, len(boarded), lanes):
        quicker = lanes_below(load(boarded, stop, targets), load(trips.outward, stop, targets))
        while quicker:
            target = np.uint32(targets + lowest_bit(quicker))
            quicker &= quicker - 1
            trips.marked[target], rest = True, boarded[np.uint32(stop), target]
            for block in range(0, len(boarded), lanes):
                through = plus(load(trips.inward, stop, block), rest)
                store(improved, target, block, least(load(improved, target, block), through))


@inner_leaf
def _collect(trips: Trips, ticks: Ticks) -> float:
    """Sum what `_spread` saved, and undo it."""
    improved, saved = trips.improved, 0.0
    for target in range(len(trips.marked)):
        if trips.marked[target]:
            trips.marked[target] = False
            for block in range(0, len(improved), lanes_of(improved)):
                before = load(trips.inward, target, block)
                saved += weighted_gap(ticks.arrivals, target, block, before, load(improved, target, block))
                store(improved, target, block, before)
    return saved
