"""Draw from softmaxes over the legal choices alone, which are often few."""

import numpy as np
from torch import Tensor

from ..problems.kernels import kernel


def pick_masked(logits: Tensor, masks: np.ndarray, lots: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """For each row: an action by its uniform lot, or with no lots its best; and its log-probability."""
    scores, legal = logits.detach().float().cpu().numpy(), masks.astype(bool, copy=False)
    lots = np.empty((len(masks), 0)) if lots is None else np.asarray(lots, float).reshape(-1, 1)
    return _pick_masked(scores, legal.reshape(scores.shape), lots)


@kernel
def _pick_masked(logits: np.ndarray, masks: np.ndarray, lots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    actions, log_chances = np.zeros(len(masks), np.int64), np.zeros(len(masks), np.float32)
    legal, scores, count = (
        np.zeros(masks.shape[1], np.int64),
        np.zeros(masks.shape[1], np.float32),
        np.zeros(1, np.int64),
    )
    for row in range(len(masks)):
        listed, best = 0, -np.inf
        for action in range(masks.shape[1]):
            if masks[row, action]:
                legal[listed], scores[listed] = action, logits[row, action]
                listed, best = listed + 1, max(best, logits[row, action])
        count[0], total = listed, 0.0
        chosen = pick(scores[:listed], count, lots[row : row + 1])[0, 0]
        for index in range(listed):
            total += np.exp(scores[index] - best)
        actions[row], log_chances[row] = legal[chosen], scores[chosen] - best - np.log(total)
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
        best = first
        for index in range(first, last):
            best = index if logits[index] > logits[best] else best
        picks[row, 0] = best
        if lots.shape[1] == 0:
            continue
        total = 0.0
        for index in range(first, last):
            total += np.exp(logits[index] - logits[best])
            cumulative[index] = total
        for draw in range(lots.shape[1]):
            passed = np.searchsorted(cumulative[first : last - 1], lots[row, draw] * total, side="right")
            picks[row, draw] = first + passed
    return picks
