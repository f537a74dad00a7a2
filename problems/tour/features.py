"""How each POI looks as the next stop of a tour. The environment, `bayes` and `agent` read this."""

from typing import NamedTuple

import numpy as np

from ..kernels import leaf
from .counts import counts_of
from .trajectories import Trajectories

OWN, PAIR = 4, 6
FROM_HERE, TO_END, FROM_START, DIRECTNESS = OWN, OWN + PAIR, OWN + 2 * PAIR, OWN + 2 * PAIR + 2
FEATURES = DIRECTNESS + 1
NEAR_KM = 0.05
TOGETHER, DISTANCE, ALIKE = 0, 1, 5  # In a pair's features.
WHOLE = 0


class Tables(NamedTuple):
    """Table `WHOLE` counts every trajectory. Each later one leaves out a fold.

    Leaving out a single trajectory would give it away: its POIs are those whose counts fall.
    """

    own: np.ndarray  # (tables, POIs, OWN)
    pair: np.ndarray  # (tables, POIs, POIs, PAIR)
    km: np.ndarray  # (POIs, POIs)


def tables_of(trajectories: Trajectories, folds: int = 0) -> Tables:
    return trajectories.derived(_tables, folds)


def table_without(trajectories: Trajectories, folds: int) -> np.ndarray:
    """For each trajectory, the table that does not count it."""
    return 1 + trajectories.lots // 10 % folds


@leaf
def describe(tables: Tables, table: int, start: int, here: int, end: int, out: np.ndarray) -> None:
    """Write (POIs, FEATURES)."""
    own, pairs = tables.own[table], tables.pair[table]
    near, last, first = pairs[here], pairs[end], pairs[start]
    direct, from_here, to_end = tables.km[here, end] + np.float32(NEAR_KM), tables.km[here], tables.km[end]
    for poi in range(len(out)):
        for feature in range(OWN):
            out[poi, feature] = own[poi, feature]
        for feature in range(PAIR):
            out[poi, FROM_HERE + feature] = near[poi, feature]
        for feature in range(PAIR):
            out[poi, TO_END + feature] = last[poi, feature]
        out[poi, FROM_START], out[poi, FROM_START + 1] = first[poi, TOGETHER], first[poi, DISTANCE]
        out[poi, DIRECTNESS] = direct / (from_here[poi] + to_end[poi] + np.float32(NEAR_KM))


def _tables(trajectories: Trajectories, folds: int) -> Tables:
    sights, pois = trajectories.sights, len(trajectories.sights)
    own, pair = (
        np.empty((1 + folds, pois, OWN), np.float32),
        np.empty((1 + folds, pois, pois, PAIR), np.float32),
    )
    pair[..., DISTANCE], pair[..., ALIKE] = (
        np.log(sights.km + NEAR_KM) / 2,
        sights.category == sights.category[:, None],
    )
    for table in range(1 + folds):
        counts = counts_of(
            trajectories.only(table_without(trajectories, folds) != table) if table else trajectories
        )
        minutes = counts.seconds // (60 * np.maximum(counts.visits, 1))
        own[table] = _scaled(np.column_stack([counts.users, counts.passing, counts.inner, minutes]))
        before, moves = _scaled(counts.before), _scaled(counts.moves)
        pair[table, ..., TOGETHER] = _scaled(counts.before + counts.before.T)
        pair[table, ..., 2], pair[table, ..., 3], pair[table, ..., 4] = before - before.T, moves, moves.T
    return Tables(own, pair, sights.km.astype(np.float32))


def _scaled(counts: np.ndarray) -> np.ndarray:
    return np.log1p(counts.astype(np.float32)) / 3
