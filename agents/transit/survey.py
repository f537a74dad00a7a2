"""What the policy works out once per city. Times are in mean streets, so that no input has a unit."""

from typing import NamedTuple

import numpy as np

from ...problems.kernels import inner, kernel
from ...problems.transit.tables import Tables
from ..policy import Graph

STOP_FEATURES, STREET_FEATURES = 7, 4


class Survey(NamedTuple):
    """Each is (n, n) float32, and has one more axis in front in a batch."""

    street: np.ndarray  # inf where there is none
    drive: np.ndarray
    demand: np.ndarray  # both ways, with a mean of 1
    # The least possible longest street on a way from i to j. Joining i and j takes a street of
    # this length off the minimum spanning tree of what is left to connect.
    bottleneck: np.ndarray


def survey_city(tables: Tables) -> tuple[float, Survey, Graph]:
    """The minutes of a mean street, the survey, and the street graph that the GNN reads."""
    starts, ends = links = np.array(np.nonzero(np.isfinite(tables.minutes)), np.int32)
    unit = float(tables.minutes[starts, ends].mean())
    street = ((tables.minutes + tables.minutes.T) / (2 * unit)).astype(np.float32)
    demand = ((tables.demand + tables.demand.T) * (street.size / 2)).astype(np.float32)
    survey = Survey(street, (tables.drive / unit).astype(np.float32), demand, _bottlenecks(street))

    times, n = street[starts, ends], len(street)
    flow = _street_flows(tables, demand)[starts, ends]
    flow /= flow.mean()
    remoteness = survey.drive.mean(axis=1)
    stops = [
        np.log(tables.degree) - 1.5,
        np.sqrt(demand.mean(axis=1)) - 1,
        3 * (remoteness / remoteness.mean() - 1),
        np.sqrt(street.min(axis=1)) - 0.7,
        np.sqrt(np.bincount(starts, times) / tables.degree) - 1,
        np.sqrt(np.bincount(starts, flow) * n / len(flow)) - 1,
        tables.terminal - 1.0,
    ]
    streets = [
        np.sqrt(times) - 1,
        np.sqrt(flow) - 1,
        np.minimum(times - survey.bottleneck[starts, ends], 3),
        np.minimum(times - survey.drive[starts, ends], 3),
    ]
    graph = Graph(np.stack(stops, 1, dtype=np.float32), links, np.stack(streets, 1, dtype=np.float32))
    return unit, survey, graph


@inner
def survey_at(surveys: Survey, row: int) -> Survey:
    return Survey(surveys.street[row], surveys.drive[row], surveys.demand[row], surveys.bottleneck[row])


@kernel
def _bottlenecks(street: np.ndarray) -> np.ndarray:
    bottleneck = street.copy()
    for via in range(len(street)):
        onward = bottleneck[via].copy()
        for i in range(len(street)):
            row, to_via = bottleneck[i], bottleneck[i, via]
            for j in range(len(street)):
                row[j] = min(row[j], max(to_via, onward[j]))
    return bottleneck


@kernel
def _street_flows(tables: Tables, demand: np.ndarray) -> np.ndarray:
    """The demand on each street if everybody drove by the stored paths."""
    n = len(demand)
    flow, beyond = np.zeros((n, n)), np.empty(n)
    for root in range(n):
        for stop in range(n):
            beyond[stop] = demand[root, stop]
        for index in range(n - 1, 0, -1):
            stop = tables.tree_stops[root, index]
            before = tables.previous[root, stop]
            flow[before, stop] += beyond[stop]
            beyond[before] += beyond[stop]
    return flow
