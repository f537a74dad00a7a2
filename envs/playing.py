"""Play a batch to its end, with any way of choosing actions."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol, runtime_checkable

import numpy as np

from .batch import Batch


@runtime_checkable
class Player(Protocol):
    @property
    def options(self) -> Mapping[str, Any]:
        """Those of the environment that it expects."""
        ...

    def play(self, batch: Batch, rng: np.random.Generator | None = None) -> np.ndarray:
        """Returns the episodes' returns. With no `rng`, it takes its best actions."""
        ...


def play(batch: Batch, choose: Callable[[np.ndarray], Any]) -> np.ndarray:
    """`choose` gives an action for each of the rows that are still playing. Returns the episodes' returns."""
    returns, actions = np.zeros(len(batch)), np.zeros(len(batch), np.int64)
    while len(rows := np.flatnonzero(~batch.state.done)):
        actions[rows] = choose(rows)
        batch.step(actions)
        returns += batch.state.reward
    return returns


def random_legal(masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each row of masks, one of its legal actions, all equally likely."""
    counts = masks.sum(axis=1)
    return np.nonzero(masks)[1][counts.cumsum() - counts + rng.integers(counts)]


def play_at_random(batch: Batch, rng: np.random.Generator) -> np.ndarray:
    """The masked random policy."""
    return play(batch, lambda rows: random_legal(batch.observation["action_mask"][rows], rng))
