"""Which moves are legal: the paper's Algorithm 1, and the look-ahead where it is on."""

from typing import Any, Literal

import numpy as np

from ...problems.kernels import inner, inner_leaf
from ...problems.transit.tables import Tables
from .look_ahead import keep_finishable, keep_on_pace
from .state import BACK, FRONT, Episode, current_route

LookAhead = Literal[True] | None
"""Off is None, a type of its own, so that numba then need not compile the filters."""


@inner
def list_openings(episode: Episode, look_ahead: LookAhead) -> None:
    """Every route begins with the same choices, so they are found once per episode."""
    tables, tally = episode.tables, episode.tally
    taken = np.zeros(len(episode.part), np.bool_)
    count: Any = np.int64(0)  # A literal would have numba compile the callee once more.
    back: Any = np.int64(BACK)
    for near in range(len(taken)):
        count = _list_paths(tables, back, near, taken, tally.max_stops, episode.openings, count)
    if look_ahead is not None:
        no_route = episode.network.stops[0, :0]
        count = keep_finishable(episode, no_route, episode.openings[:count]) or count
    tally.openings = count


@inner
def list_moves(episode: Episode, look_ahead: LookAhead) -> None:
    tables, tally, route = episode.tables, episode.tally, current_route(episode)
    if len(route) == 0:
        count, can_halt = tally.openings, False
        for index in range(count):
            episode.moves[index] = episode.openings[index]
    else:
        count = _list_extensions(tables, route, tally.max_stops - len(route), episode.moves)
        can_halt = len(route) >= tally.min_stops and tables.terminal[route[0]] and tables.terminal[route[-1]]
        if look_ahead is not None:
            finishable = keep_finishable(episode, route, episode.moves[:count])
            count = finishable if finishable or can_halt else count
    if look_ahead is not None:
        on_pace = keep_on_pace(episode, route, episode.moves[:count]) if tally.parts > tally.parts_due else 0
        if on_pace:
            count, can_halt = on_pace, False
    tally.moves, tally.can_halt = count, can_halt or count == 0


@inner
def _list_extensions(tables: Tables, route: np.ndarray, room: int, moves: np.ndarray) -> int:
    taken = np.zeros(len(tables.degree), np.bool_)
    for stop in route:
        taken[stop] = True
    count: Any = np.int64(0)
    for end, tip in ((BACK, route[-1]), (FRONT, route[0])):
        for slot in range(tables.degree[tip]):
            near: Any = np.int64(tables.neighbours[tip, slot])
            if room > 0 and not taken[near]:
                count = _list_paths(tables, end, near, taken, room, moves, count)
    return count


@inner_leaf
def _list_paths(
    tables: Tables, end: int, near: int, taken: np.ndarray, room: int, moves: np.ndarray, count: int
) -> int:
    """Append the stored paths from `near` that fit in `room` stops and touch no taken stop."""
    stops, lengths = tables.tree_stops[near], tables.tree_lengths[near]
    longest = room  # Falls at a taken stop, for as long as the listing stays in the branch behind it.
    for index in range(len(stops)):
        far, length = stops[index], lengths[index]
        if length > longest:
            continue
        if taken[far]:
            longest = length
            continue
        longest = room
        move = moves[count]
        move.end, move.near, move.far, move.length = end, near, far, length
        count += 1
    return count
