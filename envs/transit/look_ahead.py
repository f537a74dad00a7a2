"""Filters that steer an episode away from infeasible networks.

Each moves what it keeps to the front of `moves` and returns the count. If that is 0, `moves` is unchanged.
"""

from typing import Any

import numpy as np

from ...problems.kernels import inner, inner_leaf
from ...problems.transit.tables import Tables
from .state import BACK, Episode

SEARCH_STEPS_PER_STOP = 100  # Finishing a route is a longest-path problem, so the search needs a bound.


@inner_leaf
def parts_due(parts: int, routes_left: int) -> int:
    """Each route must make its share of the joins still needed.

    The last stops to be joined are scattered, and a route can only be counted on to reach one of them.
    So the shares leave just one join each to the last third of the routes.
    """
    joins, late = parts - 1, (routes_left + 1) // 3
    early = routes_left - late
    return parts - max((joins - late + early - 1) // early, min(joins, 1))


@inner
def keep_finishable(episode: Episode, route: np.ndarray, moves: np.ndarray) -> int:
    """Keep the moves after which the route can still reach `min_stops` and end at terminals."""
    tables, tally = episode.tables, episode.tally
    n = len(episode.part)
    taken, keep = np.zeros(n, np.bool_), np.ones(len(moves), np.bool_)
    for stop in route:
        taken[stop] = True
    path, stack = np.empty(n, np.int64), np.empty((n + 2, 2), np.int64)
    length = 0
    for index in range(len(moves)):
        move = moves[index]
        for stem in range(move.length - 1, length):
            taken[path[stem]] = False
        length = move.length
        path[length - 1], taken[move.far] = move.far, True
        other, size = other_end(route, move), len(route) + length
        if size < tally.min_stops or not (tables.terminal[move.far] and tables.terminal[other]):
            keep[index] = _can_finish(tables, tally, taken, move.far, other, size, stack)
    return _compact(moves, keep)


@inner
def keep_on_pace(episode: Episode, route: np.ndarray, moves: np.ndarray) -> int:
    """Keep the moves after which the route has room for the joins that are due, or else for the most."""
    tally, part = episode.tally, episode.part
    gaps = hops_to_another_part(episode.tables, part, route)
    parts_left, goal = np.empty(len(moves), np.int64), tally.parts - 1
    path, joins = np.empty(len(part), np.int64), np.zeros(len(part) + 1, np.int64)
    for index in range(len(moves)):
        move = moves[index]
        length, other = move.length, other_end(route, move)
        path[length - 1] = move.far
        joins[length] = joins[length - 1] + joins_a_part(part, other, path, length)
        room = tally.max_stops - len(route) - length
        joins_to_come = max(room + 1 - min(gaps[move.far], gaps[other]), 0)
        parts_left[index] = tally.parts - joins[length] - joins_to_come
        goal = min(goal, max(parts_left[index], tally.parts_due))
    keep = np.empty(len(moves), np.bool_)
    for index in range(len(moves)):
        keep[index] = parts_left[index] <= goal
    return _compact(moves, keep)


@inner_leaf
def other_end(route: np.ndarray, move: Any) -> int:
    """The end of the route that the move leaves as it is."""
    if len(route) == 0:
        return move.near
    return route[0] if move.end == BACK else route[-1]


@inner_leaf
def joins_a_part(part: np.ndarray, on_route: int, path: np.ndarray, length: int) -> bool:
    """Whether the last of the path's stops is in a part that neither the route nor the path has met."""
    reached = part[path[length - 1]]
    new = reached != part[on_route]
    for index in range(length - 1):
        new &= reached != part[path[index]]
    return new


@inner
def hops_to_another_part(tables: Tables, part: np.ndarray, route: np.ndarray) -> np.ndarray:
    """For each stop, the fewest streets to a part not its own, passing no stop of the route."""
    n = len(part)
    blocked, hops, queue = np.zeros(n, np.bool_), np.full(n, 2**30), np.empty(n, np.int64)
    for stop in route:
        blocked[stop] = True
    queued = 0
    for stop in range(n):
        for slot in range(tables.degree[stop]):
            neighbour = tables.neighbours[stop, slot]
            if part[neighbour] != part[stop] and not blocked[neighbour]:
                hops[stop], queue[queued] = 1, stop
                queued += 1
                break
    served = 0
    while served < queued:
        stop = queue[served]
        served += 1
        for slot in range(0 if blocked[stop] else tables.degree[stop]):
            neighbour = tables.neighbours[stop, slot]
            if hops[neighbour] > hops[stop] + 1:
                hops[neighbour], queue[queued] = hops[stop] + 1, neighbour
                queued += 1
    return hops


@inner_leaf
def _can_finish(
    tables: Tables, tally: Any, taken: np.ndarray, tip: int, other: int, size: int, stack: np.ndarray
) -> bool:
    """Depth-first search that grows the route at `tip`, turns at a terminal, and grows it at `other`.

    Each level of the stack holds a stop and the slot of the neighbour to try next; slot -1 is the turn.
    """
    level, turn, found = 0, -1, False
    stack[0, 0], stack[0, 1] = tip, -1
    for _ in range(SEARCH_STEPS_PER_STOP * min(tally.max_stops, len(taken))):
        stop, slot = stack[level, 0], stack[level, 1]
        stack[level, 1] += 1
        if slot == -1 and tables.terminal[stop]:
            if turn < 0:
                level += 1
                stack[level, 0], stack[level, 1], turn = other, -1, level
            elif size >= tally.min_stops:
                found = True
                break
        elif slot >= tables.degree[stop] or size == tally.max_stops:
            if level == 0:
                break
            if level == turn:
                turn = -1
            else:
                taken[stop], size = False, size - 1
            level -= 1
        elif slot >= 0 and not taken[tables.neighbours[stop, slot]]:
            level, size = level + 1, size + 1
            stack[level, 0], stack[level, 1] = tables.neighbours[stop, slot], -1
            taken[stack[level, 0]] = True
    for grown in range(1, level + 1):
        taken[stack[grown, 0]] = grown == turn
    return found


@inner_leaf
def _compact(moves: np.ndarray, keep: np.ndarray) -> int:
    """Also keeps the stems of each kept move: a route can go on from them in the same way."""
    below = 0
    for index in range(len(moves) - 1, -1, -1):
        if keep[index] or moves[index].length < below:
            keep[index], below = True, moves[index].length
    count = 0
    for index in range(len(moves)):
        if keep[index]:
            moves[count] = moves[index]
            count += 1
    return count
