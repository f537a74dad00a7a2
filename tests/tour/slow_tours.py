"""Slow, obvious versions of the tour rules."""

from dataclasses import replace
from itertools import combinations, pairwise, permutations

import numpy as np

POSTER_CITIES = {
    "Edin": "edinburgh",
    "Glas": "glasgow",
    "Melb": "melbourne",
    "Osak": "osaka",
    "Toro": "toronto",
}


def path_value(weights, inner):
    return sum(weights[step] for step in pairwise([0, *inner, len(weights) - 1]))


def every_path(nodes, length):
    return permutations(range(1, nodes - 1), length - 2)


def held_karp(weights, length):
    """The best path's value, from the best for every set of inner nodes and last one of them."""
    inner = len(weights) - 2
    sets, best = np.arange(2**inner), np.full((2**inner, inner), -np.inf)
    best[2 ** np.arange(inner), np.arange(inner)] = weights[0, 1:-1]
    for size in range(2, length - 1):
        layer = sets[np.bitwise_count(sets) == size]
        for last in range(inner):
            having = layer[layer >> last & 1 == 1]
            best[having, last] = (best[having - 2**last] + weights[1:-1, last + 1]).max(axis=1)
    return (best[np.bitwise_count(sets) == length - 2] + weights[1:-1, -1]).max()


def slow_pairs_f1(truth, tour):
    ours, theirs = [*combinations(tour, 2)], [*combinations(truth, 2)]
    return 2 * sum(pair in theirs for pair in ours) / (len(ours) + len(theirs))


def with_other_inner_pois(city, index):
    """The same data, but this trajectory passes other POIs between its ends."""
    poi, first, stops = city.visits.poi.copy(), city.visits.first[index], city[index]
    poi[first + 1 : first + len(stops) - 1] = np.setdiff1d(range(len(city.sights)), stops)[: len(stops) - 2]
    return replace(city, visits=city.visits._replace(poi=poi))
