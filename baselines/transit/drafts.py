"""A route under construction. Whatever is done to it, it follows the streets and repeats no stop."""

from typing import NamedTuple

import numpy as np

from ...problems.kernels import inner_leaf, leaf
from ...problems.transit.tables import Tables
from ..dice import below


class Draft(NamedTuple):
    """Functions take its length and return the new one."""

    stops: np.ndarray  # (n,) int16
    place: np.ndarray  # (n,) where each stop was last put; `holds` tells if it is still there


def new_draft(stops: int) -> Draft:
    return Draft(np.zeros(stops, np.int16), np.zeros(stops, np.uint32))


@inner_leaf
def place_of(draft: Draft, stop: int) -> int:
    return np.int64(draft.place[np.uint32(stop)])  # pyright: ignore[reportReturnType]


@leaf
def holds(draft: Draft, length: int, stop: int) -> bool:
    place = draft.place[np.uint32(stop)]
    return place < length and draft.stops[place] == stop


@leaf
def push(draft: Draft, length: int, stop: int) -> int:
    """Go on to a neighbour of the last stop. If that closes a loop, the loop is erased."""
    if holds(draft, length, stop):
        return place_of(draft, stop) + 1
    draft.stops[np.uint32(length)], draft.place[np.uint32(stop)] = stop, length
    return length + 1


@inner_leaf
def follow(draft: Draft, length: int, route: np.ndarray, first: int, last: int) -> int:
    """Push a stretch of another route, in either direction, both ends included."""
    step = 1 if first <= last else -1
    for index in range(abs(last - first) + 1):
        length = push(draft, length, route[np.uint32(first + step * index)])
    return length


@inner_leaf
def drive_to(draft: Draft, length: int, tables: Tables, target: int) -> int:
    """Push the stored shortest path to the target."""
    stop = draft.stops[length - 1]
    while stop != target:
        stop = tables.previous[target, stop]
        length = push(draft, length, stop)
    return length


@inner_leaf
def reverse(draft: Draft, first: int, length: int) -> None:
    """Turn round the stops from `first` on."""
    stops = draft.stops
    for offset in range((length - first) // 2):
        near, far = np.uint32(first + offset), np.uint32(length - 1 - offset)
        stops[near], stops[far] = stops[far], stops[near]
        draft.place[np.uint32(stops[near])], draft.place[np.uint32(stops[far])] = near, far


@inner_leaf
def any_neighbour(tables: Tables, dice: np.ndarray, stop: int) -> int:
    return tables.neighbours[stop, np.uint32(below(dice, tables.degree[stop]))]


@inner_leaf
def free_neighbour(draft: Draft, length: int, tables: Tables, dice: np.ndarray) -> int:
    """A random neighbour of the last stop that is not on the route, or -1."""
    tip: int = draft.stops[length - 1]
    degree = tables.degree[tip]
    slot = below(dice, degree)
    for _ in range(degree):
        if not holds(draft, length, tables.neighbours[tip, slot]):
            return tables.neighbours[tip, slot]
        slot = slot + 1 if slot + 1 < degree else 0
    return -1
