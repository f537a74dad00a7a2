"""How each POI looks as the next stop of a tour. The environment, `bayes` and `agent` read this."""

from typing import NamedTuple

import numpy as np

from ..kernels import kernel, leaf
from .counts import Counts, counts_of
from .trajectories import Trajectories, Visits

OWN, PAIR = 4, 6
FROM_HERE, TO_END, FROM_START, DIRECTNESS = OWN, OWN + PAIR, OWN + 2 * PAIR, OWN + 2 * PAIR + 2
FEATURES = DIRECTNESS + 1
NEAR_KM = 0.05
TOGETHER, DISTANCE, ALIKE = 0, 1, 5  # In a pair's features.


class Tables(NamedTuple):
    own: np.ndarray  # (POIs, OWN)
    pair: np.ndarray  # (POIs, POIs, PAIR)
    km: np.ndarray  # (POIs, POIs)
    counts: Counts
    visits: Visits  # those that were counted


def tables_of(trajectories: Trajectories) -> Tables:
    return trajectories.derived(_tables)


@leaf
def describe(tables: Tables, start: int, here: int, end: int, left_out: int, out: np.ndarray) -> None:
    """Write (POIs, FEATURES), as if the trajectory `left_out` had never been made. -1 leaves none out."""
    own, near, last, first = tables.own, tables.pair[here], tables.pair[end], tables.pair[start]
    direct, from_here, to_end = tables.km[here, end] + np.float32(NEAR_KM), tables.km[here], tables.km[end]
    for poi in range(len(out)):
        for feature in range(OWN):
            out[poi, feature] = own[poi, feature]
        for feature in range(PAIR):
            out[poi, FROM_HERE + feature], out[poi, TO_END + feature] = near[poi, feature], last[poi, feature]
        out[poi, FROM_START], out[poi, FROM_START + 1] = first[poi, TOGETHER], first[poi, DISTANCE]
        out[poi, DIRECTNESS] = direct / (from_here[poi] + to_end[poi] + np.float32(NEAR_KM))
    if left_out >= 0:
        _take_out(tables, start, here, end, left_out, out)


@leaf
def _take_out(tables: Tables, start: int, here: int, end: int, trajectory: int, out: np.ndarray) -> None:
    """It counts only toward its own POIs and their pairs."""
    counts, visits = tables.counts, tables.visits
    first, stop = visits.first[trajectory], visits.first[trajectory + 1]
    at_start = at_here = at_end = -1
    for visit in range(first, stop):
        at_start = visit if visits.poi[visit] == start else at_start
        at_here = visit if visits.poi[visit] == here else at_here
        at_end = visit if visits.poi[visit] == end else at_end
    for visit in range(first, stop):
        poi, inner = visits.poi[visit], first < visit < stop - 1
        row = out[poi]
        _write_own(counts, poi, counts.sole[visit], 1, stop - first > 1, inner, visits.seconds[visit], row)
        _write_pair(counts, here, poi, visit - at_here if at_here >= 0 else 0, row[FROM_HERE:])
        _write_pair(counts, end, poi, visit - at_end if at_end >= 0 else 0, row[TO_END:])
        together = counts.before[start, poi] + counts.before[poi, start]
        row[FROM_START] = _scaled(together - (at_start >= 0 and at_start != visit))


@leaf
def _write_own(
    counts: Counts, poi: int, users: int, visits: int, passing: int, inner: int, seconds: int, out: np.ndarray
) -> None:
    """The POI's counts, less these."""
    out[0], out[1] = _scaled(counts.users[poi] - users), _scaled(counts.passing[poi] - passing)
    out[2] = _scaled(counts.inner[poi] - inner)
    out[3] = _scaled((counts.seconds[poi] - seconds) // (60 * max(counts.visits[poi] - visits, 1)))


@leaf
def _write_pair(counts: Counts, a: int, b: int, ahead: int, out: np.ndarray) -> None:
    """The pair's counts, less one trajectory on which b lies so many places ahead of a, if not 0."""
    after, earlier = counts.before[a, b] - (ahead > 0), counts.before[b, a] - (ahead < 0)
    out[TOGETHER], out[2] = _scaled(after + earlier), _scaled(after) - _scaled(earlier)
    out[3], out[4] = _scaled(counts.moves[a, b] - (ahead == 1)), _scaled(counts.moves[b, a] - (ahead == -1))


_SMALL_COUNTS = (np.log1p(np.arange(1024)) / 3).astype(np.float32)


@leaf
def _scaled(count: int) -> np.float32:
    return _SMALL_COUNTS[np.uint64(count)] if count < len(_SMALL_COUNTS) else np.float32(np.log1p(count) / 3)


def _tables(trajectories: Trajectories) -> Tables:
    sights = trajectories.sights
    pair = np.empty((len(sights), len(sights), PAIR), np.float32)
    pair[..., DISTANCE], pair[..., ALIKE] = (
        np.log(sights.km + NEAR_KM) / 2,
        sights.category == sights.category[:, None],
    )
    own, km = np.empty((len(sights), OWN), np.float32), sights.km.astype(np.float32)
    _fill(tables := Tables(own, pair, km, counts_of(trajectories), trajectories.visits))
    return tables


@kernel
def _fill(tables: Tables) -> None:
    for a in range(len(tables.own)):
        _write_own(tables.counts, a, 0, 0, 0, 0, 0, tables.own[a])
        for b in range(len(tables.own)):
            _write_pair(tables.counts, a, b, 0, tables.pair[a, b])
