"""Best walks, which may repeat a POI. In `weights`, node 0 is the start and the last node the end."""

from typing import NamedTuple

import numpy as np

from ...problems.kernels import inner, inner_leaf, kernel


@kernel
def viterbi(weights: np.ndarray, length: int) -> np.ndarray:
    """The inner nodes of the best walk. A tie goes to the lowest predecessor."""
    end, inner = len(weights) - 1, np.empty(length - 2, np.int64)
    best, came_from = weights[0].copy(), np.zeros((length, len(weights)), np.int64)
    for place in range(2, length):
        before, best = best, np.full(len(weights), -np.inf)
        for a in range(1, end):
            for b in range(1, end + 1):
                if before[a] + weights[a, b] > best[b]:
                    best[b], came_from[place, b] = before[a] + weights[a, b], a
    node = end
    for place in range(length - 1, 1, -1):
        inner[place - 2] = node = came_from[place, node]
    return inner


class Onward(NamedTuple):
    """By (inner nodes still to add, node): the best walks to the end that never turn straight back."""

    best: np.ndarray
    next: np.ndarray  # the first step of that
    second: np.ndarray  # the best with another first step
    second_next: np.ndarray


@inner
def new_onward(nodes: int, length: int) -> Onward:
    shape = (length - 1, nodes)
    return Onward(np.empty(shape), np.empty(shape, np.int64), np.empty(shape), np.empty(shape, np.int64))


@inner_leaf
def walk_back(weights: np.ndarray, tolls: np.ndarray, onward: Onward) -> None:
    """Fill `onward`, where entering a node costs its toll."""
    end = len(weights) - 1
    for node in range(end):
        onward.best[0, node], onward.next[0, node], onward.second[0, node] = weights[node, end], end, -np.inf
    for left in range(1, len(onward.best)):
        for a in range(1 if left == len(onward.best) - 1 else end):
            best, step, second, other = -np.inf, 1, -np.inf, 1
            for b in range(1, end):
                value = weights[a, b] - tolls[b] + beyond(onward, left - 1, b, a)
                if value > second and b != a:
                    if value > best:
                        best, step, second, other = value, b, best, step
                    else:
                        second, other = value, b
            onward.best[left, a], onward.next[left, a] = best, step
            onward.second[left, a], onward.second_next[left, a] = second, other


@inner_leaf
def beyond(onward: Onward, left: int, node: int, came_from: int) -> float:
    return onward.second[left, node] if onward.next[left, node] == came_from else onward.best[left, node]


@inner_leaf
def count_entries(onward: Onward, entries: np.ndarray) -> None:
    """How often the best walk from the start enters each node."""
    entries[:] = 0
    node, before = 0, -1
    for left in range(len(onward.best) - 1, 0, -1):
        step = onward.next[left, node]
        before, node = node, onward.second_next[left, node] if step == before else step
        entries[node] += 1
