"""The arrays of a batch of tours, and the kernels that start and advance them."""

from typing import NamedTuple

import numpy as np

from ...problems.kernels import inner_leaf, leaf
from ...problems.tour.features import FEATURES, Tables, describe
from ...problems.tour.metrics import f1, pairs_f1
from ...problems.tour.trajectories import Visits

PROGRESS_FEATURES, FORFEIT = 3, -1.0
START, END, LENGTH, TRUTH, TABLE, PLACED = range(6)  # A row of `query`: a scenario, and the stops so far.
F1, PAIRS_F1 = 0, 1


class State(NamedTuple):
    query: np.ndarray  # (rows, 6)
    tour: np.ndarray  # (rows, POIs + 1)
    scores: np.ndarray  # (rows, 2)
    pois: np.ndarray  # (rows, POIs, FEATURES)
    progress: np.ndarray  # (rows, PROGRESS_FEATURES)
    mask: np.ndarray  # (rows, POIs)
    reward: np.ndarray  # (rows,)
    done: np.ndarray  # (rows,)


def new_state(rows: int, pois: int) -> State:
    return State(
        np.zeros((rows, PLACED + 1), np.int64),
        np.zeros((rows, pois + 1), np.int64),
        np.zeros((rows, 2)),
        np.zeros((rows, pois, FEATURES), np.float32),
        np.zeros((rows, PROGRESS_FEATURES), np.float32),
        np.zeros((rows, pois), np.int8),
        np.zeros(rows),
        np.ones(rows, bool),
    )


@leaf
def start(tables: Tables, state: State, rows: np.ndarray, scenarios: np.ndarray) -> None:
    for index in range(len(rows)):
        row: int = rows[index]
        query, mask = state.query[row], state.mask[row]
        for field in range(PLACED):
            query[field] = scenarios[index * PLACED + field]
        for poi in range(len(mask)):
            mask[poi] = poi != query[END]
        query[PLACED], state.reward[row], state.done[row] = 0, 0.0, False
        state.scores[row, F1] = state.scores[row, PAIRS_F1] = 0.0 if query[TRUTH] >= 0 else np.nan
        _visit(tables, state, row, query[START])


@leaf
def step(
    tables: Tables, real: Visits, metric: int, state: State, actions: np.ndarray, first: int, last: int
) -> None:
    """The real trajectory is read only for the scores of a finished tour."""
    for row in range(first, last):
        state.reward[row], query = 0.0, state.query[row]
        if state.done[row]:
            continue
        if not state.mask[row, actions[row]]:
            state.reward[row], state.done[row] = FORFEIT, True
            continue
        _visit(tables, state, row, actions[row])
        if state.done[row] and query[TRUTH] >= 0:
            truth = real.poi[real.first[query[TRUTH]] : real.first[query[TRUTH] + 1]]
            tour = state.tour[row, : query[LENGTH]]
            state.scores[row, F1], state.scores[row, PAIRS_F1] = f1(truth, tour), pairs_f1(truth, tour)
            state.reward[row] = state.scores[row, metric]


@inner_leaf
def _visit(tables: Tables, state: State, row: int, poi: int) -> None:
    query, mask, progress = state.query[row], state.mask[row], state.progress[row]
    state.tour[row, query[PLACED]] = poi
    query[PLACED] += 1
    inner_left = query[LENGTH] - 1 - query[PLACED]
    progress[0], progress[1] = (
        query[PLACED] / query[LENGTH],
        1 / max(inner_left, 1) if inner_left > 0 else 0.0,
    )
    progress[2] = 2 / query[LENGTH]
    state.done[row] = inner_left < 0
    if inner_left > 0:
        mask[poi] = 0
    else:
        for other in range(len(mask)):
            mask[other] = other == query[END]
    if not state.done[row]:
        describe(tables, query[TABLE], query[START], poi, query[END], state.pois[row])
