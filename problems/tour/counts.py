"""What the trajectories say of each POI and each pair."""

from typing import NamedTuple

import numpy as np

from ..kernels import kernel
from .trajectories import Trajectories, Visits


class Counts(NamedTuple):
    users: np.ndarray  # (POIs,) distinct ones
    visits: np.ndarray  # (POIs,)
    passing: np.ndarray  # (POIs,) visits on trajectories of two or more POIs
    inner: np.ndarray  # (POIs,) visits between a trajectory's ends
    seconds: np.ndarray  # (POIs,) in all
    moves: np.ndarray  # (POIs, POIs) from one straight to the other
    before: np.ndarray  # (POIs, POIs) trajectories that have one before the other


def counts_of(trajectories: Trajectories) -> Counts:
    return trajectories.derived(_counts)


def _counts(trajectories: Trajectories) -> Counts:
    by_user = np.argsort(trajectories.visits.user, kind="stable")
    return _count(trajectories.visits, by_user, len(trajectories.sights))


@kernel
def _count(visits: Visits, by_user: np.ndarray, pois: int) -> Counts:
    singles, pairs = np.zeros((5, pois), np.int64), np.zeros((2, pois, pois), np.int32)
    counts = Counts(singles[0], singles[1], singles[2], singles[3], singles[4], pairs[0], pairs[1])
    last_user = np.full(pois, -1)
    for trajectory in by_user:
        first, end, user = visits.first[trajectory], visits.first[trajectory + 1], visits.user[trajectory]
        for visit in range(first, end):
            poi = visits.poi[visit]
            counts.users[poi] += last_user[poi] != user
            last_user[poi] = user
            counts.visits[poi] += 1
            counts.passing[poi] += end - first > 1
            counts.inner[poi] += first < visit < end - 1
            counts.seconds[poi] += visits.seconds[visit]
            for later in range(visit + 1, end):
                counts.moves[poi, visits.poi[later]] += later == visit + 1
                counts.before[poi, visits.poi[later]] += 1
    return counts
