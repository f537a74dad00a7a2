"""The kernels that start, advance and observe searches."""

import numpy as np

from ...problems.kernels import inner, inner_leaf, kernel, leaf
from ...problems.route.astar import Speeds, drive, expand, search, trace
from ...problems.route.roads import Graph
from ...problems.route.tree import EXPANDED, OPEN, Tree, best_places, new_tree, plant
from .state import FEATURE_LIMIT, Prices, State, tree_of

MOST_EXCESS = 1.0
ROUGH_METRES_PER_SECOND = 20.0


@leaf
def start(graph: Graph, state: State, row: int, kmh: np.ndarray, estimates: np.ndarray, trip: tuple) -> None:
    query = state.query[row]
    query.source, query.target, query.slot, query.clock, turn, weekend = trip
    for slot in range(state.kmh.shape[1]):
        given, kept = kmh[min(slot, len(kmh) - 1)], state.kmh[row, slot]
        for link in range(len(kept)):
            kept[link] = given[link]
    for node in range(len(estimates)):
        state.estimates[row, node] = estimates[node]
    x, y = graph.xy[0], graph.xy[1]
    query.distance = max(np.hypot(x[query.source] - x[query.target], y[query.source] - y[query.target]), 1.0)
    query.scale = max(estimates[query.source], query.distance / ROUGH_METRES_PER_SECOND, 10.0)
    query.latest, query.forfeited, state.reward[row], state.done[row] = -1, False, 0.0, False
    state.progress[row, 0], state.progress[row, 1], state.progress[row, 2] = (
        np.sin(turn),
        np.cos(turn),
        weekend,
    )
    tree = tree_of(state.trees, row)
    plant(tree, query.source, query.clock, query.clock + estimates[query.source])
    _observe(graph, state, row, tree)


@kernel
def step(
    graph: Graph, truth: Speeds, prices: Prices, state: State, actions: np.ndarray, first: int, last: int
) -> None:
    """Only `_finish` reads the truth, once the route is fixed."""
    for row in range(first, last):
        if _advance(graph, truth.slot_seconds, prices, state, row, actions[row]):
            _finish(graph, truth, prices, state, row)


@inner_leaf
def _advance(graph: Graph, slot_seconds: float, prices: Prices, state: State, row: int, action: int) -> bool:
    """Whether this step ends the search."""
    state.reward[row] = 0.0
    if state.done[row]:
        return False
    query, tree = state.query[row], tree_of(state.trees, row)
    if state.mask[row, action]:
        forecast, place = Speeds(state.kmh[row], slot_seconds), state.places[row, action]
        query.latest = expand(graph, forecast, state.estimates[row], tree, place, query.target)
        state.reward[row] = -prices.expansion
    else:
        query.forfeited, state.reward[row] = True, -prices.forfeit
    state.done[row] = query.forfeited or query.latest == query.target or not tree.counts[OPEN]
    _observe(graph, state, row, tree)
    return state.done[row]


@inner
def _finish(graph: Graph, truth: Speeds, prices: Prices, state: State, row: int) -> None:
    query, nodes = state.query[row], state.route.shape[1]
    query.begin, query.predicted_s, query.real_s, query.oracle_s = nodes, np.inf, np.inf, np.nan
    if query.latest != query.target:
        return
    query.begin = trace(graph, tree_of(state.trees, row), query.target, state.route[row])
    links = state.route[row, query.begin :]
    query.predicted_s = drive(graph, Speeds(state.kmh[row], truth.slot_seconds), links, query.clock)
    if query.slot < len(truth.kmh):  # A planner that runs on the past alone has no reward for its route.
        future, best = Speeds(truth.kmh[query.slot :], truth.slot_seconds), new_tree(nodes)
        search(graph, future, np.zeros(nodes, np.float32), best, query.source, query.target, query.clock)
        query.real_s = drive(graph, future, links, query.clock)
        query.oracle_s = best.arrival[query.target] - query.clock
        excess = query.real_s / query.oracle_s - 1 if len(links) else 0.0
        state.reward[row] -= prices.excess * min(excess, MOST_EXCESS)


@inner_leaf
def _observe(graph: Graph, state: State, row: int, tree: Tree) -> None:
    query, table, estimates, places = (
        state.query[row],
        state.table[row],
        state.estimates[row],
        state.places[row],
    )
    listed = 0 if state.done[row] else best_places(tree, places, len(table))
    per_second, per_metre = 1 / query.scale, 1 / query.distance
    for index in range(listed):
        place: int = places[index]
        node: int = tree.heap[place]
        link: int = tree.via[node]
        out, key = table[index], tree.keys[place]
        parent: int = graph.tail[link] if link >= 0 else node
        east, north = (
            graph.xy[0, query.target] - graph.xy[0, node],
            graph.xy[1, query.target] - graph.xy[1, node],
        )
        out[0] = _within(10 * (key - tree.keys[0]) * per_second)
        out[1] = _within((tree.arrival[node] - query.clock) * per_second)
        out[2] = _within(estimates[node] * per_second)
        out[3] = _within(10 * (key - tree.arrival[parent] - estimates[parent]) * per_second)
        out[4] = _within(10 * (estimates[parent] - estimates[node]) * per_second)
        out[5] = _within(state.kmh[row, 0, link] * 0.02) if link >= 0 else 0.0
        out[6], out[7] = _within(east * per_metre), _within(north * per_metre)
        out[8] = _within(np.sqrt(east * east + north * north) * per_metre)
        out[9], out[10] = parent == query.latest, node == query.target
    for index in range(listed, len(table)):
        for feature in range(table.shape[1]):
            table[index, feature] = 0.0
    for index in range(len(table)):
        state.mask[row, index] = index < max(listed, 1)
    progress, root = state.progress[row], np.sqrt(len(estimates))
    progress[3] = _within(np.sqrt(tree.counts[EXPANDED] / root) / 2)
    progress[4] = _within(np.sqrt(tree.counts[OPEN] / root))
    progress[5] = _within((tree.keys[0] - query.clock) * per_second) if listed else 0.0
    progress[6] = _within(query.scale / 1800)


@inner_leaf
def _within(value: float) -> float:
    return min(max(value, -FEATURE_LIMIT), FEATURE_LIMIT)
