"""Which stops a network connects, by union-find."""

import numpy as np

from ...problems.kernels import inner_leaf, leaf
from ...problems.transit import City, Network
from ...problems.transit.cost import Routes
from ...problems.transit.scoring import pack


def count_parts(city: City, network: Network) -> int:
    return label_parts(np.empty(len(city), np.int64), pack(city, network), -1, -1)


@leaf
def label_parts(part: np.ndarray, network: Routes, first: int, second: int) -> int:
    """Label the parts of the network without the two routes of these indices, and count them."""
    for stop in range(len(part)):
        part[stop] = stop
    parts = len(part)
    for index in range(len(network.lengths)):
        if index in (first, second) or parts == 1:
            continue
        root = _root(part, network.stops[index, 0])
        for stop in network.stops[index, 1 : network.lengths[index]]:
            other = _root(part, stop)
            parts -= other != root
            part[max(root, other)] = root = min(root, other)
    for stop in range(len(part)):  # A parent always comes before its child.
        part[stop] = part[part[stop]]
    return parts


@leaf
def count_joins(part: np.ndarray, focus: Routes, met_by: np.ndarray) -> int:
    """By how much one or two more routes cut the count of parts. `met_by` is all 0 between calls."""
    met, overlap = 0, False
    for index in range(len(focus.lengths)):
        for stop in focus.stops[index, : focus.lengths[index]]:
            label = np.uint32(part[np.uint32(stop)])
            met += met_by[label] == 0
            overlap |= 0 < met_by[label] <= index
            met_by[label] = index + 1
    for index in range(len(focus.lengths)):
        for stop in focus.stops[index, : focus.lengths[index]]:
            met_by[np.uint32(part[np.uint32(stop)])] = 0
    return met - len(focus.lengths) + overlap


@inner_leaf
def _root(part: np.ndarray, stop: int) -> int:
    at = np.uint32(stop)
    while part[at] != at:
        part[at] = part[np.uint32(part[at])]
        at = np.uint32(part[at])
    return int(at)
