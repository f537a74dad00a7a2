"""F1 and pairs-F1, as Chen et al. define them. The truth has no repeats, and the ends count."""

import numpy as np

from ..kernels import inner_leaf, leaf


@leaf
def f1(truth: np.ndarray, tour: np.ndarray) -> float:
    """A repeated POI matches once."""
    shared = 0
    for poi in truth:
        shared += _place(tour, poi) >= 0
    return 2 * shared / (len(truth) + len(tour))


@leaf
def pairs_f1(truth: np.ndarray, tour: np.ndarray) -> float:
    """Over ordered pairs. A repeated POI earns credit each time, so repeats can game it."""
    agreed = 0
    for first in range(len(tour)):
        place = _place(truth, tour[first])
        for second in range(first + 1, len(tour) if place >= 0 else 0):
            agreed += _place(truth, tour[second]) > place
    return 4 * agreed / (len(truth) * (len(truth) - 1) + len(tour) * (len(tour) - 1))


@inner_leaf
def _place(stops: np.ndarray, poi: int) -> int:
    for place in range(len(stops)):
        if stops[place] == poi:
            return place
    return -1
