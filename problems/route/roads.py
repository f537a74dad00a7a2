"""A directed road network."""

import zlib
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..errors import WaygymError

METRES_PER_DEGREE = 111_195.0
MOST_NODES, MOST_LINKS, MOST_METRES = 2_000_000, 5_000_000, 10_000_000


def check_size(nodes: int, links: int, source: object) -> None:
    if nodes > MOST_NODES or links > MOST_LINKS:
        limit = f"{MOST_NODES:,} nodes and {MOST_LINKS:,} links"
        raise WaygymError(
            f"{source}: {nodes:,} nodes and {links:,} links are past the limit of {limit}; cut out a part"
        )


class Graph(NamedTuple):
    """The roads as the kernels read them. Links are sorted by their tails."""

    first: np.ndarray  # (nodes + 1,) where each node's links begin
    tail: np.ndarray  # (links,)
    head: np.ndarray  # (links,)
    metres: np.ndarray  # (links,)
    xy: np.ndarray  # (2, nodes) metres east and north of the middle


class Roads:
    """Arrays count nodes by their position in `ids`, and links by theirs in `link_ids`.

    The constructor takes links in any order, between node positions, and sorts them by their sources.
    """

    def __init__(
        self,
        lat: Any,
        lon: Any,
        sources: Any,
        targets: Any,
        metres: Any,
        *,
        ids: Sequence[Hashable] | None = None,
        link_ids: Sequence[Hashable] | None = None,
        category: Any = "road",
        expected_kmh: Any = np.nan,
        name: str = "roads",
    ) -> None:
        check_size(len(lat), len(metres), name)
        lat, lon, metres = (np.asarray(values, float) for values in (lat, lon, metres))
        ends = np.array([sources, targets], np.int64)
        if not len(metres) or ends.min() < 0 or ends.max() >= len(lat):
            raise WaygymError(f"{name} needs at least one link, and each must join two of its nodes")
        if not ((np.abs(lat) <= 90).all() and (np.abs(lon) <= 180).all()):
            raise WaygymError(f"the positions of {name} must be latitudes and longitudes, in degrees")
        if not ((metres > 0) & (metres <= MOST_METRES)).all():
            raise WaygymError(f"each link of {name} needs a length above 0 and at most {MOST_METRES:,} m")
        order = np.argsort(ends[0], kind="stable")
        self.name, self.ids = name, list(range(len(lat)) if ids is None else ids)
        self.lat, self.lon = lat, lon
        self.link_ids = [link if link_ids is None else link_ids[link] for link in order.tolist()]
        self.category = np.broadcast_to(np.char.lower(np.asarray(category, str)), len(order))[order]
        self.expected_kmh = np.broadcast_to(np.asarray(expected_kmh, float), len(order))[order]
        """NaN where it is not known."""
        east = (lon - lon[0] + 180) % 360 * np.cos(np.radians(lat.mean()))
        xy = np.array([east - east.mean(), lat - lat.mean()]) * METRES_PER_DEGREE
        self.graph = _graph(ends[0, order], ends[1, order], metres[order], xy)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def links(self) -> int:
        return len(self.link_ids)

    def position(self, node: Hashable) -> int:
        if str(node) not in self._positions:
            raise WaygymError(f"{self.name} has no node {str(node)!r}; use an id of its nodes")
        return self._positions[str(node)]

    def named(self, source: int, links: np.ndarray) -> tuple[Any, ...]:
        """The ids of the nodes along these links."""
        ids = self.ids
        return (ids[source], *[ids[node] for node in self.graph.head[links].tolist()])

    def links_along(self, path: Sequence[Hashable]) -> np.ndarray:
        """Of several links between two nodes, it takes the shortest."""
        graph, nodes, links = self.graph, [self.position(node) for node in path], []
        for step in range(1, len(nodes)):
            leaving = np.arange(*graph.first[nodes[step - 1] :][:2])
            joining = leaving[graph.head[leaving] == nodes[step]]
            if not len(joining):
                raise WaygymError(f"{self.name} has no link from {path[step - 1]} to {path[step]}")
            links.append(joining[graph.metres[joining].argmin()])
        return np.array(links, np.int32)

    @cached_property
    def backward(self) -> tuple[Graph, np.ndarray]:
        """The graph with every link turned round, and which of ours each of its links is."""
        graph = self.graph
        order = np.argsort(graph.head, kind="stable")
        return _graph(graph.head[order], graph.tail[order], graph.metres[order], graph.xy), order

    @cached_property
    def turns(self) -> np.ndarray:
        """(2, turns): each link and a link that can follow it, U-turns aside."""
        graph = self.graph
        first = graph.first.astype(int)
        counts = np.diff(first)[graph.head]
        before = np.repeat(np.arange(self.links), counts)
        after = np.arange(len(before)) + np.repeat(first[graph.head] - counts.cumsum() + counts, counts)
        return np.array([before, after])[:, graph.tail[before] != graph.head[after]]

    @cached_property
    def straight_metres(self) -> np.ndarray:
        """Between each link's ends."""
        return np.hypot(*(self.graph.xy[:, self.graph.head] - self.graph.xy[:, self.graph.tail]))

    @cached_property
    def checksum(self) -> int:
        """Of which link joins which nodes."""
        return zlib.crc32(np.array([self.graph.tail, self.graph.head], "<u4").tobytes())

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {str(node): position for position, node in enumerate(self.ids)}


def _graph(tail: np.ndarray, head: np.ndarray, metres: np.ndarray, xy: np.ndarray) -> Graph:
    # Unsigned indices spare the kernels a test for negative ones.
    first = np.searchsorted(tail, np.arange(xy.shape[1] + 1))
    return Graph(first.astype(np.uint32), tail.astype(np.uint32), head.astype(np.uint32), metres, xy)
