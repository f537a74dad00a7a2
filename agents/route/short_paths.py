"""Several short paths from every node to one target, from a single backward search."""

import heapq
from typing import Any, NamedTuple

import numpy as np

from ...problems.kernels import inner, kernel
from ...problems.route import Roads
from ...problems.route.roads import Graph


class Paths(NamedTuple):
    """Path `node * K + k` is that node's k-th shortest. Each goes on as a path of the next node."""

    link: np.ndarray  # its first
    rest: np.ndarray  # the path that follows that link
    length: np.ndarray  # in links; 0 at the target, and where the node has fewer paths


def short_paths(roads: Roads, target: int, count: int) -> Paths:
    """They have no loops, and each node's first is its shortest.

    A later one is missed only if it goes on as a path that is not among the next node's `count` shortest.
    Yen's exact algorithm would need hundreds of searches for each node.
    """
    return _settle(*roads.backward, target, count)


@kernel
def spell_out(paths: Paths, chosen: np.ndarray) -> np.ndarray:
    """(chosen, the longest) links, padded with link 0."""
    links = np.zeros((len(chosen), paths.length[chosen].max()), np.int64)
    for row in range(len(chosen)):
        path = chosen[row]
        for place in range(paths.length[path]):
            links[row, place], path = paths.link[path], paths.rest[path]
    return links


@kernel
def _settle(backward: Graph, order: np.ndarray, target: int, count: int) -> Paths:
    found = np.zeros(len(backward.first) - 1, np.int64)
    size = len(found) * count
    paths = Paths(np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros(size, np.int64))
    queue: list[Any] = [(0.0, target, -1, -1)]
    while queue:
        metres, node, link, rest = heapq.heappop(queue)
        if found[node] == count or _passes(paths, rest, node, count):
            continue
        path = node * count + found[node]
        found[node] += 1
        paths.link[path], paths.rest[path] = link, rest
        paths.length[path] = paths.length[rest] + 1 if rest >= 0 else 0
        for turned in range(backward.first[node], backward.first[node + 1]):
            before = np.int64(backward.head[turned])
            if found[before] < count:
                heapq.heappush(queue, (metres + backward.metres[turned], before, order[turned], path))
    return paths


@inner
def _passes(paths: Paths, path: int, node: int, count: int) -> bool:
    while path >= 0 and path // count != node:
        path = paths.rest[path]
    return path >= 0
