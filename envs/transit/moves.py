"""Which moves are legal: the paper's Algorithm 1, and the look-ahead where it is on."""

import numpy as np

from ...problems.kernels import kernel, leaf
from ...problems.transit.tables import Tables
from .look_ahead import keep_finishable, keep_on_pace
from .state import BACK, FRONT, Episode, current_route


@kernel
def list_openings(episode: Episode) -> None:
    """Every route begins with the same choices, so they are found once per episode."""
    tables, tally = episode.tables, episode.tally
    taken = np.zeros(len(episode.part), np.bool_)
    count = 0
    for near in range(len(taken)):
        count = _list_paths(tables, BACK, near, taken, tally.max_stops, episode.openings, count)
    if tally.look_ahead:
        no_route = episode.network.stops[0, :0]
        count = keep_finishable(episode, no_route, episode.openings[:count]) or count
    tally.openings = count


@kernel
def list_moves(episode: Episode) -> None:
    tables, tally, route = episode.tables, episode.tally, current_route(episode)
    if len(route) == 0:
        count, can_halt = tally.openings, False
        for index in range(count):
            episode.moves[index] = episode.openings[index]
    else:
        count = _list_extensions(tables, route, tally.max_stops - len(route), episode.moves)
        can_halt = len(route) >= tally.min_stops and tables.terminal[route[0]] and tables.terminal[route[-1]]
        if tally.look_ahead:
            finishable = keep_finishable(episode, route, episode.moves[:count])
            count = finishable if finishable or can_halt else count
    if tally.look_ahead and tally.parts > tally.parts_due:
        on_pace = keep_on_pace(episode, route, episode.moves[:count])
        if on_pace:
            count, can_halt = on_pace, False
    tally.moves, tally.can_halt = count, can_halt or count == 0


@kernel
def _list_extensions(tables: Tables, route: np.ndarray, room: int, moves: np.ndarray) -> int:
    taken = np.zeros(len(tables.degree), np.bool_)
    for stop in route:
        taken[stop] = True
    count = 0
    for end, tip in ((BACK, route[-1]), (FRONT, route[0])):
        for slot in range(tables.degree[tip]):
            near = tables.neighbours[tip, slot]
            if room > 0 and not taken[near]:
                count = _list_paths(tables, end, near, taken, room, moves, count)
    return count


@leaf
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
