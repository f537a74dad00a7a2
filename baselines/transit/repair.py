"""The hyper-heuristic's seven moves, its count of violations, and its construction and repair."""

from typing import NamedTuple

import numpy as np

from ...problems.kernels import inner_leaf, kernel
from ...problems.search import Search
from ...problems.transit.cost import Routes, find_faults
from ..dice import below
from .judging import Judge, copy_route, write_path
from .parts import label_parts

INSERT, DELETE, SWAP, SHIFT, REPLACE, HAND_OVER, TRADE = range(MOVES := 7)
REPAIR_ROUNDS, REPAIR_MOVES = 1000, 20_000


class Bench(NamedTuple):
    """Moves change `trial`; `settle` then makes it and `network` equal again."""

    network: Routes
    trial: Routes
    touched: np.ndarray  # (routes,)
    dice: np.ndarray


def new_bench(network: Routes, dice: np.ndarray) -> Bench:
    trial = Routes(network.stops.copy(), network.lengths.copy())
    return Bench(network, trial, np.zeros(len(network.lengths), bool), dice)


def repair(judge: Judge, bench: Bench, search: Search) -> None:
    """Until the network breaks no rule, the search is stopped, or there is little hope."""
    for _ in range(REPAIR_ROUNDS):
        if not _repair(judge, bench, REPAIR_MOVES) or search.stopped:
            break


@inner_leaf
def apply_move(bench: Bench, move: int, stops: int) -> None:
    """Routes, places and stops are uniformly random and take no notice of the streets."""
    trial, dice = bench.trial, bench.dice
    one, two = below(dice, len(trial.lengths)), below(dice, len(trial.lengths))
    route, length = trial.stops[one], trial.lengths[one]
    place, other_place = below(dice, length), below(dice, length)
    bench.touched[one] = True
    if move in (INSERT, REPLACE):
        stop = _lacking(route[:length], stops, dice)
        if stop >= 0 and move == INSERT:
            _insert(trial, one, below(dice, length + 1), stop)
        elif stop >= 0:
            route[place] = stop
    elif move == DELETE and length > 1:
        _remove(trial, one, place)
    elif move == SWAP:
        route[place], route[other_place] = route[other_place], route[place]
    elif move == SHIFT:
        _insert(trial, one, other_place, _remove(trial, one, place))
    elif move == HAND_OVER and one != two and length > 2:
        bench.touched[two] = True
        _insert(trial, two, below(dice, trial.lengths[two] + 1), _remove(trial, one, place))
    elif move == TRADE and one != two:
        bench.touched[two], theirs = True, below(dice, trial.lengths[two])
        route[place], trial.stops[two, theirs] = trial.stops[two, theirs], route[place]


@inner_leaf
def settle(bench: Bench, accept: bool) -> None:
    for index in range(len(bench.touched)):
        if bench.touched[index]:
            bench.touched[index] = False
            source, target = (bench.trial, bench.network) if accept else (bench.network, bench.trial)
            copy_route(source, index, target, index)


@inner_leaf
def touched_violations(judge: Judge, network: Routes, touched: np.ndarray) -> int:
    """Those of single routes. A hop with no street counts each stop that the way between passes."""
    tables, count = judge.tables, 0
    for index in range(len(touched)):
        if not touched[index]:
            continue
        route = network.stops[index, : network.lengths[index]]
        faults = find_faults(tables, route, judge.terms)
        count += faults.length + faults.repeats + faults.ends
        for place in range(1, len(route) if faults.skips else 0):
            origin, stop = route[place - 1], route[place]
            if tables.minutes[origin, stop] == np.inf:
                while tables.previous[origin, stop] != origin:
                    stop, count = tables.previous[origin, stop], count + 1
    return count


@kernel
def _repair(judge: Judge, bench: Bench, moves: int) -> int:
    """Keep each random move that adds no violation. Returns how many are left."""
    n = len(judge.trips)
    part, sizes = np.empty(n, np.int64), np.empty(n, np.int64)
    of_routes = touched_violations(judge, bench.network, np.ones(len(bench.touched), np.bool_))
    of_network = _disconnection(bench.network, part, sizes)
    for _ in range(moves):
        if of_routes + of_network == 0:
            break
        apply_move(bench, below(bench.dice, MOVES), n)
        rise = touched_violations(judge, bench.trial, bench.touched)
        rise -= touched_violations(judge, bench.network, bench.touched)
        after = _disconnection(bench.trial, part, sizes) if rise <= of_network else of_network
        accept = rise + after <= of_network
        settle(bench, accept)
        if accept:
            of_routes, of_network = of_routes + rise, after
    return of_routes + of_network


@kernel
def construct(judge: Judge, network: Routes, first: int) -> None:
    """Fill the routes from `first` on, each with the unused shortest path that leaves the fewest violations.

    Few shortest paths are long enough in a large city, so once those are used it takes shorter ones.
    """
    tables, terms, n = judge.tables, judge.terms, len(judge.trips)
    part, sizes, used = np.empty(n, np.int64), np.empty(n, np.int64), np.zeros((n, n), np.bool_)
    met, joined, gain = np.empty(n, np.int64), np.zeros(n + 1, np.int64), np.zeros(n + 1, np.int64)
    for index in range(first, len(network.lengths)):
        _disconnection(Routes(network.stops[:index], network.lengths[:index]), part, sizes)
        best, origin, target = (-2, 0, 0), 0, 0
        for near in range(n):
            for listed in range(n):
                far, length = tables.tree_stops[near, listed], tables.tree_lengths[near, listed]
                met[length - 1], size = part[far], sizes[part[far]]
                for earlier in range(length - 1):
                    size *= met[earlier] != part[far]
                joined[length] = joined[length - 1] + size
                gain[length] = gain[length - 1] + size * joined[length - 1] + (size == 1)
                short = max(terms.min_stops - length, 0)
                merit = (-int(used[near, far]), -int(short > 0), gain[length] - short)
                if 2 <= length <= terms.max_stops and merit > best:
                    best, origin, target = merit, near, np.int64(far)
        used[origin, target] = used[target, origin] = True
        write_path(tables, origin, int(target), network, index)


@inner_leaf
def _disconnection(network: Routes, part: np.ndarray, sizes: np.ndarray) -> int:
    """Stops joined to no other, plus pairs of stops with no path. Fills `part`, and each part's size."""
    label_parts(part, network, -1, -1)
    for stop in range(len(part)):
        sizes[stop] = 0
    for stop in range(len(part)):
        sizes[part[stop]] += 1
    alone = pairs = 0
    for size in sizes:
        alone, pairs = alone + (size == 1), pairs + size * (len(part) - size)
    return alone + pairs // 2


@inner_leaf
def _lacking(route: np.ndarray, stops: int, dice: np.ndarray) -> int:
    for _ in range(32):
        stop, present = below(dice, stops), False
        for visited in route:
            present |= visited == stop
        if not present:
            return stop
    return -1


@inner_leaf
def _insert(network: Routes, index: int, place: int, stop: int) -> None:
    route, length = network.stops[index], network.lengths[index]
    if length < len(route):
        for later in range(length, place, -1):
            route[later] = route[later - 1]
        route[place], network.lengths[index] = stop, length + 1


@inner_leaf
def _remove(network: Routes, index: int, place: int) -> int:
    route, stop = network.stops[index], network.stops[index, place]
    network.lengths[index] -= 1
    for later in range(place, network.lengths[index]):
        route[later] = route[later + 1]
    return stop
