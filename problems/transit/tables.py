"""A city as the arrays that kernels read, with one stored shortest street path for each pair of stops."""

from typing import NamedTuple

import numpy as np

from ..kernels import inner, inner_leaf, kernel, pasted
from .trips import NO_PATH, relax, to_ticks


class Tables(NamedTuple):
    minutes: np.ndarray  # (n, n) along one street; inf where there is none
    drive: np.ndarray  # (n, n) minutes by the quickest streets
    demand: np.ndarray  # (n, n) share of all trips
    terminal: np.ndarray  # (n,) may a route end here?
    degree: np.ndarray  # (n,)
    neighbours: np.ndarray  # (n, n) the first degree[i] of row i, nearest first
    previous: np.ndarray  # (n, n) the stop before j on the stored path from i
    # Row i lists the tree of stored paths from i depth first, so each path comes right after its stem.
    tree_stops: np.ndarray  # (n, n) the path's last stop
    tree_lengths: np.ndarray  # (n, n) how many stops it has


def tabulate(minutes: np.ndarray, demand: np.ndarray, terminal: np.ndarray) -> Tables:
    n = len(minutes)
    by_pair = (np.zeros((n, n), np.int16) for _ in range(4))
    tables = Tables(minutes, np.empty((n, n)), demand, terminal, np.zeros(n, np.int16), *by_pair)
    _fill(tables)
    return tables


@kernel
def _fill(tables: Tables) -> None:
    minutes, n = tables.minutes, len(tables.minutes)
    for i in range(n):
        for j in range(n):
            tables.drive[i, j] = 0.0 if i == j else minutes[i, j]
    for via in range(n):
        relax(tables.drive, via)
    _list_neighbours(tables)
    _store_paths(tables)
    _list_trees(tables)


@pasted
def two_way(minutes: np.ndarray, a: int, b: int) -> float:
    """Buses run both ways, so a street counts as the mean of its two directions."""
    return (minutes[a, b] + minutes[b, a]) / 2


@inner_leaf
def _list_neighbours(tables: Tables) -> None:
    minutes = tables.minutes
    for i in range(len(minutes)):
        row = tables.neighbours[i]
        for j in range(len(minutes)):
            if minutes[i, j] == np.inf:
                continue
            slot = tables.degree[i]
            while slot > 0 and two_way(minutes, i, row[slot - 1]) > two_way(minutes, i, j):
                row[slot] = row[slot - 1]
                slot -= 1
            row[slot] = j
            tables.degree[i] += 1


@inner
def _store_paths(tables: Tables) -> None:
    """Floyd-Warshall in whole ticks. Ties are exact, so the path from j to i mirrors that from i to j."""
    minutes, previous, n = tables.minutes, tables.previous, len(tables.minutes)
    ticks = np.empty((n, n))
    for i in range(n):
        for j in range(n):
            ticks[i, j] = NO_PATH if minutes[i, j] == np.inf else to_ticks(two_way(minutes, i, j)) + 1
            previous[i, j] = i
        ticks[i, i] = 0.0
    for via in range(n):
        onward, onward_previous = ticks[via].copy(), previous[via].copy()
        for i in range(n):
            to_via = ticks[i, via]
            if to_via >= NO_PATH:
                continue
            for j in range(n):
                through, known = to_via + onward[j], ticks[i, j]
                before, before_through = previous[i, j], onward_previous[j]
                previous[i, j] = before_through if through < known else before
                ticks[i, j] = min(through, known)


@inner
def _list_trees(tables: Tables) -> None:
    n = len(tables.minutes)
    stops, lengths = np.zeros(n, np.int64), np.zeros(n, np.int64)
    for root in range(n):
        stops[0], lengths[0] = root, 1
        waiting, listed = 1, 0
        while waiting:
            waiting -= 1
            stop, length = stops[waiting], lengths[waiting]
            tables.tree_stops[root, listed], tables.tree_lengths[root, listed] = stop, length
            listed += 1
            for slot in range(tables.degree[stop]):
                child = tables.neighbours[stop, slot]
                if tables.previous[root, child] == stop:
                    stops[waiting], lengths[waiting] = child, length + 1
                    waiting += 1
