"""The observation's spaces, and the kernels that keep it up to date."""

from typing import Any

import numpy as np
from gymnasium import spaces

from ...problems.kernels import inner, inner_leaf
from ...problems.transit.cost import route_minutes
from ...problems.transit.trips import NO_PATH, trip_minutes
from .state import HALT, Episode, View, action_of, current_route

UNBOUNDED = float(np.finfo(np.float32).max)  # Gymnasium's checker objects to an infinite bound.


def observation_space(n: int) -> spaces.Dict:
    return spaces.Dict(
        xy=spaces.Box(0, 1, (n, 2)),
        terminal=spaces.MultiBinary(n),
        street_time=spaces.Box(0, UNBOUNDED, (n, n)),
        drive_time=spaces.Box(0, 1, (n, n)),
        demand=spaces.Box(0, 1, (n, n)),
        trip_time=spaces.Box(0, UNBOUNDED, (n, n)),
        route=spaces.Box(0, 1, (n,)),
        progress=spaces.Box(0, np.array([1, 1, 1, 1, 1, UNBOUNDED, UNBOUNDED], np.float32)),
        action_mask=spaces.MultiBinary(1 + 2 * n * n),
    )


@inner_leaf
def show_city(episode: Episode, view: View, row: int, xy: np.ndarray) -> None:
    tables, longest_drive, n = episode.tables, episode.tally.longest_drive, len(xy)
    west, east, south, north, peak_demand = np.inf, -np.inf, np.inf, -np.inf, 0.0
    for i in range(n):
        west, east = min(west, xy[i, 0]), max(east, xy[i, 0])
        south, north = min(south, xy[i, 1]), max(north, xy[i, 1])
        for j in range(n):
            peak_demand = max(peak_demand, tables.demand[i, j])
    span = max(east - west, north - south) or 1.0
    for i in range(n):
        view.xy[row, i, 0], view.xy[row, i, 1] = (xy[i, 0] - west) / span, (xy[i, 1] - south) / span
        view.terminal[row, i] = tables.terminal[i]
        for j in range(n):
            street = tables.minutes[i, j]
            view.street_time[row, i, j] = street / longest_drive if street < np.inf else 0.0
            view.drive_time[row, i, j] = tables.drive[i, j] / longest_drive
            view.demand[row, i, j] = tables.demand[i, j] / peak_demand


@inner_leaf
def show_trips(trips: np.ndarray, tally: Any, shown: np.ndarray) -> None:
    scale, transfer_minutes = 1 / tally.longest_drive, tally.transfer_minutes
    for i in range(len(trips)):
        for j in range(len(trips)):
            time = max(trip_minutes(trips[i, j], transfer_minutes), 0.0) * scale
            shown[i, j] = time if trips[i, j] < NO_PATH else 0.0
        shown[i, i] = 0.0


@inner
def show_progress(episode: Episode, view: View, row: int) -> None:
    tally, route, n = episode.tally, current_route(episode), len(episode.part)
    scale = 1 / tally.longest_drive
    for stop in range(n):
        view.route[row, stop] = 0.0
    for index in range(len(route)):
        view.route[row, route[index]] = (index + 1) / tally.max_stops

    rtt = tally.rtt + (route_minutes(episode.tables, route) if tally.route < tally.routes else 0.0)
    progress = view.progress[row]
    progress[0] = tally.alpha
    progress[1] = tally.route / tally.routes
    progress[2] = len(route) / tally.max_stops
    progress[3] = tally.min_stops / tally.max_stops
    progress[4] = (tally.parts - 1) / (n - 1)
    progress[5] = 2 * rtt * scale / tally.routes
    progress[6] = tally.transfer_minutes * scale

    mask, moves = view.action_mask[row], episode.moves
    for action in range(len(mask)):
        mask[action] = 0
    mask[HALT] = tally.can_halt
    for index in range(tally.moves):
        move = moves[index]
        mask[action_of(move.end, move.near, move.far, n)] = 1
