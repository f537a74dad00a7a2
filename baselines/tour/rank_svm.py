"""A linear rankSVM with the squared hinge loss, by Newton's method."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...problems.kernels import kernel

COST = 10.0
BLOCK_ROWS = 8192  # Sums over so many stay in the cache.


class Pairs(NamedTuple):
    better: np.ndarray  # rows of the features
    worse: np.ndarray


def fit_ranker(features: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The weights, from features by (query, item, feature) and labels by (query, item)."""
    rows, pairs = features.reshape(-1, features.shape[2]), _ordered_pairs(labels)
    weights, scores = np.zeros(rows.shape[1]), np.zeros(len(rows))
    blocks = _blocks(pairs, len(rows), labels.shape[1])
    for _ in range(100):
        pull, spread = _slopes(rows, blocks, scores)
        gradient, curvature = weights - 2 * COST * pull, np.eye(len(weights)) + 2 * COST * spread
        step = np.linalg.solve(curvature, -gradient)
        change = rows @ step
        size, settled = _line_search(pairs, scores, change, float(weights @ step), float(step @ step))
        weights, scores = weights + size * step, scores + size * change
        if settled or -gradient @ step < 1e-9:
            break
    return weights


@kernel
def _ordered_pairs(labels: np.ndarray) -> Pairs:
    queries, items = labels.shape
    better, worse = np.empty((2, (labels > 0).sum() * items), np.uint32)
    count = 0
    for query in range(queries):
        for high in np.flatnonzero(labels[query]):
            for low in range(items):
                better[count], worse[count] = query * items + high, query * items + low
                count += labels[query, high] > labels[query, low]
    return Pairs(better[:count], worse[:count])


def _blocks(pairs: Pairs, rows: int, items: int) -> list[tuple[slice, Pairs]]:
    """Stretches of whole queries, each with its pairs numbered from its first row."""
    size = items * max(BLOCK_ROWS // items, 1)
    cuts = np.searchsorted(pairs.better // size, np.arange(-(-rows // size) + 1))
    return [
        (slice(block * size, (block + 1) * size), Pairs(*(side[first:last] % size for side in pairs)))
        for block, (first, last) in enumerate(pairwise(cuts))
    ]


def _slopes(rows: np.ndarray, blocks: list[tuple[slice, Pairs]], scores: np.ndarray) -> list[np.ndarray]:
    """Over the pairs that miss their margin: the sums of miss times difference, and of its outer square."""
    totals = [np.zeros(rows.shape[1]), np.zeros((rows.shape[1], rows.shape[1]))]
    for block, pairs in blocks:
        for total, by_row in zip(totals, _sums_by_row(rows[block], pairs, scores[block]), strict=True):
            total += rows[block].T @ by_row
    return totals


@kernel
def _sums_by_row(rows: np.ndarray, pairs: Pairs, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of the misses, and of the differences."""
    pulls, spread = np.zeros(len(rows)), np.zeros_like(rows)
    for pair in range(len(pairs.better)):
        high, low = pairs.better[pair], pairs.worse[pair]
        miss = 1 - scores[high] + scores[low]
        if miss > 0:
            pulls[high] += miss
            pulls[low] -= miss
            for feature in range(rows.shape[1]):
                apart = rows[high, feature] - rows[low, feature]
                spread[high, feature] += apart
                spread[low, feature] -= apart
    return pulls, spread


@kernel
def _line_search(
    pairs: Pairs, scores: np.ndarray, change: np.ndarray, along: float, length: float
) -> tuple[float, bool]:
    """Newton's method along the step. A whole step that changes no pair's side ends at the optimum."""
    size = 1.0
    for attempt in range(4):
        slope, curvature, flips = along + size * length, length, 0
        for pair in range(len(pairs.better)):
            high, low = pairs.better[pair], pairs.worse[pair]
            before, gain = 1 - scores[high] + scores[low], change[high] - change[low]
            miss = before - size * gain
            flips += (miss > 0) != (before > 0)
            slope -= 2 * COST * max(miss, 0.0) * gain
            curvature += 2 * COST * (miss > 0) * gain * gain
        if attempt == 0 and flips == 0:
            return 1.0, True
        size -= slope / max(curvature, 1e-300)
    return float(size), False
