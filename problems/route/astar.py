"""Travel under changing speeds, and A* on it. With estimates of 0, A* is Dijkstra's algorithm."""

from typing import NamedTuple

import numpy as np

from ..kernels import inner_leaf, kernel, leaf
from .roads import Graph
from .tree import CLOSED, EXPANDED, OPEN, Tree, offer, plant, take

REOPENING = 2
"""Closed nodes reopen until a search has made this many expansions per node. It then ends within one more."""


class Speeds(NamedTuple):
    """A clock counts seconds from the start of the first row. The last row lasts for ever."""

    kmh: np.ndarray  # (slots, links) float32
    slot_seconds: float


@inner_leaf
def cross(graph: Graph, speeds: Speeds, link: int, clock: float) -> float:
    """When a car that enters at `clock` leaves. Its speed changes with each slot, so it overtakes nobody."""
    last, left = len(speeds.kmh) - 1, 3.6 * graph.metres[link]
    slot = last if clock >= last * speeds.slot_seconds else int(clock / speeds.slot_seconds)
    while True:
        kmh, end = speeds.kmh[np.uint64(slot), link], (slot + 1) * speeds.slot_seconds
        if slot == last or left <= kmh * (end - clock):
            return clock + left / kmh
        left, clock, slot = left - kmh * (end - clock), end, slot + 1


@leaf
def drive(graph: Graph, speeds: Speeds, links: np.ndarray, clock: float) -> float:
    """The seconds that these links take."""
    arrival = clock
    for link in links:
        arrival = cross(graph, speeds, link, arrival)
    return arrival - clock


@inner_leaf
def expand(graph: Graph, speeds: Speeds, estimates: np.ndarray, tree: Tree, place: int, target: int) -> int:
    """One step of the paper's Algorithm 1, on the open node at this place. Returns that node."""
    node = take(tree, place)
    tree.counts[EXPANDED] += 1
    if node == target:
        return node
    clock, reopens = tree.arrival[node], tree.counts[EXPANDED] < REOPENING * len(estimates)
    for link in range(graph.first[node], graph.first[node + 1]):
        head: int = graph.head[link]
        if clock < tree.arrival[head]:
            arrival = cross(graph, speeds, link, clock)
            if arrival < tree.arrival[head] and (reopens or tree.place[head] != CLOSED):
                offer(tree, head, link, arrival, arrival + estimates[head])
    return node


@kernel
def search(
    graph: Graph, speeds: Speeds, estimates: np.ndarray, tree: Tree, source: int, target: int, clock: float
) -> None:
    """Expand the lowest key until the target is expanded. A target of -1 settles every node."""
    plant(tree, source, clock, clock + estimates[source])
    _grow(graph, speeds, estimates, tree, target)


@inner_leaf
def _grow(graph: Graph, speeds: Speeds, estimates: np.ndarray, tree: Tree, target: int) -> None:
    while tree.counts[OPEN] and expand(graph, speeds, estimates, tree, 0, target) != target:
        pass


@leaf
def trace(graph: Graph, tree: Tree, node: int, links: np.ndarray) -> int:
    """Write the links from the source to this node at the end of `links`. Returns where they begin."""
    begin, link = len(links), tree.via[node] if tree.arrival[node] < np.inf else -1
    while link >= 0:
        begin -= 1
        links[begin], link = link, tree.via[graph.tail[link]]
    return begin
