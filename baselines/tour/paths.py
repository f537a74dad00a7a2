"""The best path of a given length that repeats no node, by branch and bound.

The bound is the best walk, with a toll on each node that stands in for the ban on repeats (a Lagrangian
relaxation). Most queries are settled with no tolls at all.
"""

from typing import NamedTuple

import numpy as np

from ...problems.kernels import inner, inner_leaf, kernel
from .walks import Onward, beyond, count_entries, new_onward, walk_back

QUICK_WORK, MOST_WORK = 200_000, 1_500_000_000  # In nodes looked at.
TOLL_ROUNDS, MEMORY_BITS, SLACK = 400, 22, 1e-9


class Memory(NamedTuple):
    """The best value with which each set of nodes, and last node, was reached. New evicts old."""

    codes: np.ndarray  # (2, nodes) random: for being in the set, and for being last
    keys: np.ndarray
    values: np.ndarray


class Best(NamedTuple):
    inner: np.ndarray
    value: np.ndarray  # (1,)


@kernel
def best_path(weights: np.ndarray, length: int, most_work: int) -> tuple[np.ndarray, bool]:
    """Its inner nodes, and whether it is proved best. Node 0 is the start and the last node the end."""
    nodes, best = len(weights), Best(np.arange(1, length - 1), np.full(1, -np.inf))
    tolls, onward = np.zeros(nodes), new_onward(nodes, length)
    walk_back(weights, tolls, onward)
    if length == 2 or _branch(
        weights, tolls, onward, best, _new_memory(nodes, 8), QUICK_WORK + length * nodes
    ):
        return best.inner, True
    rounds = min(TOLL_ROUNDS, most_work // (4 * length * nodes * nodes))
    tolls = _tuned_tolls(weights, onward, best, rounds)
    walk_back(weights, tolls, onward)
    return best.inner, _branch(weights, tolls, onward, best, _new_memory(nodes, MEMORY_BITS), most_work)


@inner
def _tuned_tolls(weights: np.ndarray, onward: Onward, best: Best, rounds: int) -> np.ndarray:
    """Subgradient steps toward the lowest bound. Short dives along the way find good paths."""
    tolls, entries, direction = np.zeros((3, len(weights)))
    kept, lowest, stride, stale = tolls.copy(), np.inf, 1.0, 0
    for turn in range(rounds):
        walk_back(weights, tolls, onward)
        bound = onward.best[-1, 0] + tolls.sum()
        stale = 0 if bound < lowest else stale + 1
        if bound < lowest:
            kept, lowest = tolls.copy(), bound
        if stale == 12:
            stride, stale = stride / 2, 0
        if turn % 10 == 9:
            _branch(weights, tolls, onward, best, _new_memory(len(weights), 10), QUICK_WORK)
        count_entries(onward, entries)
        direction = 0.6 * direction + entries - 1
        direction[(tolls <= 0) & (direction < 0)] = 0
        if not direction.any() or lowest <= best.value[0] + SLACK:
            break
        tolls = np.maximum(tolls + stride * (bound - best.value[0]) / (direction**2).sum() * direction, 0)
    return kept


@inner
def _branch(
    weights: np.ndarray, tolls: np.ndarray, onward: Onward, best: Best, memory: Memory, work: int
) -> bool:
    """Depth first, and the most hopeful step first. Says whether it finished."""
    stops, nodes = len(best.inner), len(weights)
    path, hopes = np.zeros(stops + 1, np.int64), np.empty((stops, nodes))
    values, unpaid, sets = np.zeros(stops + 1), np.full(stops + 1, tolls.sum()), np.zeros(stops + 1, np.int64)
    depth, fresh = 0, True
    while depth >= 0:
        here, left = path[depth], stops - depth - 1
        if fresh:
            for step in range(1, nodes - 1):
                rest = unpaid[depth] - tolls[step] if left else 0.0
                hopes[depth, step] = (
                    values[depth] + weights[here, step] + beyond(onward, left, step, here) + rest
                )
            for earlier in range(depth + 1):
                hopes[depth, path[earlier]] = -np.inf
        step, hope = 0, best.value[0] + SLACK
        for node in range(1, nodes - 1):
            if hopes[depth, node] > hope:
                step, hope = node, hopes[depth, node]
        work, fresh = work - nodes, False
        if work < 0:
            return False
        if not step:
            depth -= 1
            continue
        hopes[depth, step], path[depth + 1] = -np.inf, step
        values[depth + 1], sets[depth + 1] = (
            values[depth] + weights[here, step],
            sets[depth] ^ memory.codes[0, step],
        )
        if not left:
            best.value[0] = hope
            for place in range(stops):
                best.inner[place] = path[place + 1]
        elif _is_new(memory, sets[depth + 1] ^ memory.codes[1, step], values[depth + 1]):
            unpaid[depth + 1] = unpaid[depth] - tolls[step]
            depth, fresh = depth + 1, True
    return True


@inner_leaf
def _is_new(memory: Memory, key: int, value: float) -> bool:
    slot = key & (len(memory.keys) - 1)
    if memory.keys[slot] == key and value <= memory.values[slot] + SLACK / 100:
        return False
    memory.keys[slot], memory.values[slot] = key, value
    return True


@inner
def _new_memory(nodes: int, bits: int) -> Memory:
    codes, state = np.empty(2 * nodes, np.int64), 1
    for index in range(2 * nodes):
        state = state * 6364136223846793005 + 1442695040888963407
        codes[index] = state ^ (state >> 32)
    return Memory(codes.reshape(2, nodes), np.zeros(1 << bits, np.int64), np.empty(1 << bits))
