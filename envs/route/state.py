"""The arrays of a batch of searches."""

from typing import NamedTuple

import numpy as np

from ...problems.kernels import pasted
from ...problems.route.tree import Tree

NODE_FEATURES, PROGRESS_FEATURES, FEATURE_LIMIT = 11, 7, 4.0
QUERY = np.dtype(
    [
        ("source", np.int64),
        ("target", np.int64),
        ("slot", np.int64),
        ("clock", float),  # seconds into the slot
        ("scale", float),  # a rough guess at the trip's seconds
        ("distance", float),  # from source to target, in a straight line
        ("latest", np.int64),  # the node expanded last
        ("begin", np.int64),  # of the finished route in its row of `route`
        ("predicted_s", float),
        ("real_s", float),
        ("oracle_s", float),
        ("forfeited", bool),
    ],
    align=True,
)


class Prices(NamedTuple):
    expansion: float
    excess: float
    forfeit: float


class State(NamedTuple):
    query: np.ndarray  # (rows,) QUERY
    trees: Tree  # each array with a leading axis of rows
    kmh: np.ndarray  # (rows, horizon, links) the forecast
    estimates: np.ndarray  # (rows, nodes)
    route: np.ndarray  # (rows, nodes) links
    places: np.ndarray  # (rows, table + 1) where each row of the table is in the heap
    table: np.ndarray  # (rows, table, NODE_FEATURES)
    progress: np.ndarray  # (rows, PROGRESS_FEATURES)
    mask: np.ndarray  # (rows, table)
    reward: np.ndarray  # (rows,)
    done: np.ndarray  # (rows,)


def new_state(rows: int, nodes: int, links: int, horizon: int, table: int) -> State:
    labels = (np.zeros((rows, nodes), kind) for kind in (float, np.int32, np.int32, np.uint32, float))
    return State(
        np.zeros(rows, QUERY),
        Tree(*labels, counts=np.zeros((rows, 2), np.int64)),
        np.zeros((rows, horizon, links), np.float32),
        np.zeros((rows, nodes), np.float32),
        np.zeros((rows, nodes), np.int32),
        np.zeros((rows, table + 1), np.int64),
        np.zeros((rows, table, NODE_FEATURES), np.float32),
        np.zeros((rows, PROGRESS_FEATURES), np.float32),
        np.zeros((rows, table), np.int8),
        np.zeros(rows),
        np.ones(rows, bool),
    )


@pasted
def tree_of(trees: Tree, row: int) -> Tree:
    return Tree(
        trees.arrival[row],
        trees.via[row],
        trees.place[row],
        trees.heap[row],
        trees.keys[row],
        trees.counts[row],
    )
