"""The poster's PoiRank: how well each POI suits a query."""

import numpy as np

from ...problems.errors import WaygymError
from ...problems.kernels import kernel
from ...problems.tour import Request, Trajectories
from ...problems.tour.counts import counts_of
from ...problems.tour.trajectories import Visits
from .attributes import CLUSTERS, fixed_attributes, statistics
from .rank_svm import fit_ranker

MOST_ROWS = 300_000
"""Of queries times POIs. A larger city is fitted on a sample of its queries."""
RELATIVE = 6


class Ranker:
    def __init__(self, history: Trajectories, city: Trajectories) -> None:
        if not len(history.long):
            raise WaygymError(f"{history.name} has no other trajectory of three or more POIs to rank by")
        sights, cluster, values = history.sights, city.derived(fixed_attributes).cluster, statistics(history)
        logs = np.where(values >= 1, np.log10(np.maximum(values, 1)), -10)
        kinds = [np.eye(len(sights.categories))[sights.category], np.eye(CLUSTERS)[cluster]]
        self.own = np.hstack([2 * np.hstack(kinds) - 1, logs.T])
        self.about = (sights.category, cluster, sights.km, values)
        self.visited = counts_of(history).visits > 0

        pois = np.unique(history.visits.poi[np.repeat(history.lengths >= 3, history.lengths)])
        queries, labels = _labelled_queries(history, pois)
        features = _features(self.own, self.about, queries, pois)
        # The shift of the scaling to [-1, 1] cancels in each pair and in the softmax, as does the length.
        self.weights = _scale(features) * fit_ranker(features, labels)

    def log_chances(self, request: Request) -> np.ndarray:
        """To base 10, from a softmax of the scores."""
        query, pois = np.array([[request.start, request.end]]), np.arange(len(self.own))
        scores = _features(self.own, self.about, query, pois)[0] @ self.weights
        return (scores - np.logaddexp.reduce(scores[self.visited])) / np.log(10)


def _labelled_queries(history: Trajectories, pois: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ends of each distinct query, and how many of its trajectories pass each of these POIs."""
    visits, long, size = history.visits, history.long, len(history.sights) + 1
    starts, ends = visits.poi[visits.first[long]], visits.poi[visits.first[long + 1] - 1]
    _, example, query = np.unique(
        (starts * size + ends) * size + history.lengths[long], return_index=True, return_inverse=True
    )
    kept = np.random.default_rng(0).permutation(len(example))[: MOST_ROWS // len(pois)]
    row = np.full(len(example), -1)
    row[kept] = np.arange(len(kept))
    labels = _count_inner(visits, long, row[query], np.zeros((len(kept), size), np.int64))
    return np.column_stack([starts, ends])[example[kept]], np.ascontiguousarray(labels[:, pois])


@kernel
def _count_inner(
    visits: Visits, trajectories: np.ndarray, rows: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    for index in np.flatnonzero(rows >= 0):
        for visit in range(visits.first[trajectories[index]] + 1, visits.first[trajectories[index] + 1] - 1):
            labels[rows[index], visits.poi[visit]] += 1
    return labels


@kernel
def _features(own: np.ndarray, about: tuple, queries: np.ndarray, pois: np.ndarray) -> np.ndarray:
    category, cluster, km, values = about
    features = np.empty((len(queries), len(pois), own.shape[1] + 2 * RELATIVE))
    for query in range(len(queries)):
        for item, poi in enumerate(pois):
            for feature in range(own.shape[1]):
                features[query, item, feature] = own[poi, feature]
            for side in range(2):
                end, at = queries[query, side], own.shape[1] + side * RELATIVE
                features[query, item, at] = 2 * (category[poi] == category[end]) - 1
                features[query, item, at + 1] = 2 * (cluster[poi] == cluster[end]) - 1
                features[query, item, at + 2] = km[end, poi]
                for statistic in range(3):
                    features[query, item, at + 3 + statistic] = (
                        values[statistic, poi] - values[statistic, end]
                    )
    return features


@kernel
def _scale(features: np.ndarray) -> np.ndarray:
    """Stretch each feature in place to a range of 2, and return the factors."""
    rows = features.reshape(-1, features.shape[2])
    low, high = rows[0].copy(), rows[0].copy()
    for row in range(len(rows)):
        for feature in range(len(low)):
            low[feature], high[feature] = (
                min(low[feature], rows[row, feature]),
                max(high[feature], rows[row, feature]),
            )
    factors = np.where(high > low, 2 / (high - low), 0.0)
    for row in range(len(rows)):
        for feature in range(len(low)):
            rows[row, feature] *= factors[feature]
    return factors
