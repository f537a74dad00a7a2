"""The POI statistics that the poster's methods share."""

from typing import NamedTuple

import numpy as np

from ...problems.tour import Request, Trajectories
from ...problems.tour.counts import counts_of

CLUSTERS, BINS = 5, 5


def statistics(history: Trajectories) -> np.ndarray:
    """(3, POIs): distinct users, visits, and the mean stay in seconds."""
    counts = counts_of(history)
    return np.array([counts.users, counts.visits, counts.seconds / np.maximum(counts.visits, 1)])


def candidates(request: Request, known: np.ndarray | None = None) -> np.ndarray:
    """The inner POIs to choose from: the `known` or else the visited ones, or all if those are too few."""
    pois = request.open_pois()
    usual = pois[(counts_of(request.history).visits > 0 if known is None else known)[pois]]
    return usual if len(usual) >= request.length - 2 else pois


class Fixed(NamedTuple):
    """What the authors work out once from all of a city's data, the held-out trajectory included."""

    cluster: np.ndarray  # (POIs,)
    edges: np.ndarray  # (3, BINS - 1) between the bins of each statistic


def fixed_attributes(city: Trajectories) -> Fixed:
    from sklearn.cluster import KMeans

    places, visited = np.column_stack([city.sights.lon, city.sights.lat]), counts_of(city).visits > 0
    clusters = min(CLUSTERS, len(np.unique(places[visited], axis=0)))
    means = KMeans(clusters, n_init=10, random_state=987654321)  # pyright: ignore[reportArgumentType]
    cluster = np.asarray(means.fit(places[visited]).predict(places), np.int64)
    logs = np.log10(np.maximum(statistics(city)[:, visited], 1))
    edges = np.logspace(np.floor(logs.min(axis=1)), np.ceil(logs.max(axis=1)), BINS + 1, axis=1)
    return Fixed(cluster, edges[:, 1:-1])
