"""Least times at fixed link times, to or from whole networks."""

import numpy as np

from ..kernels import inner_leaf, kernel
from .roads import Graph, Roads

BAND_LINKS = 4.0


def sweep(roads: Roads, link_seconds: np.ndarray, nodes: np.ndarray, backward: bool = False) -> np.ndarray:
    """(given nodes, all nodes): the least time from each given node, or to it."""
    graph, order = roads.backward if backward else (roads.graph, slice(None))
    lengths = np.array(link_seconds[order], float)
    typical = float(np.median(lengths[:: len(lengths) // 100 + 1]))
    return _sweep(graph._replace(metres=lengths), np.asarray(nodes, np.int64), BAND_LINKS * typical)


@kernel
def _sweep(graph: Graph, sources: np.ndarray, band: float) -> np.ndarray:
    nodes = len(graph.first) - 1
    seconds, waiting = np.full((len(sources), nodes), np.inf), np.zeros(nodes, np.bool_)
    now, later = np.empty(nodes + 1, np.uint32), np.empty(nodes + 1, np.uint32)
    for row in range(len(sources)):
        _settle(graph, seconds[row], sources[row], band, waiting, now, later)
    return seconds


@inner_leaf
def _settle(
    graph: Graph,
    seconds: np.ndarray,
    source: int,
    band: float,
    waiting: np.ndarray,
    now: np.ndarray,
    later: np.ndarray,
) -> None:
    """Rounds of Bellman-Ford over the waiting nodes within a band of the earliest. It needs no heap.

    A node waits, once, for as long as its links have not been relaxed since its time last fell.
    """
    seconds[source], later[0], count, earliest, width = 0.0, source, 1, 0.0, band
    while count:
        due = kept = 0
        limit, earliest = earliest + width, np.inf
        for index in range(count):
            node: int = later[index]
            near = seconds[node] <= limit
            now[due], later[kept] = node, node
            due, kept = due + near, kept + (not near)
            earliest = min(earliest, np.inf if near else seconds[node])
        # Links of very uneven lengths would otherwise make each round sift many nodes for a few.
        width, count = 2 * width if 16 * due < count else band, kept
        for index in range(due):
            node = now[index]
            waiting[node], clock = False, seconds[node]
            for link in range(graph.first[node], graph.first[node + 1]):
                head: int = graph.head[link]
                arrival = clock + graph.metres[link]
                sooner = arrival < seconds[head]
                seconds[head], later[count] = min(seconds[head], arrival), head
                count += sooner & (not waiting[head])
                waiting[head] |= sooner
                earliest = min(earliest, arrival if sooner else np.inf)
