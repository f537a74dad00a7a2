"""What the paper's searches share: networks that may break any rule, their exact cost, and stored paths."""

from typing import NamedTuple

import numpy as np

from ...problems.kernels import inner_leaf, kernel, leaf
from ...problems.transit import Problem
from ...problems.transit.cost import Routes, Terms, route_minutes, weigh
from ...problems.transit.scoring import measure
from ...problems.transit.tables import Tables


class Judge(NamedTuple):
    tables: Tables
    terms: Terms
    trips: np.ndarray  # scratch


def new_judge(problem: Problem) -> Judge:
    return Judge(problem.city.tables, problem.terms, np.empty_like(problem.city.minutes))


@kernel
def judge_cost(judge: Judge, network: Routes, ceiling: float) -> tuple[float, bool]:
    """The cost, and whether the network is feasible; or infinity, if route time alone passes the ceiling."""
    rtt = 0.0
    for index in range(len(network.lengths)):
        rtt += route_minutes(judge.tables, network.stops[index, : network.lengths[index]])
    if weigh(judge.terms, 0.0, rtt, 0.0) > ceiling:
        return np.inf, False
    totals = measure(judge.tables, network, judge.trips, judge.terms)
    return totals.cost, totals.feasible


@leaf
def copy_route(source: Routes, index: int, target: Routes, slot: int) -> None:
    target.lengths[slot] = source.lengths[index]
    for place in range(source.lengths[index]):
        target.stops[slot, place] = source.stops[index, place]


@leaf
def copy_network(source: Routes, target: Routes) -> None:
    for index in range(len(source.lengths)):
        copy_route(source, index, target, index)


@inner_leaf
def write_path(tables: Tables, origin: int, target: int, network: Routes, index: int) -> None:
    """Make the stored shortest path this route."""
    route, length = network.stops[index], 1
    route[0] = origin
    while route[length - 1] != target:
        route[length] = tables.previous[target, route[length - 1]]
        length += 1
    network.lengths[index] = length


@inner_leaf
def same_route(one: Routes, index: int, other: Routes, slot: int) -> bool:
    """In either direction."""
    length = one.lengths[index]
    forward = backward = length == other.lengths[slot]
    for place in range(length if forward else 0):
        forward &= one.stops[index, place] == other.stops[slot, place]
        backward &= one.stops[index, place] == other.stops[slot, length - 1 - place]
    return forward or backward
