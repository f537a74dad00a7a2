"""The state of a batch of transit episodes."""

from typing import Any, NamedTuple

import numpy as np

from ...problems.kernels import inner, inner_leaf, pasted
from ...problems.transit.cost import Routes, Terms
from ...problems.transit.tables import Tables

HALT = 0
BACK, FRONT = 0, 1

MOVE = np.dtype([("end", np.int16), ("near", np.int16), ("far", np.int16), ("length", np.int16)])
"""Add the stored path from `near` to `far`, which has `length` stops, at one end of the route."""

TALLY = np.dtype(
    [
        *Terms.__annotations__.items(),
        ("step_rewards", bool),
        ("route", int),  # the index of the route in progress
        ("rtt", float),
        ("parts", int),  # connected parts of the network; a stop on no route is a part of its own
        ("parts_due", int),  # how many the route in progress may leave, to keep pace
        ("moves", int),
        ("openings", int),
        ("can_halt", bool),
        ("charged", float),  # the cost that the rewards so far add up to
    ],
    align=True,
)

OUTCOME = np.dtype(
    [(name, float) for name in ("cost", "att", "rtt", "d0", "d1", "d2", "dun")]
    + [("feasible", bool), ("invalid_action", bool)],
    align=True,
)


class Episode(NamedTuple):
    """One episode. In a `State`, each array has one more axis in front."""

    tables: Tables
    network: Routes
    trips: np.ndarray  # (n, n) includes the route in progress
    part: np.ndarray  # (n,) equal for stops that the network connects
    moves: np.ndarray  # MOVE: the first `tally.moves` are legal, each right after the move that is its stem
    openings: np.ndarray  # MOVE: the first `tally.openings` can begin a route
    tally: Any  # TALLY


class View(NamedTuple):
    """The observation. `TransitDesignEnv` describes each field."""

    xy: np.ndarray
    terminal: np.ndarray
    street_time: np.ndarray
    drive_time: np.ndarray
    demand: np.ndarray
    trip_time: np.ndarray
    route: np.ndarray
    progress: np.ndarray
    action_mask: np.ndarray


class State(NamedTuple):
    episodes: Episode
    seen: View
    reward: np.ndarray
    done: np.ndarray
    outcome: np.ndarray  # OUTCOME, once done


@pasted  # numba cannot return a tuple that holds a record.
def episode_at(episodes: Episode, row: int) -> Episode:
    tables, network = episodes.tables, episodes.network
    return Episode(
        Tables(
            tables.minutes[row],
            tables.drive[row],
            tables.demand[row],
            tables.terminal[row],
            tables.degree[row],
            tables.neighbours[row],
            tables.previous[row],
            tables.tree_stops[row],
            tables.tree_lengths[row],
        ),
        Routes(network.stops[row], network.lengths[row]),
        episodes.trips[row],
        episodes.part[row],
        episodes.moves[row],
        episodes.openings[row],
        episodes.tally[row],
    )


@inner_leaf
def terms_of(tally: Any) -> Terms:
    return Terms(
        tally.alpha,
        tally.transfer_minutes,
        tally.longest_drive,
        tally.routes,
        tally.min_stops,
        tally.max_stops,
    )


@inner
def current_route(episode: Episode) -> np.ndarray:
    """The route in progress; once all are finished, the last."""
    index = min(episode.tally.route, episode.tally.routes - 1)
    return episode.network.stops[index, : episode.network.lengths[index]]


@inner_leaf
def action_of(end: int, near: int, far: int, stops: int) -> int:
    return 1 + (end * stops + near) * stops + far
