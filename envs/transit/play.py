"""What starting an episode and taking an action do to the state."""

from typing import Any

import numpy as np

from ...problems.kernels import inner, inner_leaf, kernel
from ...problems.transit.cost import cost_ceiling, route_minutes, total_up
from ...problems.transit.trips import add_rides, clear_trips, relax, relax_extension, transfer_percentages
from .look_ahead import parts_due
from .moves import LookAhead, list_moves, list_openings
from .observation import show_city, show_progress, show_trips
from .state import FRONT, HALT, Episode, State, current_route, episode_at, terms_of


@kernel
def begin(state: State, row: int, xy: np.ndarray, look_ahead: LookAhead) -> None:
    """Expects the row's tables, its settings and the routes that it starts from."""
    episode = episode_at(state.episodes, row)
    tally, n = episode.tally, len(episode.part)
    state.done[row] = False
    clear_trips(episode.trips)
    for stop in range(n):
        episode.part[stop] = stop
    tally.parts = n
    while len(current_route(episode)):
        _run_buses(episode, current_route(episode))
        tally.rtt += route_minutes(episode.tables, current_route(episode))
        tally.route += 1
    for stop in range(n if tally.route else 0):
        relax(episode.trips, stop)
    tally.parts_due = parts_due(tally.parts, tally.routes - tally.route)
    list_openings(episode, look_ahead)
    list_moves(episode, look_ahead)
    show_city(episode, state.seen, row, xy)
    show_trips(episode.trips, tally, state.seen.trip_time[row])
    show_progress(episode, state.seen, row)


@kernel
def advance(state: State, actions: np.ndarray, first: int, last: int, look_ahead: LookAhead) -> None:
    for row in range(first, last):
        state.reward[row] = 0.0
        if state.done[row]:
            continue
        episode, action = episode_at(state.episodes, row), actions[row]
        tally, legal = episode.tally, state.seen.action_mask[row, action] == 1
        if legal and action == HALT:
            _halt(episode)
        elif legal:
            _extend(episode, action)
            show_trips(episode.trips, tally, state.seen.trip_time[row])
        done = state.done[row] = not legal or tally.route == tally.routes
        if done:
            tally.moves, tally.can_halt = 0, True
        else:
            list_moves(episode, look_ahead)
        if done or tally.step_rewards:
            state.reward[row] = _charge(episode, state.outcome[row], done, legal)
        show_progress(episode, state.seen, row)


@kernel
def stored_path(previous: np.ndarray, near: int, far: int) -> np.ndarray:
    length, stop = 1, np.int64(far)
    while stop != near:
        length, stop = length + 1, np.int64(previous[near, stop])
    path = np.empty(length, np.int16)
    path[-1] = far
    for index in range(length - 1, 0, -1):
        path[index - 1] = previous[near, path[index]]
    return path


@inner
def _extend(episode: Episode, action: int) -> None:
    n, tally = len(episode.part), episode.tally
    end, pair = divmod(action - 1, n * n)
    path = stored_path(episode.tables.previous, pair // n, pair % n)
    stops, old = episode.network.stops[tally.route], episode.network.lengths[tally.route]
    if end == FRONT:
        for index in range(old - 1, -1, -1):
            stops[index + len(path)] = stops[index]
    for index in range(len(path)):
        stops[len(path) - 1 - index if end == FRONT else old + index] = path[index]
    episode.network.lengths[tally.route] += len(path)
    _run_buses(episode, current_route(episode))
    first_old = len(path) if end == FRONT else 0
    relax_extension(episode.trips, stops[first_old : first_old + old], path)


@inner
def _halt(episode: Episode) -> None:
    tally = episode.tally
    tally.rtt += route_minutes(episode.tables, current_route(episode))
    tally.route += 1
    tally.parts_due = parts_due(tally.parts, max(tally.routes - tally.route, 1))


@inner
def _run_buses(episode: Episode, route: np.ndarray) -> None:
    """Offer the route's rides and join its parts. The trips still need relaxing."""
    part = episode.part
    add_rides(episode.trips, route, episode.tables.minutes, episode.tally.transfer_minutes)
    for stop in route:
        joined, into = part[stop], part[route[0]]
        if joined != into:
            episode.tally.parts -= 1
            for other in range(len(part)):
                part[other] = into if part[other] == joined else part[other]


@inner_leaf
def _charge(episode: Episode, outcome: Any, done: bool, legal: bool) -> float:
    """Returns the fall in cost since the last charge."""
    tables, tally = episode.tables, episode.tally
    totals = total_up(tables, episode.network, episode.trips, terms_of(tally))
    cost = totals.cost if legal else cost_ceiling(tables, terms_of(tally))
    fall, tally.charged = tally.charged - cost, cost
    if done:
        outcome.cost, outcome.att, outcome.rtt = cost, totals.att, totals.rtt
        outcome.d0, outcome.d1, outcome.d2, outcome.dun = transfer_percentages(episode.trips, tables.demand)
        outcome.feasible, outcome.invalid_action = totals.feasible and legal, not legal
    return fall
