"""Minimum-Bayes-risk decoding: the tours of highest expected pairs-F1 against a sample."""

import numpy as np

from ...problems.kernels import kernel
from ...problems.tour import pairs_f1


@kernel
def pair_chances(tours: np.ndarray, draws: np.ndarray, pois: int) -> np.ndarray:
    """[a, b]: the chance that a comes before b between the ends; on the diagonal, twice that a comes at all.

    At a fixed length, the expected pairs-F1 of a tour rises with the sum of these over its inner pairs, since
    each inner POI also pairs with both ends.
    """
    chances, total = np.zeros((pois, pois)), draws.sum()
    for row in range(len(tours)):
        for first in range(1, tours.shape[1] - 1):
            for second in range(first, tours.shape[1] - 1):
                chances[tours[row, first], tours[row, second]] += (1 + (first == second)) * draws[row] / total
    return chances


@kernel
def worth(chances: np.ndarray, tours: np.ndarray) -> np.ndarray:
    sums = np.zeros(len(tours))
    for row in range(len(tours)):
        for first in range(1, tours.shape[1] - 1):
            for second in range(first, tours.shape[1] - 1):
                sums[row] += chances[tours[row, first], tours[row, second]]
    return sums


@kernel
def improved(chances: np.ndarray, tour: np.ndarray) -> np.ndarray:
    """Take out one inner POI and put in the best at the best place, until that gains nothing."""
    tour, last, stale, place = tour.copy(), len(tour) - 2, 0, 0
    while stale < last:
        place = place % last + 1
        best, best_poi, best_at = -np.inf, 0, 0
        rest = np.concatenate((tour[1:place], tour[place + 1 : -1]))
        taken = np.zeros(len(chances), np.bool_)
        taken[tour], taken[tour[place]], held = True, False, 0.0
        for poi in np.flatnonzero(~taken):
            gain = chances[poi, poi]
            for other in rest:
                gain += chances[poi, other]
            for at in range(last):
                if at:
                    gain += chances[rest[at - 1], poi] - chances[poi, rest[at - 1]]
                held = gain if poi == tour[place] and at == place - 1 else held
                if gain > best:
                    best, best_poi, best_at = gain, poi, at
        stale += 1
        if best > held + 1e-12:
            tour[1 : best_at + 1], tour[best_at + 1], tour[best_at + 2 : -1] = (
                rest[:best_at],
                best_poi,
                rest[best_at:],
            )
            stale = 0
    return tour


@kernel
def mean_pairs_f1(tours: np.ndarray, draws: np.ndarray, tour: np.ndarray) -> float:
    """A round trip's last stop is made a POI of its own, since the metric needs a truth with no repeats."""
    total, truth, tour = 0.0, np.empty_like(tour), tour.copy()
    for row in range(len(tours)):
        truth[:] = tours[row]
        truth[-1] = tour[-1] = -1
        total += draws[row] * pairs_f1(truth, tour)
    return total / draws.sum()
