"""The poster's factorised transition model."""

import numpy as np

from ...problems.tour import Trajectories
from ...problems.tour.counts import counts_of
from .attributes import BINS, CLUSTERS, Fixed, fixed_attributes, statistics

NO_MOVE = -1000.0


def attribute_transitions(history: Trajectories, fixed: Fixed) -> tuple[np.ndarray, list[np.ndarray]]:
    """For category, users, visits, stay and neighbourhood: each POI's value, and the moves between values."""
    bins = (statistics(history)[:, None] >= fixed.edges[..., None]).sum(axis=1)
    values, moves = np.array([history.sights.category, *bins, fixed.cluster]), counts_of(history).moves
    sizes, matrices = (len(history.sights.categories), BINS, BINS, BINS, CLUSTERS), []
    for value, size in zip(values, sizes, strict=True):
        has = np.eye(size)[value]
        counts = 1 + has.T @ moves @ has
        matrices.append(counts / counts.sum(axis=1, keepdims=True))
    return values, matrices


def log_transitions(history: Trajectories, city: Trajectories) -> np.ndarray:
    """(POIs, POIs), to base 10. POIs that are alike in all five attributes share their chance."""
    values, matrices = attribute_transitions(history, city.derived(fixed_attributes))
    raw = np.prod([matrix[value][:, value] for value, matrix in zip(values, matrices, strict=True)], axis=0)
    alike, visited = (values[:, None] == values[..., None]).all(axis=0), counts_of(history).visits > 0
    raw /= np.maximum(alike[visited].sum(axis=0) - alike, 1)
    np.fill_diagonal(raw, 0)
    logs = np.log10(np.maximum(raw, 1e-300)) - np.log10(np.maximum(raw @ visited, 1e-300))[:, None]
    np.fill_diagonal(logs, NO_MOVE)
    return logs
