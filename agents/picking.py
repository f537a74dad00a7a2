"""Draw from softmaxes over the legal choices alone, which are often few."""

import numpy as np
from torch import Tensor

from ..problems.kernels import inner_leaf, kernel


def pick_masked(logits: Tensor, masks: np.ndarray, lots: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """For each row: an action by its uniform lot, or with no lots its best; and its log-probability."""
    scores, legal = logits.detach().float().cpu().numpy(), masks.astype(bool, copy=False)
    lots = np.empty((len(masks), 0)) if lots is None else np.asarray(lots, float).reshape(-1, 1)
    return _pick_masked(scores, legal.reshape(scores.shape), lots)


@kernel
def _pick_masked(logits: np.ndarray, masks: np.ndarray, lots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    actions, log_chances = np.zeros(len(masks), np.int64), np.zeros(len(masks), np.float32)
    legal, scores = np.zeros(masks.shape[1], np.int64), np.zeros(masks.shape[1], np.float32)
    cumulative = np.empty(masks.shape[1])
    for row in range(len(masks)):
        listed = 0
        for action in range(masks.shape[1]):
            if masks[row, action]:
                legal[listed], scores[listed] = action, logits[row, action]
                listed += 1
        best = chosen = _best(scores[:listed])
        total = _add_up(scores[:listed], best, cumulative)
        if lots.shape[1]:
            chosen = _passed(cumulative[:listed], lots[row, 0] * total)
        actions[row], log_chances[row] = legal[chosen], scores[chosen] - scores[best] - np.log(total)
    return actions, log_chances


@kernel
def pick(logits: np.ndarray, counts: np.ndarray, lots: np.ndarray) -> np.ndarray:
    """For each row, a choice from its softmax per uniform lot; with no lots, its best choice."""
    picks = np.zeros((len(counts), max(lots.shape[1], 1)), np.int64)
    cumulative = np.empty(len(logits))
    last = 0
    for row in range(len(counts)):
        first, last = last, last + counts[row]
        if first == last:
            continue
        best = _best(logits[first:last])
        picks[row, 0] = first + best
        if lots.shape[1]:
            total = _add_up(logits[first:last], best, cumulative)
            for draw in range(lots.shape[1]):
                picks[row, draw] = first + _passed(cumulative[: counts[row]], lots[row, draw] * total)
    return picks


@inner_leaf
def _best(logits: np.ndarray) -> int:
    best = 0
    for index in range(len(logits)):
        best = index if logits[index] > logits[best] else best
    return best


@inner_leaf
def _add_up(logits: np.ndarray, best: int, cumulative: np.ndarray) -> float:
    """The running sums of the softmax's weights, in which the best choice weighs 1; and their total."""
    total = 0.0
    for index in range(len(logits)):
        total += np.exp(logits[index] - logits[best])
        cumulative[index] = total
    return total


@inner_leaf
def _passed(cumulative: np.ndarray, weight: float) -> int:
    """How many choices end at or below this weight. Rounding cannot take it past the last."""
    return int(np.searchsorted(cumulative[:-1], weight, side="right"))
