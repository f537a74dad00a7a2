"""The state of one search: its labels, and a binary heap of the open nodes from which any can be taken."""

from typing import NamedTuple

import numpy as np

from ..kernels import inner_leaf, kernel, leaf

UNSEEN, CLOSED = -1, -2
OPEN, EXPANDED = 0, 1


class Tree(NamedTuple):
    arrival: np.ndarray  # (nodes,) the earliest found, in seconds
    via: np.ndarray  # (nodes,) the link by which that arrives; -1 at the source
    place: np.ndarray  # (nodes,) in the heap, or UNSEEN or CLOSED
    heap: np.ndarray  # (nodes,) the node at each place
    keys: np.ndarray  # (nodes,) the key at each place; none is below its parent's
    counts: np.ndarray  # (2,) of OPEN nodes and of EXPANDED ones


@kernel
def new_tree(nodes: int) -> Tree:
    via, place, heap = np.empty(nodes, np.int32), np.empty(nodes, np.int32), np.empty(nodes, np.uint32)
    return Tree(np.empty(nodes), via, place, heap, np.empty(nodes), np.zeros(2, np.int64))


@leaf
def plant(tree: Tree, source: int, clock: float, key: float) -> None:
    for node in range(len(tree.place)):
        tree.arrival[node], tree.place[node] = np.inf, UNSEEN
    tree.counts[OPEN] = tree.counts[EXPANDED] = 0
    offer(tree, source, -1, clock, key)


@leaf
def offer(tree: Tree, node: int, link: int, arrival: float, key: float) -> None:
    """Open the node, or lower its key."""
    tree.arrival[node], tree.via[node] = arrival, link
    place = tree.place[node]
    if place < 0:
        place = tree.counts[OPEN]
        tree.counts[OPEN] += 1
    _rise(tree, place, node, key)


@leaf
def take(tree: Tree, place: int) -> int:
    """Close the node at this place. The hole sinks to a leaf, and the last node rises from there."""
    taken = tree.heap[place]
    tree.counts[OPEN] -= 1
    last: int = tree.counts[OPEN]
    if place < last:
        child = 2 * place + 1
        while child < last:
            child += tree.keys[np.uint64(child + 1)] < tree.keys[np.uint64(child)]
            if child == last:
                break
            _put(tree, place, tree.heap[np.uint64(child)], tree.keys[np.uint64(child)])
            place, child = child, 2 * child + 1
        _rise(tree, place, tree.heap[last], tree.keys[last])
    tree.place[taken] = CLOSED
    return taken


@leaf
def best_places(tree: Tree, places: np.ndarray, rows: int) -> int:
    """List the places of up to `rows` lowest keys in order, and count them. `places` needs a spare."""
    size = tree.counts[OPEN]
    places[0], listed = 0, min(size, 1)
    for row in range(min(rows, size)):
        # The rows up to this one are final, and the next is among their children.
        for child in range(2 * places[row] + 1, min(2 * places[row] + 3, size)):
            at, key = listed, tree.keys[np.uint64(child)]
            while key < tree.keys[places[np.uint64(at - 1)]]:
                places[np.uint64(at)] = places[np.uint64(at - 1)]
                at -= 1
            places[np.uint64(at)], listed = child, min(listed + 1, rows)
    return listed


@inner_leaf
def _rise(tree: Tree, place: int, node: int, key: float) -> None:
    while place > 0:
        parent = (place - 1) >> 1
        if tree.keys[np.uint64(parent)] <= key:
            break
        _put(tree, place, tree.heap[np.uint64(parent)], tree.keys[np.uint64(parent)])
        place = parent
    _put(tree, place, node, key)


@inner_leaf
def _put(tree: Tree, place: int, node: int, key: float) -> None:
    tree.heap[np.uint64(place)], tree.keys[np.uint64(place)], tree.place[np.uint64(node)] = node, key, place
